"""Bayes' theorem for a test: how much should a positive result move you?"""

import math
from dataclasses import dataclass

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart, categories
from bayeslab.core.controls import Choice, share
from bayeslab.core.formats import PERCENT, capital, exact_percent, number, percent
from bayeslab.core.scene import Fact, Scene, strong, working
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.inference.hypotheses import Beliefs, bayes_rule


@dataclass(frozen=True)
class Case:
    things: str
    having: str
    lacking: str
    flagged: str
    clear: str
    sign: str
    claim: str
    labels: tuple[str, str, str]


_CASES = {
    "medical": Case(
        "people",
        "ill",
        "well",
        "test positive",
        "test negative",
        "a positive test",
        "you are ill",
        (
            "How common it is (prevalence)",
            "Ill who test positive (sensitivity)",
            "Well who test positive (false alarms)",
        ),
    ),
    "spam": Case(
        "emails",
        "spam",
        "genuine",
        "have the word",
        "lack the word",
        "seeing the word",
        "the email is spam",
        ("Share that is spam", "Spam with the word", "Genuine mail with the word"),
    ),
}
CASE = Choice("story", "Wording", "medical", {"medical": "A medical test", "spam": "A spam filter"})


def _case(s: Settings) -> Case:
    return _CASES[s[CASE]]


def _rare_to_common(anchor: float) -> list[float]:
    rare = spacing.ratios(min(1e-4, anchor or 1), 0.09)(0)
    return [*rare[:: len(rare) // 60 + 1], *spacing.evenly(0.1, 0.98, 0.02)]


PREVALENCE = share(
    "prevalence", lambda s: _case(s).labels[0], 0.001, _rare_to_common, low=0, high=1
)
SENSITIVITY = share(
    "sensitivity", lambda s: _case(s).labels[1], 0.99, spacing.shares(), low=0, high=1
)
FALSE_ALARMS = share(
    "false_positive", lambda s: _case(s).labels[2], 0.05, spacing.shares(0.5), low=0, high=1
)
_RESULTS = {"positive": "Positive", "negative": "Negative", "none": "Not done"}
RESULTS = [
    Choice("first", "First test", "positive", _RESULTS),
    Choice("second", "Second test", "positive", _RESULTS),
    Choice("third", "Third test", "none", _RESULTS),
]
CROWD, _ACROSS = 1000, 40
_MISSED = styles.Style(styles.PURPLE, symbol="x")
_FALSE = styles.Style(styles.RED, symbol="diamond")


def _after(s: Settings, results: list[str], prevalence: float | None = None) -> Beliefs:
    prior = s[PREVALENCE] if prevalence is None else prevalence
    positive = [s[SENSITIVITY], s[FALSE_ALARMS]]
    seen = [positive if r == "positive" else [1 - p for p in positive] for r in results]
    try:
        return bayes_rule([prior, 1 - prior], seen)
    except InputError as error:
        raise InputError(
            f"With these settings no one could get that result ({', '.join(results)}), so there is "
            "nothing to learn from it. Move a slider away from 0% or 100%."
        ) from error


def _groups(s: Settings, crowd: int) -> tuple[int, int, int]:
    """Of a crowd: those who have it and are flagged, have it and are missed, and false alarms."""
    having = crowd * s[PREVALENCE]
    caught = round(having * s[SENSITIVITY])
    missed = min(round(having * (1 - s[SENSITIVITY])), crowd - caught)
    return caught, missed, min(round((crowd - having) * s[FALSE_ALARMS]), crowd - caught - missed)


def _bars(names: list[str], chances: list[float], title: str, about: str) -> Chart:
    chart = Chart(title, about, categories(names), Axis("", 0, 1.15, PERCENT))
    chart.bars("Prior", [0], chances[:1], styles.PRIOR, 0.6)
    chart.bars("Posterior", range(1, len(names)), chances[1:], styles.POSTERIOR, 0.6)
    for i, value in enumerate(chances):
        chart.label(percent(value), i, value, styles.POSTERIOR if i else styles.PRIOR)
    return chart


def _crowd(s: Settings, about: str) -> Chart:
    case = _case(s)
    caught, missed, false = _groups(s, CROWD)
    rows = CROWD // _ACROSS
    bare = Axis("", -1, _ACROSS, kind="bare"), Axis("", -1, rows, kind="bare")
    chart = Chart(f"Among {CROWD:,} {case.things}", about, *bare, "half")
    row, column = np.divmod(np.arange(CROWD), _ACROSS)
    # Everyone is a grey dot, which never moves; the three groups are drawn on top.
    chart.dots("", column, rows - 1 - row, styles.DATA, 3.5, 0.45)
    start = 0
    for size, style in ((caught, styles.POSTERIOR), (missed, _MISSED), (false, _FALSE)):
        chart.dots("", column[start : start + size], rows - 1 - row[start : start + size], style, 7)
        start += size
    return chart


def one_test(s: Settings) -> Scene:
    case, posterior = _case(s), _after(s, ["positive"]).posteriors[0]
    answer = (
        f"After {case.sign}, the chance that {case.claim} is {strong(percent(posterior))}. "
        f"Before, it was {exact_percent(s[PREVALENCE])}."
    )
    bars = _bars(
        ["Prior", "Posterior"],
        [s[PREVALENCE], posterior],
        f"Chance that {case.claim}",
        answer,
    )
    bars.size = "half"
    caught, missed, false = _groups(s, CROWD)

    def about(size: int, chance: float) -> str:
        return f"{size:,} in {CROWD:,}" if size or not chance else f"under 1 in {CROWD:,}"

    prior = s[PREVALENCE]
    facts = [
        Fact(
            f"{capital(case.having)}, and {case.flagged}",
            about(caught, prior * s[SENSITIVITY]),
            styles.POSTERIOR,
        ),
        Fact(
            f"{capital(case.lacking)}, yet {case.flagged}",
            about(false, (1 - prior) * s[FALSE_ALARMS]),
            _FALSE,
        ),
        Fact(
            f"{capital(case.having)}, yet {case.clear}",
            about(missed, prior * (1 - s[SENSITIVITY])),
            _MISSED,
        ),
    ]
    return Scene(
        answer, facts, [bars, _crowd(s, "; ".join(f"{f.label}: {f.value}" for f in facts))]
    )


def tree(s: Settings) -> Scene:
    case, beliefs = _case(s), _after(s, ["positive"])
    # Large enough that rounding to whole people does not move the answer.
    smallest = min(p for p in (s[PREVALENCE] * s[SENSITIVITY], beliefs.evidence) if p)
    crowd = 10 ** min(15, max(3, math.ceil(math.log10(90) - math.log10(smallest))))
    caught, missed, false = _groups(s, crowd)
    having = caught + missed
    answer = (
        f"Of {crowd:,} {case.things}, {caught + false:,} {case.flagged}, and {caught:,} of those "
        f"are {case.having}: {strong(percent(beliefs.posteriors[0]))}."
    )
    chart = Chart("", answer, Axis("", 0, 1, kind="bare"), Axis("", 0, 1, kind="bare"))
    nodes = [
        (f"{crowd:,} {case.things}", 0.06, 0.5, styles.DATA),
        (f"{having:,} {case.having}", 0.36, 0.74, styles.PRIOR),
        (f"{crowd - having:,} {case.lacking}", 0.36, 0.26, styles.PRIOR),
        (f"{caught:,} {case.flagged}", 0.8, 0.88, styles.POSTERIOR),
        (f"{missed:,} {case.clear}", 0.8, 0.62, _MISSED),
        (f"{false:,} {case.flagged}", 0.8, 0.36, _FALSE),
        (f"{crowd - having - false:,} {case.clear}", 0.8, 0.1, styles.DERIVED),
    ]
    starts, ends = [], []
    for i, (text, x, y, style) in enumerate(nodes):
        chart.label(text, x, y, style)
        if i:
            _, from_x, from_y, _ = nodes[(i - 1) // 2]
            fork = from_x + 0.17
            starts += [(from_x - 0.06, from_y), (fork, from_y), (fork, y)]
            ends += [(fork, from_y), (fork, y), (x + (0.17 if i > 2 else 0), y)]
    chart.strokes("", starts, ends, styles.DATA, 1.2)
    return Scene(answer, charts=[chart])


def steps(s: Settings) -> Scene:
    case, beliefs = _case(s), _after(s, ["positive"])
    prior, hit, false = (number(s[c], digits=6) for c in (PREVALENCE, SENSITIVITY, FALSE_ALARMS))
    evidence, result = number(beliefs.evidence, digits=6), percent(beliefs.posteriors[0])
    rest = number(1 - s[PREVALENCE], digits=9)
    rows = [
        (f"Prior: the chance that {case.claim}", prior),
        (f"Likelihood: the share of the {case.having} that {case.flagged}", hit),
        (
            f"Evidence: the share of all that {case.flagged}",
            f"{prior} × {hit} + {rest} × {false} = {evidence}",
        ),
        ("Posterior = prior × likelihood / evidence", f"{prior} × {hit} / {evidence} = {result}"),
    ]
    if 0 < s[PREVALENCE] < 1 and s[FALSE_ALARMS] and s[SENSITIVITY]:
        before, ratio = s[PREVALENCE] / (1 - s[PREVALENCE]), s[SENSITIVITY] / s[FALSE_ALARMS]
        rows += [
            ("The odds form: prior odds", _as_odds(before)),
            ("times the likelihood ratio", f"{hit} / {false} = {number(ratio)}"),
            ("gives the posterior odds", f"{_as_odds(before * ratio)}, which is {result}"),
        ]
    return working("Bayes' theorem, first with chances and then with odds.", rows)


def _as_odds(ratio: float) -> str:
    return f"{number(ratio)} to 1" if ratio >= 1 else f"1 to {number(1 / ratio)}"


def chained(s: Settings) -> Scene:
    case = _case(s)
    results = [s[choice] for choice in RESULTS if s[choice] != "none"]
    chances = [s[PREVALENCE]] + [
        _after(s, results[: i + 1]).posteriors[0] for i in range(len(results))
    ]
    seen = f"After {', then '.join(results)}" if results else "With no test done"
    answer = f"{seen}, the chance that {case.claim} is {strong(percent(chances[-1]))}."
    names = ["Before", *(f"After test {i + 1}" for i in range(len(results)))]
    note = "Each posterior is the next test's prior. This takes the tests to err independently."
    facts = [Fact(f"Test {i}", _RESULTS[r], styles.DATA) for i, r in enumerate(results, 1)]
    return Scene(answer, facts, [_bars(names, chances, "", answer)], notes=[note])


def by_prevalence(s: Settings) -> Scene:
    case, here = _case(s), _after(s, ["positive"]).posteriors[0]
    hit, false = s[SENSITIVITY], s[FALSE_ALARMS]
    answer = (
        f"The same test says {strong(percent(here))} when the prior is"
        f" {exact_percent(s[PREVALENCE])}."
    )
    if hit and false:
        answer += f" It says 50% only when the prior reaches {percent(false / (hit + false))}."
    least = 10.0 ** math.floor(math.log10(max(min(1e-4, s[PREVALENCE] or 1), 1e-15)))
    chart = Chart(
        "",
        answer,
        Axis("Prior (prevalence)", least, 1, PERCENT, "log"),
        Axis(f"Chance that {case.claim}", 0, 1.1, PERCENT),
    )
    priors = np.geomspace(least, 0.999, 60)
    chart.line(
        "Posterior",
        priors,
        [_after(s, ["positive"], p).posteriors[0] for p in priors],
        styles.POSTERIOR,
    )
    chart.dots("Your setting", [max(s[PREVALENCE], least)], [here], styles.POSTERIOR, 12)
    chart.label(percent(here), max(s[PREVALENCE], least), here + 0.02, styles.POSTERIOR)
    return Scene(answer, charts=[chart])
