"""The update, the working and the prior's check for numbers drawn from 1 to N."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, categories, from_zero
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.formats import PERCENT, chance, exact, odds
from bayeslab.core.formulas import formula
from bayeslab.core.scene import Scene, Table, strong, working
from bayeslab.core.settings import Settings
from bayeslab.core.textbook import term
from bayeslab.core.wording import notation
from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.points import MOST_POINTS, Points
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.models.intervals import level, plausible
from bayeslab.models.sensitivity import NOTICEABLE
from bayeslab.models.serials import MODEL
from bayeslab.models.updating import after, beliefs_table, centre, update_scene

_MOST_BARS = 8
_MOST_ROWS = 20


def _on(values: Floats, belief: Distribution) -> Floats:
    """The chance of each of these values, which include all that the belief allows."""
    chances = np.zeros(len(values))
    chances[np.searchsorted(values, belief.atoms[0])] = belief.atoms[1]
    return chances


def _chances(s: Settings) -> tuple[Floats, Floats, Floats]:
    """The values that the prior allows, with their chances before the data and after."""
    values, before = MODEL.prior(s).atoms
    return values, before, _on(values, MODEL.posterior(s))


def _share(x: float) -> str:
    """A value can be ruled out, or be the only one left."""
    return f"{x:.0%}" if x in (0, 1) else chance(x)


def _bars(about: str, values: Floats, each: Mapping[str, tuple[Floats, styles.Style]]) -> Chart:
    """Side by side for each value, and named over the tallest bar of each."""
    x = replace(categories([exact(value) for value in values]), title="What N could be")
    top = max(float(chances.max()) for chances, _ in each.values())
    chart, width = Chart("", about, x, from_zero("Chance", 1.1 * top, PERCENT)), 0.8 / len(each)
    for i, (name, (chances, style)) in enumerate(each.items()):
        places = np.arange(len(values)) - 0.4 + (i + 0.5) * width
        chart.bars(
            name, places, chances, style, 0.9 * width, 0.4 if style.role == "given" else 0.85
        )
        chart.label(name, places[chances.argmax()], chances.max(), style)
    return chart


def update(s: Settings) -> Scene:
    """Among a few values, a range says little, and each has a bar."""
    scene, (values, before, now) = update_scene(MODEL, s), _chances(s)
    if len(values) > _MOST_BARS:
        return scene
    best = [exact(value) for value in values[now >= now.max() * (1 - 1e-9)]]
    answer = (
        f"{after(MODEL, s)}, N is most likely {strong(' or '.join(best))}, with a chance of"
        f" {strong(_share(now.max()))}{' each' * (len(best) > 1)}."
    )
    each = {"Prior": (before, styles.PRIOR), "Posterior": (now, styles.POSTERIOR)}
    chart = _bars(answer, values, each)
    places = chart.traces[-1].x
    for at in set(range(len(values))) - {int(now.argmax())}:
        chart.label(_share(now[at]), places[at], now[at], styles.POSTERIOR)
    return replace(scene, answer=answer, facts=scene.facts[:2], charts=[chart])


def steps(s: Settings) -> Scene:
    prior, seen, unit = MODEL.prior(s), MODEL.seen(s), MODEL.unit(s)
    (values, before, now), total = _chances(s), odds(seen.log_evidence(prior))
    shown = np.sort(np.argsort(-now, kind="stable")[:_MOST_ROWS])
    rows = []
    for value, was, chance_now in zip(values[shown], before[shown], now[shown], strict=True):
        log = -seen.size * math.log(value)
        both = [odds(log), odds(log + math.log(was))] if value >= seen.outcome else ["0", "0"]
        rows.append([unit.given(value), _share(was), *both, _share(chance_now)])
    title = "Each value" if len(shown) == len(values) else f"The {_MOST_ROWS} likeliest values"
    header = ["N", "Prior", "Likelihood", "Prior × likelihood", "Posterior"]
    likelihood = formula(r"\likelihood{\frac{1}{N^{#1}}}", seen.size)
    return working(
        "Each value's prior chance is multiplied by its likelihood, and then divided by the total.",
        [
            ("Prior", formula(r"\prior{#1}", notation(prior))),
            ("Data", MODEL.evidence(s)),
            ("Likelihood of N", f"{likelihood}, or 0 if N is under {max(seen.outcome, 1):,}"),
            (
                "Total",
                formula(r"\sum \prior{p(N)} \, \likelihood{p(\text{data} \mid N)} = #1", total),
            ),
        ],
        Table(title, header, rows, given=2),
        beliefs_table(
            "Before and after", {"Prior": prior, "Posterior": MODEL.posterior(s)}, unit, s
        ),
    )


def _alternatives(prior: Distribution) -> dict[str, tuple[str, Distribution]]:
    """A flat prior is as flat when it is firmer. What matters is its tilt, and where it ends."""
    values, weights = prior.atoms
    others: dict[str, tuple[str, Distribution]] = {
        "Yours": ("as you set it", prior),
        "Smaller likelier": ("yours, divided by N", Points(values, weights / values)),
    }
    if len(values) > _MOST_BARS:
        step = math.ceil((values[-1] - values[0]) / (len(values) - 1))
        step *= math.ceil((2 * values[-1] - values[0] + 1) / step / MOST_POINTS)
        # Counted from the top of the list, so that whatever that allows stays possible.
        wider = np.arange(2 * values[-1], values[0] - 1, -step)
        what = f"all alike, up to {2 * values[-1]:,.0f}"
        others["Twice as far"] = what, Points(wider, np.ones(len(wider)))
    if np.ptp(weights) > 1e-9 * weights.max():
        others["Flat"] = "your values, all alike", Points(values, np.ones(len(values)))
    return others


def prior_matters(s: Settings) -> Scene:
    seen, words = MODEL.seen(s), MODEL.words(s)
    priors, posteriors = _alternatives(MODEL.prior(s)), {"Yours": MODEL.posterior(s)}
    for name, (_, prior) in priors.items():
        with suppress(InputError):  # It rules the data out.
            posteriors[name] = seen.posterior(prior)
    spans = {name: plausible(belief, s) for name, belief in posteriors.items()}
    values = priors["Yours"][1].atoms[0]
    if len(values) > _MOST_BARS:
        ends = np.array([tuple(span) for span in spans.values()])
        moved = float(np.abs(ends - ends[0]).max())
        matters = moved > NOTICEABLE * np.ptp(ends[0])
        how = f"move an end of the plausible range by up to {exact(moved)}"
        drawn = [
            Curve(name, belief, styles.series(i + 1), lead=i == 0)
            for i, (name, belief) in enumerate(posteriors.items())
        ]
        chart = density_chart("", how, Axis(words.axis, *window(drawn), words.unit), drawn)
    else:
        chances = np.array([_on(values, belief) for belief in posteriors.values()])
        moved = float(np.abs(chances - chances[0]).max())
        matters = moved > NOTICEABLE / 2
        how = f"change a value's chance by up to {100 * moved:.1f} points"
        each = {name: (chances[i], styles.series(i + 1)) for i, name in enumerate(posteriors)}
        chart = _bars(how, values, each)
    answer = f"{strong('Yes.' if matters else 'Hardly.')} Other reasonable priors {how}."
    chart = replace(chart, title="The posterior under each prior", about=answer)
    header = ["Prior", "Which is", term(s, "Best guess now", "Posterior mean")]
    rows = [
        [name, priors[name][0], centre(posteriors[name], words.unit, span), span.words(words.unit)]
        for name, span in spans.items()
    ]
    table = Table("The same data under each prior", [*header, f"{level(s)} plausible range"], rows)
    return Scene(answer, charts=[chart], tables=[table], notes=[MODEL.prior_in_words(s)])
