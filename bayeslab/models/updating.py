"""The view of one update, prior to posterior, and its working. Every model shares these."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.densities import Curve, density_chart, rate_axis, window
from bayeslab.core.formats import Unit, chance
from bayeslab.core.formulas import formula
from bayeslab.core.guesses import Guessable, a_place, an_amount
from bayeslab.core.model import Model
from bayeslab.core.page import TEXTBOOK, Lead, Panel
from bayeslab.core.scene import Fact, Scene, Table, View, strong, working
from bayeslab.core.settings import Settings
from bayeslab.core.spans import Span
from bayeslab.core.textbook import term
from bayeslab.core.wording import notation
from bayeslab.inference.checks import alarming
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.observations import VAGUE, Belief, Observations
from bayeslab.models import allowance
from bayeslab.models.handles import on_the_range
from bayeslab.models.intervals import INTERVAL, LEVEL, held, level, plausible
from bayeslab.models.rivals import is_short_list, likeliest, rival_to_guess, rivals, rivals_table
from bayeslab.models.working import steps

SURPRISING = 0.01
_WHOLE_RANGES = {"rate": (0, 1), "category": (0, 1), "measurement": (-math.inf, math.inf)}
# The share of the likelihood past a prior's end at which the data are said to point there.
_MOSTLY = 0.8
_RULE = (
    r"\posterior{\text{Posterior}} \propto \prior{\text{prior}}"
    r" \times \likelihood{\text{likelihood}}"
)


def curves(model: Model, s: Settings, shaded: tuple[float, float] | None) -> list[Curve]:
    """Prior, likelihood and posterior, as far as each can be drawn."""
    prior, seen = model.prior(s), model.seen(s)
    drawn = [Curve("Posterior", seen.posterior(prior), styles.POSTERIOR, shaded, True)]
    if prior is not VAGUE:
        drawn.append(Curve("Prior", seen.marginal(prior), styles.PRIOR))
        if likelihood := seen.likelihood():
            drawn.append(Curve("Data (likelihood)", likelihood, styles.LIKELIHOOD))
    return drawn


def axis_for(
    model: Model, s: Settings, drawn: Sequence[Curve], include: Sequence[float] = ()
) -> Axis:
    title, unit = model.words(s).axis, model.unit(s)
    if model.data.kind == "rate" and not include:
        return rate_axis(title, unit, drawn)
    return Axis(title, *window(drawn, include), unit)


def after(model: Model, s: Settings) -> str:
    """How a sentence about the result begins."""
    return f"After {model.evidence(s)}" if model.seen(s).size else "With no data yet"


def range_sentence(model: Model, s: Settings, span: Span) -> str:
    unit, subject = model.unit(s), model.words(s).subject
    if is_short_list(model, s):
        value, share = likeliest(model, s)
        likely = f"most likely {strong(value)}, with a chance of {strong(share)}"
        return f"{after(model, s)}, {subject} is {likely}."
    inside = held(model.posterior(s), span, s)
    between = strong(span.words(unit, "between {} and {}"))
    return f"{after(model, s)}, " + term(
        s,
        f"there is a {inside} chance that {subject} is {between}.",
        f"the {inside} credible interval for {subject} is {strong(span.words(unit))}.",
    )


def centre(belief: Distribution, unit: Unit, span: tuple[float, float]) -> str:
    """The mean, to the digits that the interval calls for; the median of a t that has none."""
    finite = belief.sd < float("inf")
    width = (span[1] - span[0]) / (4 if unit.style == "plain" else 1)
    return unit.show(belief.mean if finite else belief.median, width)


def _points_beyond(prior: Distribution, seen: Observations) -> bool:
    low, high = prior.support
    whole = _WHOLE_RANGES.get(seen.kind, (0, math.inf))
    if (low, high) == whole or not (likelihood := seen.likelihood()):
        return False
    return max(likelihood.prob_below(low), likelihood.prob_above(high)) > _MOSTLY


def surprise_alert(prior: Belief, seen: Observations) -> str:
    if not seen.size or prior is VAGUE:
        return ""
    if _points_beyond(seen.marginal(prior), seen):
        return (
            "The data point to values that this prior rules out, so the answer is held at its edge."
            " Widen the prior, unless those are truly impossible."
        )
    forecast, outcome = seen.forecast(prior, seen.size), seen.outcome
    return surprising(alarming(forecast, outcome, SURPRISING))


def surprising(tail: float | None) -> str:
    """For data that have this chance of being so extreme, if it is small."""
    if tail is None or tail >= SURPRISING:
        return ""
    return (
        "These data would be very surprising under this prior (chance of anything as extreme: "
        f"{chance(tail)}). Check both before you rely on the answer."
    )


def alerts(model: Model, s: Settings) -> list[str]:
    return [surprise_alert(model.prior(s), model.seen(s))]


def notes(model: Model, s: Settings) -> list[str]:
    no_peak = s[INTERVAL] == "highest" and not model.posterior(s).densest(s[LEVEL])
    return [
        allowance.note(model.seen(s), s),
        model.data.provenance(s),
        "This belief has no single peak, so its interval has equal tails." if no_peak else "",
    ]


def _spread(belief: Distribution, unit: Unit) -> str:
    return replace(unit, suffix="").gap(belief.sd)


def key_numbers(model: Model, s: Settings, span: tuple[float, float]) -> list[Fact]:
    """What goes with the sentence that gives the range: the means, and the doubt that is left."""
    prior, posterior, unit = model.prior(s), model.posterior(s), model.unit(s)
    before = "vague"
    if prior is not VAGUE:
        believed = model.seen(s).marginal(prior)
        before = centre(believed, unit, believed.interval(0.998))
    facts = [
        Fact(term(s, "Best guess before", "Prior mean"), before, styles.PRIOR),
        Fact(
            term(s, "Best guess now", "Posterior mean"),
            centre(posterior, unit, span),
            styles.POSTERIOR,
        ),
        *(rivals(model, s, said=True) or [Fact("Give or take", _spread(posterior, unit))]),
    ]
    return [*facts, Fact("Posterior", notation(posterior))] if s[TEXTBOOK] else facts


def estimate_to_guess(model: Model, s: Settings) -> Guessable | None:
    """The posterior's centre. With no data that is the prior's, which is never hidden."""
    seen, words, posterior = model.seen(s), model.words(s), model.posterior(s)
    if not seen.size:
        return None
    if rival := rival_to_guess(model, s):
        return rival
    finite = posterior.sd < float("inf")
    name = term(s, "best estimate", "posterior mean" if finite else "posterior median")
    label, truth = f"the {name} of {words.subject}", posterior.mean if finite else posterior.median
    if words.kind == "measurement":
        low, high = posterior.interval(0.95)
        return a_place(label, truth, words.unit, (high - low) / 2, words.axis)
    return an_amount(label, truth, words.unit, axis=words.axis)


def update_scene(
    model: Model, s: Settings, draw: Callable[[str, Span], Chart] | None = None
) -> Scene:
    """`draw` makes another chart than the three curves, from the answer and the plausible range."""
    posterior = model.posterior(s)
    span = plausible(posterior, s)
    answer = range_sentence(model, s, span)
    if draw:
        chart = draw(answer, span)
    else:
        drawn = curves(model, s, span)
        chart = density_chart("", answer, axis_for(model, s, drawn), drawn)
    on_the_range(chart, posterior, s)
    return Scene(
        answer,
        key_numbers(model, s, span),
        [chart],
        notes=notes(model, s),
        alerts=alerts(model, s),
        guessable=estimate_to_guess(model, s),
    )


def beliefs_table(title: str, rows: dict[str, Distribution], unit: Unit, s: Settings) -> Table:
    header = [
        "Belief",
        "Mean",
        "Give or take",
        "Median",
        term(s, "Peak", "Mode (MAP)"),
        f"{level(s)} plausible range",
    ]
    body = []
    for name, belief in rows.items():
        span = plausible(belief, s)
        show = partial(unit.show, width=span[1] - span[0])
        peak = "none" if belief.mode is None else show(belief.mode)
        sd = _spread(belief, unit)
        mean = centre(belief, unit, span)
        body.append([name, mean, sd, show(belief.median), peak, span.words(unit)])
    return Table(title, header, body)


def working_scene(model: Model, s: Settings, *more: tuple[str, str]) -> Scene:
    beliefs = {"Posterior": model.posterior(s)}
    if not model.prior_form.is_vague(s):
        beliefs = {"Prior": model.seen(s).marginal(model.prior(s))} | beliefs
    return working(
        formula(_RULE) + ": multiply the two at each value, and rescale to a total of one.",
        [*steps(model.prior(s), model.seen(s), model.words(s)), *more],
        *rivals_table(model, s),
        beliefs_table("Before and after", beliefs, model.unit(s), s),
    )


def working_tab(view: View, *leads: Lead) -> Panel:
    return Panel("working", "The working", view, leads=leads, in_report=True)


def mark(chart: Chart, text: str, belief: Distribution, x: float, style: styles.Style) -> None:
    """A labelled line from the axis up to a curve."""
    chart.upright(text, x, style, min(float(belief.pdf(x)), belief.peak, chart.y.high))
