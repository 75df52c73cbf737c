"""Dirichlet-Multinomial: the shares of several categories."""

import math

import numpy as np

from bayeslab import Dirichlet
from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.controls import Changes, Group, Settings, Text, amount, count, only
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.formats import PERCENT, PLAIN, brief, chance, exact, percent
from bayeslab.core.rows import DataForm
from bayeslab.core.scene import Fact, Scene, Table, strong, working
from bayeslab.data import classics
from bayeslab.data.sample import Sample
from bayeslab.errors import InputError
from bayeslab.models.model import LEVEL, level, plausible
from bayeslab.models.priors import FLAT, parameter
from bayeslab.models.questions import forecast_chart, likely
from bayeslab.models.sensitivity import Conclusion, decision_sentence
from bayeslab.models.updating import beliefs_table

MOST = 12
HOW_MANY = count("categories", "Categories", 3, low=2, high=MOST)
EACH = amount("each", "Prior count for each (α)", 1, spacing.ratios(0.1, 1000), low=0.001, high=1e6)
_POLL = [*zip(classics.POLL_ANSWERS, map(int, classics.POLL.values), strict=True)]
_START = [*_POLL, *((f"Category {i + 1}", 0) for i in range(len(_POLL), MOST))]
NAMES = [Text(f"name{i}", f"Name {i}", name, 30) for i, (name, _) in enumerate(_START, 1)]
COUNTS = [
    count(f"count{i}", f"Count {i}", n, spacing.counts()) for i, (_, n) in enumerate(_START, 1)
]
EXTRAS = [amount(f"extra{i}", f"Extra prior {i}", 0, low=0, high=1e6) for i in range(1, MOST + 1)]
FIRST = count(
    "first", "Compare category", 1, spacing.fixed(1, MOST, 1), low=1, high=MOST, of=HOW_MANY
)
SECOND = count(
    "other", "with category", 2, spacing.fixed(1, MOST, 1), low=1, high=MOST, of=HOW_MANY
)
FUTURE = count("future_answers", "Observations to come", 100, spacing.sizes, low=1, high=10**9)


def _row(i: int) -> Group:
    return Group([NAMES[i], COUNTS[i], EXTRAS[i]], lambda s: i < s[HOW_MANY], row=True)


TABLE = [HOW_MANY, *map(_row, range(MOST))]
SLIDERS = [*COUNTS[:2], only(lambda s: s[HOW_MANY] > 2, COUNTS[2]), EACH]


def _totals(sample: Sample) -> Changes:
    assert sample.groups
    names = sample.groups.names
    if not 2 <= len(names) <= MOST:
        raise InputError(
            f"That column has {len(names):,} categories. Choose one with 2 to {MOST}, or filter the"
            " rows."
        )
    sums = np.bincount(sample.groups.codes, sample.values, len(names))
    named = {control: control.fitted(name) for control, name in zip(NAMES, names, strict=False)}
    counted = {control: int(total) for control, total in zip(COUNTS, sums, strict=False)}
    return {HOW_MANY: len(names), **named, **counted}


DATA = DataForm(
    "category",
    "A category in each row, or a category and its count.",
    TABLE,
    _totals,
    lambda _: {FIRST: 1, SECOND: 2},
)


def _names(s: Settings) -> list[str]:
    return [s[name] or f"Category {i + 1}" for i, name in enumerate(NAMES[: s[HOW_MANY]])]


def _counts(s: Settings) -> list[int]:
    return [s[control] for control in COUNTS[: s[HOW_MANY]]]


def _prior(s: Settings) -> Dirichlet:
    return Dirichlet(tuple(s[EACH] + s[extra] for extra in EXTRAS[: s[HOW_MANY]]))


def _posterior(s: Settings) -> Dirichlet:
    return _prior(s).update(counts=_counts(s))


def _pair(s: Settings) -> tuple[int, int]:
    first, second = s[FIRST], s[SECOND]
    if first == second or max(first, second) > s[HOW_MANY]:
        raise InputError(
            f"Categories {first} and {second} cannot be compared. Choose two different ones from 1"
            f" to {s[HOW_MANY]}."
        )
    return first - 1, second - 1


def _notation(belief: Dirichlet) -> str:
    return f"Dirichlet({', '.join(map(parameter, belief.alphas))})"


def update(s: Settings) -> Scene:
    names, prior, posterior = _names(s), _prior(s), _posterior(s)
    top, runner_up = (int(i) for i in np.argsort(-np.array(posterior.means), kind="stable")[:2])
    spans = [plausible(posterior.marginal(i), s) for i in range(len(names))]
    answer = (
        f"After {sum(_counts(s)):,} observations, {names[top]} has"
        f" {strong(PERCENT.span(*spans[top]))} with a chance of {level(s)}, and leads"
        f" {names[runner_up]} with a chance of"
        f" {strong(chance(posterior.prob_leads(top, runner_up)))}."
    )
    drawn = [
        Curve(name, posterior.marginal(i), styles.series(i), spans[i], True)
        for i, name in enumerate(names)
    ]
    drawn.append(Curve(f"Prior for {names[top]}", prior.marginal(top), styles.PRIOR))
    if seen := sum(_counts(s)):
        likelihood = FLAT.update(successes=_counts(s)[top], trials=seen)
        drawn.append(Curve("Its likelihood", likelihood, styles.LIKELIHOOD))
    chart = density_chart("", answer, Axis("Share", *window(drawn), PERCENT), drawn)
    facts = [
        Fact(
            f"{i + 1}. {name}",
            percent(posterior.means[i], spans[i][1] - spans[i][0]),
            styles.series(i),
        )
        for i, name in enumerate(names)
    ]
    is_poll = [*zip(names, _counts(s), strict=True)] == _POLL
    return Scene(
        answer, facts[:6], [chart], notes=[classics.POLL.account if is_poll else DATA.provenance(s)]
    )


def steps(s: Settings) -> Scene:
    prior, posterior, counts = _prior(s), _posterior(s), _counts(s)
    sums = ", ".join(f"{brief(a)} + {exact(n)}" for a, n in zip(prior.alphas, counts, strict=True))
    rows = [
        ("Prior", _notation(prior)),
        ("Likelihood", " × ".join(f"share{i + 1}^{n}" for i, n in enumerate(counts))),
        ("Add each count to its α", f"Dirichlet({sums}) = {_notation(posterior)}"),
    ]
    beliefs = {f"{i + 1}. {name}": posterior.marginal(i) for i, name in enumerate(_names(s))}
    return working(
        "Each category's count is added to its prior count.",
        rows,
        beliefs_table("Each share", dict(beliefs), PERCENT, s),
    )


def predict(s: Settings) -> Scene:
    names, posterior, size = _names(s), _posterior(s), s[FUTURE]
    forecasts = [posterior.marginal(i).predictive(size) for i in range(len(names))]
    rows = [
        [name, percent(mean), likely(f, PLAIN, s[LEVEL])]
        for name, mean, f in zip(names, posterior.means, forecasts, strict=True)
    ]
    what = f"count for {names[0]} in {size:,} more"
    return Scene(
        f"The {what} will be {strong(rows[0][2])}, with a chance of at least {level(s)}.",
        charts=[forecast_chart("", what, PLAIN, "Prediction", forecasts[0], styles.POSTERIOR)],
        tables=[
            Table(
                "Each category",
                ["Category", "Chance of being next", f"Count in {size:,} more"],
                rows,
            )
        ],
    )


def prior_matters(s: Settings) -> Scene:
    names, (first, second), own = _names(s), _pair(s), _prior(s)
    priors = {
        "Yours": own,
        "Vague": Dirichlet((1.0,) * len(names)),
        "Weaker": own.scaled(1 / 4),
        "Stronger": own.scaled(4),
    }
    conclusions = {}
    for name, prior in priors.items():
        lead = prior.update(counts=_counts(s)).prob_leads(first, second)
        ahead = names[first if lead > 0.5 else second]
        conclusions[name] = Conclusion(
            f"{ahead} leads" if max(lead, 1 - lead) >= s[LEVEL] else "too close to call",
            chance(lead),
        )
    rows = [
        [name, _notation(priors[name]), c.figure, c.decision] for name, c in conclusions.items()
    ]
    header = [
        "Prior",
        "Which is",
        f"Chance that {names[first]} leads {names[second]}",
        "Conclusion",
    ]
    return Scene(
        decision_sentence(conclusions),
        tables=[Table("The same data under each prior", header, rows)],
    )


_CORNERS = np.array([[0, 0], [1, 0], [0.5, math.sqrt(3) / 2]])


def triangle(s: Settings) -> Scene:
    names, posterior, (first, second) = _names(s), _posterior(s), _pair(s)
    answer = (
        f"The chance that {names[first]} leads {names[second]} is"
        f" {strong(chance(posterior.prob_leads(first, second)))}."
    )
    if len(names) == 2:
        return Scene(answer, notes=["The triangle needs a third category."])
    others = [i for i in range(len(names)) if i not in (first, second)]
    # Categories merge by adding their α, so any Dirichlet has a triangle.
    three = Dirichlet(
        (
            posterior.alphas[first],
            posterior.alphas[second],
            sum(posterior.alphas[i] for i in others),
        )
    )
    chart = Chart("", answer, Axis("", -0.45, 1.45, kind="bare"), Axis("", -0.1, 1, kind="bare"))
    x, y = _CORNERS[[0, 1, 2, 0]].T
    chart.line("", x, y, styles.DATA, 1.5)
    chart.line("", [0.5, 0.5], [0, _CORNERS[2, 1]], styles.GUIDE, 1.5)
    for outline in three.contours((0.99, 0.9, 0.5)):
        x, y = (outline @ _CORNERS).T
        chart.region(x, y, styles.POSTERIOR, 0.28)
    x, y = (np.array([three.means]) @ _CORNERS).T
    chart.dots("Posterior mean", x, y, styles.POSTERIOR, 4)
    rest = names[others[0]] if len(others) == 1 else "The rest"
    for name, (x, y) in zip((names[first], names[second], rest), _CORNERS, strict=True):
        chart.label(name, x, y if y else -0.1, styles.DATA)
    note = (
        "Each point is one split of the whole; a corner takes all. The shades hold 50%, 90% and"
        f" 99% of the belief. Left of the dashed line, {names[first]} leads."
    )
    return Scene(answer, charts=[chart], notes=[note])
