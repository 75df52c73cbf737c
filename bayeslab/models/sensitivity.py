"""Does the prior matter? The same answer under several priors."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from bayeslab.core import styles
from bayeslab.core.charts import Axis
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.formats import listed
from bayeslab.core.model import Model
from bayeslab.core.page import TEXTBOOK, Panel
from bayeslab.core.scene import Scene, Table, View, strong
from bayeslab.core.settings import Settings
from bayeslab.core.textbook import term
from bayeslab.core.wording import notation
from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.observations import VAGUE, Belief
from bayeslab.models.forecasts import forecast_chart
from bayeslab.models.intervals import level, plausible
from bayeslab.models.updating import centre

# A prior matters when it moves an end of the interval by this share of the interval's width.
NOTICEABLE = 0.1
_IN_WORDS = {
    "Yours": "as you set it",
    "Vague": "one that lets the data decide",
    "Weaker": "a quarter as firm",
    "Stronger": "four times as firm",
    "Mild doubter": "at odds with the data, and worth about one observation",
    "Firm doubter": "the same, four times as firm",
}


@dataclass(frozen=True)
class Conclusion:
    """What a decision page concludes under one prior."""

    decision: str
    figure: str


def prior_name(prior: Belief) -> str:
    return "vague" if prior is VAGUE else notation(prior)


def described(name: str, prior: Belief, s: Settings) -> str:
    """What one of the `alternatives` is."""
    return prior_name(prior) if s[TEXTBOOK] else _IN_WORDS["Vague" if prior is VAGUE else name]


def alternatives(model: Model, s: Settings) -> dict[str, Belief]:
    """The user's prior first, then those that it is fair to compare it with."""
    own, doubter = model.prior(s), model.prior_form.doubter
    if own is VAGUE and doubter:
        mild = doubter(model.seen(s))
        return {"Yours": own, "Mild doubter": mild, "Firm doubter": mild.scaled(4)}
    scaled = {"Weaker": own.scaled(1 / 4), "Stronger": own.scaled(4)}
    # A uniform prior, or a list with equal weights, is the same however firmly it is held.
    spreads = (model.seen(s).marginal(each).sd for each in scaled.values())
    same = math.isclose(weaker := next(spreads), next(spreads)) and weaker < math.inf
    return {"Yours": own, "Vague": VAGUE, **({} if same else scaled)}


def decision_sentence(conclusions: dict[str, Conclusion]) -> str:
    own = conclusions["Yours"].decision
    differing = [f"{n.lower()} ({c.decision})" for n, c in conclusions.items() if c.decision != own]
    if not differing:
        return f"{strong('No.')} Every one of these priors leads to the same decision: {own}."
    return (
        f"{strong('Yes.')} Your prior says “{own}”, but not every other does: {listed(differing)}."
    )


def prior_matters(
    model: Model,
    s: Settings,
    conclude: Callable[[Distribution], Conclusion] | None = None,
    figure: str = "",
) -> Scene:
    unit, seen, posteriors = model.unit(s), model.seen(s), {"Yours": model.posterior(s)}
    priors = alternatives(model, s)
    for name, prior in priors.items():
        with suppress(InputError):  # A vague prior has no posterior until there are enough data.
            posteriors[name] = seen.posterior(prior)
    spans = {name: plausible(belief, s) for name, belief in posteriors.items()}
    header = [
        "Prior",
        "Which is",
        term(s, "Best guess now", "Posterior mean"),
        f"{level(s)} plausible range",
    ]
    rows = [
        [
            name,
            described(name, priors[name], s),
            centre(posteriors[name], unit, span),
            span.words(unit),
        ]
        for name, span in spans.items()
    ]
    if conclude:
        conclusions = {name: conclude(belief) for name, belief in posteriors.items()}
        answer = decision_sentence(conclusions)
        header += [figure, "Decision"]
        rows = [[*r, c.figure, c.decision] for r, c in zip(rows, conclusions.values(), strict=True)]
    else:
        low, high = spans["Yours"]
        moved = max(max(abs(a - low), abs(b - high)) for a, b in spans.values())
        verdict = "Hardly." if moved <= NOTICEABLE * (high - low) else "Yes."
        if len(spans) == 1 or not model.seen(s).size:
            answer = f"{strong('Yes.')} With no data, the prior is the whole answer."
        else:
            answer = (
                f"{strong(verdict)} Other reasonable priors move an end of the plausible range "
                f"by up to {unit.gap(moved)}"
                + (f", and the range is {unit.gap(high - low)} wide." if high > low else ".")
            )
    drawn = [
        Curve(name, belief, styles.series(i + 1), lead=i == 0)
        for i, (name, belief) in enumerate(posteriors.items())
    ]
    axis = Axis(model.words(s).axis, *window(drawn), unit)
    charts = [density_chart("The posterior under each prior", answer, axis, drawn)]
    if not model.prior_form.is_vague(s):
        size = model.size_to_predict(s)
        charts.append(
            forecast_chart(
                "What your prior predicted",
                *model.words(s).outcome(size),
                "Prior",
                seen.forecast(model.prior(s), size),
                styles.PRIOR,
                *([seen.outcome] if seen.size else []),
            )
        )
        for chart in charts:
            chart.size = "half"
    table = Table("The same data under each prior", header, rows)
    return Scene(answer, charts=charts, tables=[table], notes=[model.prior_in_words(s)])


def prior_tab(view: View, under: str = "") -> Panel:
    question = "Does the prior matter?"
    return Panel("prior", question, view, under=under, question=question, in_report=True)
