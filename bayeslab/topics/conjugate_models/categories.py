"""Dirichlet-Multinomial: the shares of several categories."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.controls import Switch, Text, amount, count
from bayeslab.core.data_form import DataForm, Findings
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.formats import PERCENT, PLAIN, brief, chance, percent
from bayeslab.core.groups import list_of, table
from bayeslab.core.guesses import a_chance
from bayeslab.core.model import Model
from bayeslab.core.own_words import renamed
from bayeslab.core.page import TEXTBOOK
from bayeslab.core.prior_form import PriorForm
from bayeslab.core.rows import Rows
from bayeslab.core.scene import Fact, Scene, Table, strong, working
from bayeslab.core.settings import Changes, Settings
from bayeslab.core.textbook import term
from bayeslab.core.wording import Wording, likely
from bayeslab.data import classics
from bayeslab.data.reading.cells import keys_of
from bayeslab.errors import InputError
from bayeslab.inference.arms import compare
from bayeslab.inference.distributions.dirichlet import Dirichlet
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.observations import Tallies
from bayeslab.models import allowance
from bayeslab.models.forecasts import forecast_chart
from bayeslab.models.intervals import LEVEL, level, plausible
from bayeslab.models.sensitivity import Conclusion, alternatives, decision_sentence, described
from bayeslab.models.updating import beliefs_table
from bayeslab.models.working import steps as update_steps
from bayeslab.topics.conjugate_models.addition import MOST_WITH_ROOM, Row, in_rows
from bayeslab.topics.conjugate_models.predictions import FUTURE, with_question

MOST = 12
HOW_MANY = count("categories", "Categories", 3, low=2, high=MOST)
EACH = amount(
    "each",
    lambda s: term(s, "Prior count for each", "Prior count for each (α)"),
    1,
    spacing.ratios(0.1, 1000),
    low=0.001,
    high=1e6,
)
_POLL = [*zip(classics.POLL_ANSWERS, map(int, classics.POLL.values), strict=True)]
_START = [*_POLL, *((f"Category {i + 1}", 0) for i in range(len(_POLL), MOST))]
NAMES = list_of(HOW_MANY, lambda i: Text(f"name{i + 1}", f"Name {i + 1}", _START[i][0], 30))


def _name(s: Settings, i: int) -> str:
    return s[NAMES[i]] or f"Category {i + 1}"


def _names(s: Settings) -> list[str]:
    return [_name(s, i) for i in range(s[HOW_MANY])]


COUNTS = list_of(
    HOW_MANY, lambda i: count(f"count{i + 1}", partial(_name, i=i), _START[i][1], spacing.counts())
)
EXTRAS = list_of(
    HOW_MANY, lambda i: amount(f"extra{i + 1}", f"Extra prior {i + 1}", 0, low=0, high=1e6)
)
TOP_TWO = Switch("top_two", "Compare the top two", True)
FIRST = count(
    "first", "Compare category", 1, spacing.fixed(1, MOST, 1), low=1, high=MOST, of=HOW_MANY
)
SECOND = count(
    "other", "with category", 2, spacing.fixed(1, MOST, 1), low=1, high=MOST, of=HOW_MANY
)
TABLE = [table(HOW_MANY, NAMES, COUNTS, EXTRAS)]
_LONGEST_ON_AN_AXIS = 14


def _totals(rows: Rows) -> Changes:
    groups = rows.sample.groups
    assert groups
    if not 2 <= len(groups.names) <= MOST:
        raise InputError(
            f"That column has {len(groups.names):,} categories. Choose one with 2 to {MOST}, or"
            " filter the rows."
        )
    return {
        HOW_MANY: len(groups.names),
        **COUNTS.filled(map(int, np.bincount(groups.codes, rows.sample.values))),
    }


def _extras_by_name(before: Settings, after: Settings) -> Changes:
    extras = dict(zip(keys_of(tuple(_names(before))), before[EXTRAS], strict=True))
    kept = EXTRAS.filled(extras.get(key, 0) for key in keys_of(tuple(_names(after))))
    return {**EXTRAS.cleared_from(0), **kept}


def _found(rows: Rows) -> Changes:
    """The categories' variations, averaged as Rao and Scott do."""
    sample = rows.sample
    assert sample.groups
    codes, counts = sample.groups.codes, sample.values
    if not counts.any():
        return {}
    found = [
        allowance.found_among(sample, counts * (codes == i), counts, "rate", tests=codes.max())
        for i in range(len(sample.groups.names))
    ]
    others = 1 - np.bincount(codes, counts) / counts.sum()
    factor = np.dot(others, [factor for factor, _, _ in found]) / others.sum()
    return allowance.carried(float(factor), *max(found)[1:])


def _tallies(s: Settings) -> list[Tallies]:
    counts = tuple(s[COUNTS])
    return [Tallies(counts, i, **allowance.trust(s)) for i in range(len(counts))]


def _prior(s: Settings) -> Dirichlet:
    return Dirichlet(tuple(s[EACH] + extra for extra in s[EXTRAS]))


MODEL = Model(
    PriorForm(_prior, lambda _: {}, matched=_extras_by_name),
    DataForm(
        "category",
        "A category in each row, or a category and its count.",
        [table(HOW_MANY, NAMES, COUNTS)],
        _tallies,
        _totals,
        Findings(allowance.CONTROLS, _found, [COUNTS]),
        lambda _: {TOP_TWO: True, FIRST: 1, SECOND: 2},
        names=NAMES,
        digest=lambda s: "; ".join(f"{a} {n:,}" for a, n in zip(_names(s), s[COUNTS], strict=True)),
    ),
    lambda s: renamed(
        Wording("category", f"the share of {_names(s)[0]}", _names(s)[0], "observations"), s
    ),
)


def _posterior(s: Settings) -> Dirichlet:
    posterior: Dirichlet = MODEL.seen(s).update(_prior(s))
    return posterior


def _top_two(posterior: Dirichlet) -> tuple[int, int]:
    first, second = np.argsort(-np.array(posterior.means), kind="stable")[:2]
    return int(first), int(second)


def chooses_pair(s: Settings) -> bool:
    """A link that names a pair other than the first two means it, whatever the switch."""
    return not s[TOP_TWO] or (s[FIRST], s[SECOND]) != (FIRST.default, SECOND.default)


def _pair(s: Settings) -> tuple[int, int]:
    if not chooses_pair(s):
        return _top_two(_posterior(s))
    first, second = s[FIRST], s[SECOND]
    if first == second or max(first, second) > s[HOW_MANY]:
        raise InputError(
            f"Categories {first} and {second} cannot be compared. Choose two different ones from 1"
            f" to {s[HOW_MANY]}."
        )
    return first - 1, second - 1


def keep_pair_in_step(before: Settings, after: Settings) -> Changes:
    """The switch shows whether a pair is chosen, and turning it on lets that pair go."""
    if after[TOP_TWO] and not before[TOP_TWO]:
        return {FIRST: FIRST.default, SECOND: SECOND.default}
    return {TOP_TWO: not chooses_pair(after)}


def _chances_of_first(s: Settings) -> Table:
    posterior = _posterior(s)
    # The shares rank as independent Gammas with these shapes do.
    first = compare([Gamma(alpha, 1) for alpha in posterior.alphas]).best
    ranked = sorted(enumerate(_names(s)), key=lambda pair: -first[pair[0]])
    rows = [
        [f"{i + 1}. {name}", percent(posterior.means[i]), chance(first[i])] for i, name in ranked
    ]
    return Table("Each category", ["Category", "Share", "Chance of being first"], rows)


def _densities(s: Settings, about: str, spans: Sequence[tuple[float, float]]) -> Chart:
    names, posterior = _names(s), _posterior(s)
    top = _top_two(posterior)[0]
    drawn = [
        Curve(name, posterior.marginal(i), styles.series(i), spans[i], True)
        for i, name in enumerate(names)
    ]
    prior = Curve(f"Prior for {names[top]}", _prior(s).marginal(top), styles.PRIOR, label="")
    axis = Axis("Share", *window([*drawn, prior]), PERCENT)
    # A wide prior runs under every posterior, so its label goes in the widest gap between them.
    edges = sorted([axis.low, axis.high, *posterior.means])
    place = sum(max(pairwise(edges), key=lambda gap: gap[1] - gap[0])) / 2
    if likelihood := _tallies(s)[top].likelihood():
        drawn.append(Curve("Its likelihood", likelihood, styles.LIKELIHOOD))
    chart = density_chart("", about, axis, [*drawn, prior])
    chart.label(prior.name, place, min(float(prior.belief.pdf(place)), chart.y.high), prior.style)
    return chart


def _sums(s: Settings, about: str, spans: Sequence[tuple[float, float]]) -> Chart:
    before, after, rows = _prior(s).alphas, _posterior(s), []
    roomy = s[HOW_MANY] <= MOST_WITH_ROOM
    for i, name in enumerate(_names(s)):
        added = s[COUNTS[i]] / MODEL.seen(s).variation
        words = f"{name}: {brief(before[i])} + {brief(added)} = {brief(after.alphas[i])}"
        if not roomy:
            words = name[: _LONGEST_ON_AN_AXIS - 1] + "…" if name[_LONGEST_ON_AN_AXIS:] else name
        curve = Curve(name, after.marginal(i), styles.POSTERIOR, spans[i], lead=True)
        rows.append(Row(words, styles.POSTERIOR, [curve]))
    axis = Axis("Share", *window([row.curves[0] for row in rows]), PERCENT)
    return replace(in_rows(about, axis, rows), title="Prior + data = posterior" if roomy else "")


def update(s: Settings) -> Scene:
    names, posterior = _names(s), _posterior(s)
    top, runner_up = _top_two(posterior)
    spans = [plausible(posterior.marginal(i), s) for i in range(len(names))]
    answer = (
        f"After {sum(s[COUNTS]):,} observations, {names[top]} has"
        f" {strong(PERCENT.span(*spans[top]))} with a chance of {level(s)}, and leads"
        f" {names[runner_up]} with a chance of"
        f" {strong(chance(posterior.prob_leads(top, runner_up)))}."
    )
    facts = [
        Fact(name, percent(posterior.means[i], high - low))
        for i, (name, (low, high)) in enumerate(zip(names, spans, strict=True))
    ]
    chart = (_densities if s[TEXTBOOK] else _sums)(s, answer, spans)
    asked = a_chance(f"the chance that {names[0]} leads {names[1]}", posterior.prob_leads(0, 1))
    is_poll = [*zip(names, s[COUNTS], strict=True)] == _POLL
    source = classics.POLL.account if is_poll else MODEL.data.provenance(s)
    return Scene(
        answer, facts, [chart], notes=[allowance.note(MODEL.seen(s), s), source], guessable=asked
    )


def steps(s: Settings) -> Scene:
    beliefs = zip(_names(s), MODEL.posteriors(s), strict=True)
    return working(
        "Each category's count is added to its prior count.",
        update_steps(_prior(s), MODEL.seen(s), MODEL.words(s)),
        beliefs_table(
            "Each share", {f"{i}. {name}": b for i, (name, b) in enumerate(beliefs, 1)}, PERCENT, s
        ),
    )


def predict(s: Settings) -> Scene:
    names, posterior, size = _names(s), _posterior(s), s[FUTURE["category"]]
    forecasts = [seen.forecast(posterior, size) for seen in _tallies(s)]
    rows = [
        [name, percent(mean), likely(f, PLAIN, s[LEVEL])]
        for name, mean, f in zip(names, posterior.means, forecasts, strict=True)
    ]
    top = _top_two(posterior)[0]
    what = f"count for {names[top]} in {size:,} more"
    scene = Scene(
        f"The {what} will be {strong(rows[top][2])}, with a chance of at least {level(s)}.",
        charts=[forecast_chart("", what, PLAIN, "Prediction", forecasts[top], styles.POSTERIOR)],
        tables=[
            Table(
                "Each category",
                ["Category", "Chance of being next", f"Count in {size:,} more"],
                rows,
            )
        ],
    )
    return with_question(scene, forecasts[top], "category", PLAIN, s)


def prior_matters(s: Settings) -> Scene:
    names, (first, second), priors = _names(s), _pair(s), alternatives(MODEL, s)
    conclusions = {}
    for name, prior in priors.items():
        lead = MODEL.seen(s).update(prior).prob_leads(first, second)
        ahead, behind = (names[i] for i in ((first, second) if lead > 0.5 else (second, first)))
        conclusions[name] = Conclusion(
            f"{ahead} leads {behind}" if max(lead, 1 - lead) >= s[LEVEL] else "too close to call",
            chance(lead),
        )
    rows = [
        [name, described(name, priors[name], s), c.figure, c.decision]
        for name, c in conclusions.items()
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
    return Scene(answer, charts=[chart], tables=[_chances_of_first(s)], notes=[note])
