"""The controls of an A/B test."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from bayeslab.core import spacing
from bayeslab.core.controls import Choice, Number, Switch, Text, amount, count, share
from bayeslab.core.formats import capital
from bayeslab.core.groups import is_, list_of, only, rows
from bayeslab.core.settings import Control, Label, ListOf, Member, Settings
from bayeslab.errors import InputError, quoted
from bayeslab.inference.arms.comparison import MOST_ARMS
from bayeslab.inference.arms.verdict import Rule
from bayeslab.inference.kinds import Kind
from bayeslab.models.direction import LOWER
from bayeslab.models.money import CURRENCY, priced
from bayeslab.models.priors import HUGE

METRIC = Choice(
    "metric",
    "What is compared?",
    "rate",
    {
        "rate": "A rate (yes or no)",
        "count": "Events per exposure",
        "mean": "A mean, such as order value",
    },
)
KINDS: Mapping[str, Kind] = {"rate": "rate", "count": "count", "mean": "measurement"}
_BOUGHT_BY = {"rate": "Visitors", "count": "Units of exposure", "mean": "Orders, or other values,"}
JUST_COMPARE = Switch("compare", "Just compare, no verdict", False)


def judges(s: Settings) -> bool:
    return not s[JUST_COMPARE]


def worded(with_a_verdict: str, without: str) -> Callable[[Settings], str]:
    return lambda s: with_a_verdict if judges(s) else without


noun = worded("arm", "group")
ARMS = count("arms", worded("Arms", "Groups"), 2, low=2, high=MOST_ARMS)
SMALLEST_LIFT = share(
    "smallest_lift",
    "Smallest lift worth having",
    Rule().smallest_lift,
    spacing.shares(0.2),
    low=0,
    high=10,
    help="Arms closer than this count as the same.",
)
TOLERATED_LOSS = share(
    "tolerated_loss",
    "Tolerated loss",
    Rule().tolerated_loss,
    spacing.ratios(1e-5, 0.05),
    low=0,
    high=1,
    help=(
        "What you accept to lose on average by choosing wrongly, as a share of the control's"
        " result."
    ),
)
REVERSED = Switch("reversed", "Segments reverse the result", False)
TRAFFIC = count(
    "traffic",
    lambda s: f"{_BOUGHT_BY[s[METRIC]]} a month",
    0,
    high=10**12,
    help="Count what the mean is of: orders for an order value, visitors for revenue each.",
)
MEAN_CURRENCY = Text("mean_currency", "Currency, if it is money", "", CURRENCY.longest)
VALUE = amount("value", priced("Value of a conversion or event"), 0, low=0)


def planned_shares(text: str) -> list[float]:
    """The planned split. Empty for an even one, and for none."""
    if text.strip().lower() in ("", "even"):
        return []
    parts = re.split(r"\s*[/:,; ]\s*", text.replace("%", "").strip())
    if not all(re.fullmatch(r"\d{1,9}(\.\d{1,9})?", part) and float(part) for part in parts):
        raise InputError(
            f"{quoted(text)} is no split. Write even, or shares such as 50/50 or 80/10/10."
        )
    return [float(part) for part in parts]


SPLIT = Text(
    "split",
    worded("Planned traffic split", "Planned split"),
    "",
    80,
    planned_shares,
    help="For example even, 50/50 or 80/10/10.",
)


LETTERS = ascii_uppercase[:MOST_ARMS]
LONGEST_NAME = 40


def _for_each_arm(
    key: str, label: str, make: Callable[[str, Label, int], Control[Any]], neutral: str = ""
) -> ListOf[Any]:
    """`neutral` is the label where there is no verdict, if that differs."""
    labels = label, neutral or label

    def cell(i: int) -> Control[Any]:
        full = worded(*(f"{LETTERS[i]}: {each}" for each in labels))
        control = make(f"{LETTERS[i].lower()}_{key}", full, i)
        return replace(control, short=worded(*map(capital, labels)))

    return list_of(ARMS, cell)


def _visitors(anchor: float) -> list[float]:
    return spacing.counts(100)(anchor)[1:]


def _mean(key: str, label: Label, i: int) -> Number[float]:
    def stops(s: Settings) -> list[float]:
        return spacing.around(s[MEANS[i]], 6 * (s[SDS[i]] or 1) / max(s[VALUES[i]], 1) ** 0.5)

    return amount(key, label, 50, low=-HUGE, placed=stops)


NAMES: ListOf[str] = _for_each_arm(
    "name", "name", lambda k, t, i: Text(k, t, LETTERS[i], LONGEST_NAME)
)
TRIALS: ListOf[int] = _for_each_arm(
    "trials", "visitors", lambda k, t, _: count(k, t, 500, _visitors), "trials"
)
SUCCESSES: ListOf[int] = _for_each_arm(
    "successes",
    "conversions",
    lambda k, t, i: count(k, t, 48, spacing.counts(), of=TRIALS[i]),
    "events",
)
EVENTS: ListOf[int] = _for_each_arm(
    "events", "events", lambda k, t, _: count(k, t, 40, spacing.counts())
)
EXPOSURES: ListOf[float] = _for_each_arm(
    "exposure", "exposure", lambda k, t, _: amount(k, t, 100, spacing.ratios(10, 1000), low=0)
)
MEANS: ListOf[float] = _for_each_arm("mean", "mean", _mean)
VALUES: ListOf[int] = _for_each_arm("count", "values", lambda k, t, _: count(k, t, 200, _visitors))
SDS: ListOf[float] = _for_each_arm(
    "sd", "spread (sd)", lambda k, t, _: amount(k, t, 30, spacing.ratios(3, 300), low=0)
)
# An arm's result, its size, and for a mean its sd.
FIGURES: Mapping[Kind, list[ListOf[Any]]] = {
    "rate": [SUCCESSES, TRIALS],
    "count": [EVENTS, EXPOSURES],
    "measurement": [MEANS, VALUES, SDS],
}

# What the rows showed beyond those figures.
VARIATIONS: ListOf[float] = _for_each_arm(
    "spread", "extra variance between rows", lambda k, t, _: amount(k, t, 1, high=1e30)
)
ADJUSTMENTS: ListOf[float] = _for_each_arm(
    "adjustment", "added for a fair comparison", lambda k, t, _: amount(k, t, 0, low=-HUGE)
)
WITHIN = Text("within", "What the arms are compared within", "", 30)
UNEVEN = Switch("uneven", "The split changed", False)


PLAN_RATE = share("plan_rate", "Conversion rate now", 0.03, high=0.999)
PLAN_EVENTS = amount("plan_events", "Events a unit of exposure now", 0.4)
PLAN_MEAN = amount("plan_mean", "Mean now", 50)
PLAN_SD = amount("plan_sd", "Spread of one value (sd)", 30)
# What a new test would start from.
PLANNED_FROM: Mapping[Kind, list[Number[float]]] = {
    "rate": [PLAN_RATE],
    "count": [PLAN_EVENTS],
    "measurement": [PLAN_MEAN, PLAN_SD],
}


def by_metric(pick: Callable[[Kind], list[Any]]) -> list[Member]:
    return [only(is_(METRIC, key), *pick(kind)) for key, kind in KINDS.items()]


ARM_ROWS = rows(ARMS, NAMES, *by_metric(FIGURES.__getitem__))
TABLE: list[Member] = [ARMS, *ARM_ROWS]
ALLOWANCES = [
    only(lambda s: set(s[VARIATIONS]) != {1}, VARIATIONS),
    only(lambda s: any(s[ADJUSTMENTS]), ADJUSTMENTS),
]


def kind(s: Settings) -> Kind:
    return KINDS[s[METRIC]]


def names(s: Settings, up_to: int = 0) -> list[str]:
    """Those of the arms in use, and of any further ones up to that position."""
    given = [s[NAMES[i]] or LETTERS[i] for i in range(max(s[ARMS], up_to + 1))]
    return [
        f"{name} ({letter})" if given.count(name) > 1 else name
        for name, letter in zip(given, LETTERS, strict=False)
    ]


def rule(s: Settings) -> Rule:
    return Rule(s[SMALLEST_LIFT], s[TOLERATED_LOSS], s[LOWER])
