"""Bayes' theorem for a test: how much should a positive result move you?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from bayeslab.core import icons, spacing, styles
from bayeslab.core.charts import Axis, Chart, categories
from bayeslab.core.controls import Choice, share
from bayeslab.core.formats import PERCENT, Noun, capital, counted, exact_percent, number, percent
from bayeslab.core.formulas import formula
from bayeslab.core.guesses import a_chance
from bayeslab.core.nouns import noun
from bayeslab.core.own_words import EVENT_NAME, OTHER_NAME, TRIAL_NAME
from bayeslab.core.scene import Fact, Scene, strong, working
from bayeslab.core.settings import Control, Settings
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
    # A sentence with places for the sensitivity and the specificity.
    accuracy: str
    outline: icons.Outline


class Crowd(NamedTuple):
    """Whole people who take the test."""

    size: int
    caught: int
    missed: int
    false_alarms: int

    @property
    def having(self) -> int:
        return self.caught + self.missed

    @property
    def flagged(self) -> int:
        return self.caught + self.false_alarms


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
        "The test finds {} of the ill (its sensitivity) and clears {} of the well (its"
        " specificity).",
        icons.PERSON,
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
        "The word catches {} of spam (its sensitivity) and passes {} of genuine mail (its"
        " specificity).",
        icons.ENVELOPE,
    ),
}
CASE = Choice("story", "Wording", "medical", {"medical": "A medical test", "spam": "A spam filter"})


def case_of(s: Settings) -> Case:
    case, own = _CASES[s[CASE]], s.nouns
    if own.events and own.events != case.having:
        case = _case_of_having(noun(own.events), own.others)
    elif own.others:
        case = replace(case, lacking=noun(own.others))
    if own.trials and own.trials != case.things:
        outline = icons.PERSON if own.trials == "people" else icons.DISC
        case = replace(case, things=noun(own.trials), outline=outline)
    return case


def _case_of_having(having: Noun, others: str) -> Case:
    """For an adjective such as "forged", or a noun such as "forgeries"."""
    is_noun = having.one != having
    lacking = noun(others or ("others" if is_noun else f"not {having}"))
    labels = (
        "How common it is (prevalence)",
        f"{capital(having)}: test positive (sensitivity)",
        f"{capital(lacking)}: test positive (false alarms)",
    )
    return replace(
        _CASES["medical"],
        things="cases",
        having=having,
        lacking=lacking,
        claim=f"it is one of the {having}" if is_noun else f"it is {having}",
        labels=labels,
        accuracy="The test finds {} of them (its sensitivity) and clears {} of the rest (its"
        " specificity).",
        outline=icons.DISC,
    )


def nouns(s: Settings) -> Mapping[Control[str], str]:
    case = case_of(s)
    return {EVENT_NAME: case.having, TRIAL_NAME: case.things, OTHER_NAME: case.lacking}


def _rare_to_common(anchor: float) -> list[float]:
    rare = spacing.ratios(min(1e-4, anchor or 1), 0.09)(0)
    return [*rare[:: len(rare) // 60 + 1], *spacing.evenly(0.1, 0.98, 0.02)]


PREVALENCE = share(
    "prevalence", lambda s: case_of(s).labels[0], 0.001, _rare_to_common, low=0, high=1
)
SENSITIVITY = share(
    "sensitivity", lambda s: case_of(s).labels[1], 0.99, spacing.shares(), low=0, high=1
)
FALSE_ALARMS = share(
    "false_positive", lambda s: case_of(s).labels[2], 0.05, spacing.shares(0.5), low=0, high=1
)
_RESULTS = {"positive": "Positive", "negative": "Negative", "none": "Not done"}
RESULTS = [
    Choice("first", "First test", "positive", _RESULTS),
    Choice("second", "Second test", "positive", _RESULTS),
    Choice("third", "Third test", "none", _RESULTS),
]
_MISSED = styles.Style(styles.PURPLE, symbol="x")
FALSE_ALARM = styles.Style(styles.RED, symbol="diamond")


def after(s: Settings, results: list[str]) -> Beliefs:
    prior, positive = s[PREVALENCE], [s[SENSITIVITY], s[FALSE_ALARMS]]
    seen = [positive if r == "positive" else [1 - p for p in positive] for r in results]
    try:
        return bayes_rule([prior, 1 - prior], seen)
    except InputError as error:
        raise InputError(
            f"With these settings no one could get that result ({', '.join(results)}), so there is "
            "nothing to learn from it. Move a slider away from 0% or 100%."
        ) from error


def accuracy(s: Settings) -> str:
    return case_of(s).accuracy.format(*map(exact_percent, (s[SENSITIVITY], 1 - s[FALSE_ALARMS])))


def crowd_of(s: Settings, size: int) -> Crowd:
    having = size * s[PREVALENCE]
    caught = round(having * s[SENSITIVITY])
    missed = min(round(having * (1 - s[SENSITIVITY])), size - caught)
    false_alarms = min(round((size - having) * s[FALSE_ALARMS]), size - caught - missed)
    return Crowd(size, caught, missed, false_alarms)


def tree(s: Settings) -> Scene:
    case, beliefs = case_of(s), after(s, ["positive"])
    # Large enough that rounding to whole people does not move the answer.
    smallest = min(p for p in (s[PREVALENCE] * s[SENSITIVITY], beliefs.evidence) if p)
    crowd = 10 ** min(15, max(3, math.ceil(math.log10(90) - math.log10(smallest))))
    _, caught, missed, false = crowd_of(s, crowd)
    having = caught + missed
    answer = (
        f"Of {crowd:,} {case.things}, {caught + false:,} {case.flagged}, and {caught:,} of those "
        f"are {case.having}: {strong(percent(beliefs.posteriors[0]))}."
    )
    chart = Chart("", answer, Axis("", 0, 1, kind="bare"), Axis("", 0, 1, kind="bare"))
    nodes = [
        (f"{crowd:,} {case.things}", 0.06, 0.5, styles.DATA),
        (counted(having, case.having), 0.36, 0.74, styles.PRIOR),
        (f"{crowd - having:,} {case.lacking}", 0.36, 0.26, styles.PRIOR),
        (f"{caught:,} {case.flagged}", 0.8, 0.88, styles.POSTERIOR),
        (f"{missed:,} {case.clear}", 0.8, 0.62, _MISSED),
        (f"{false:,} {case.flagged}", 0.8, 0.36, FALSE_ALARM),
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
    asked = a_chance(f"the chance that {case.claim}", beliefs.posteriors[0])
    return Scene(answer, charts=[chart], guessable=asked)


def steps(s: Settings) -> Scene:
    case, beliefs = case_of(s), after(s, ["positive"])
    prior, hit, false = s[PREVALENCE], s[SENSITIVITY], s[FALSE_ALARMS]
    result, rest = percent(beliefs.posteriors[0]), number(1 - prior, digits=9)

    def filled(latex: str, *values: str | float) -> str:
        """#1 is the hypothesis, as a word."""
        return formula(latex, case.having, *values)

    rows = [
        (f"Prior: the chance that {case.claim}", filled(r"\prior{P(#1)} = \prior{#2}", prior)),
        (
            f"Likelihood: the share of the {case.having} that {case.flagged}",
            filled(r"\likelihood{P(\text{positive} \mid #1)} = \likelihood{#2}", hit),
        ),
        (
            f"Evidence: the share of all that {case.flagged}",
            filled(
                r"P(\text{positive}) = \prior{#2} \times \likelihood{#3}"
                r" + \prior{#4} \times \likelihood{#5} = #6",
                *(prior, hit, rest, false, beliefs.evidence),
            ),
        ),
        (
            "Posterior: prior times likelihood, over the evidence",
            filled(
                r"\posterior{P(#1 \mid \text{positive})} ="
                r" \frac{\prior{#2} \times \likelihood{#3}}{#4} = \posterior{#5}",
                *(prior, hit, beliefs.evidence, result),
            ),
        ),
    ]
    if 0 < prior < 1 and false and hit:
        before, ratio = prior / (1 - prior), hit / false
        rows += [
            (
                "The likelihood ratio",
                formula(r"\frac{#1}{#2} = \likelihood{#3}", hit, false, number(ratio)),
            ),
            (
                "Prior odds times that ratio give the posterior odds",
                formula(
                    r"(\prior{#1}) \times \likelihood{#2} = \posterior{#3}",
                    *(_as_odds(before), number(ratio), _as_odds(before * ratio)),
                ),
            ),
        ]
    return working("Bayes' theorem, first with chances and then with odds.", rows)


def _as_odds(ratio: float) -> str:
    return f"{number(ratio)} to 1" if ratio >= 1 else f"1 to {number(1 / ratio)}"


def _chance_axis(case: Case) -> Axis:
    return Axis(f"Chance that {case.claim}", 0, 1.12, PERCENT)


def chained(s: Settings) -> Scene:
    case = case_of(s)
    results = [s[choice] for choice in RESULTS if s[choice] != "none"]
    chances = [after(s, results[:done]).posteriors[0] for done in range(len(results) + 1)]
    seen = f"After {', then '.join(results)}" if results else "With no test done"
    answer = f"{seen}, the chance that {case.claim} is {strong(percent(chances[-1]))}."
    names = ["Before", *(f"After test {i + 1}" for i in range(len(results)))]
    chart = Chart("", answer, categories(names), _chance_axis(case))
    chart.bars("Prior", [0], chances[:1], styles.PRIOR, 0.6)
    chart.bars("Posterior", range(1, len(names)), chances[1:], styles.POSTERIOR, 0.6)
    for i, value in enumerate(chances):
        chart.label(percent(value), i, value, styles.POSTERIOR if i else styles.PRIOR)
    note = f"{accuracy(s)} The tests are taken to err independently."
    facts = [Fact(f"Test {i}", _RESULTS[r], styles.DATA) for i, r in enumerate(results, 1)]
    asked = a_chance(f"the chance that {case.claim}", chances[-1], chart.y.title)
    return Scene(answer, facts, [chart], notes=[note], guessable=asked if results else None)


def by_prevalence(s: Settings) -> Scene:
    case, here = case_of(s), after(s, ["positive"]).posteriors[0]
    hit, false = s[SENSITIVITY], s[FALSE_ALARMS]
    answer = (
        f"If {exact_percent(s[PREVALENCE])} are {case.having}, {case.sign} means a"
        f" {strong(percent(here))} chance."
    )
    if hit and false:
        answer += f" It means an even chance when {percent(false / (hit + false))} are."
    least = 10.0 ** math.floor(math.log10(max(min(1e-4, s[PREVALENCE] or 1), 1e-15)))
    x = Axis(f"Share that are {case.having} (the prior)", least, 1, PERCENT, "log")
    chart = Chart("", answer, x, _chance_axis(case))
    priors = np.geomspace(least, 0.999, 60)
    caught = priors * (hit / max(hit, false))
    chances = caught / (caught + (1 - priors) * (false / max(hit, false)))
    chart.line("Posterior", priors, chances, styles.POSTERIOR)
    chart.dots("Your setting", [max(s[PREVALENCE], least)], [here], styles.POSTERIOR, 12)
    chart.label("Your setting", max(s[PREVALENCE], least), here + 0.02, styles.POSTERIOR)
    asked = a_chance(f"the chance that {case.claim}", here, chart.y.title)
    return Scene(answer, charts=[chart], guessable=asked)
