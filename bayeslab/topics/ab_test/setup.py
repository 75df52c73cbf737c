"""The controls of an A/B test, and the arms, prior and rule that they describe."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any, get_args

from bayeslab import Gamma, NormalInverseGamma
from bayeslab.core import spacing
from bayeslab.core.controls import (
    Changes,
    Choice,
    Group,
    Member,
    Number,
    Settings,
    Switch,
    Text,
    amount,
    count,
    is_,
    only,
    share,
)
from bayeslab.core.formats import Unit, exact
from bayeslab.errors import InputError, quoted
from bayeslab.inference.arms.verdict import Arm, Metric, Rule, Verdict, decide
from bayeslab.models.events import COUNTS, EventsModel, vague_rate
from bayeslab.models.mean import UnknownNoise, doubter
from bayeslab.models.model import Model
from bayeslab.models.priors import COUNT_PRIOR, GUESS, HUGE, beta_form
from bayeslab.models.rate import RateModel, checked_counts
from bayeslab.models.stories import Story

MOST_ARMS = 10
METRIC = Choice(
    "metric",
    "What is compared?",
    "rate",
    {
        "rate": "A conversion rate",
        "count": "Events per exposure",
        "mean": "A mean, such as order value",
    },
)
ARMS = count("arms", "Arms", 2, low=2, high=MOST_ARMS)
LOWER = Switch("lower", "Lower is better", False)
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
TRAFFIC = count("traffic", "Visitors a month (for money)", 0, high=10**12)
VALUE = amount("value", "Value of one conversion or event", 0, low=0)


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
    "Planned traffic split",
    "",
    80,
    planned_shares,
    help="For example even, 50/50 or 80/10/10.",
)


@dataclass(frozen=True)
class ArmControls:
    letter: str
    name: Text
    successes: Number[int]
    trials: Number[int]
    events: Number[int]
    exposure: Number[float]
    mean: Number[float]
    sd: Number[float]
    count: Number[int]
    spread: Number[float]

    def figures(self, metric: Metric) -> list[Number[Any]]:
        """The controls for an arm's total, size and (for a mean) sd."""
        if metric == "mean":
            return [self.mean, self.count, self.sd]
        return [self.successes, self.trials] if metric == "rate" else [self.events, self.exposure]


def _visitors(anchor: float) -> list[float]:
    return spacing.counts(100)(anchor)[1:]


def _arm(letter: str) -> ArmControls:
    key = letter.lower()
    trials = count(f"{key}_trials", f"{letter}: visitors", 500, _visitors)
    sd = amount(f"{key}_sd", f"{letter}: spread (sd)", 30, spacing.ratios(3, 300), low=0)
    size = count(f"{key}_count", f"{letter}: values", 200, _visitors)
    mean: Number[float] = amount(
        f"{key}_mean",
        f"{letter}: mean",
        50,
        low=-HUGE,
        placed=lambda s: spacing.around(s[mean], 6 * (s[sd] or 1) / max(s[size], 1) ** 0.5),
    )
    return ArmControls(
        letter,
        Text(f"{key}_name", f"{letter}: name", letter, 40),
        count(f"{key}_successes", f"{letter}: conversions", 48, spacing.counts(), of=trials),
        trials,
        count(f"{key}_events", f"{letter}: events", 40, spacing.counts()),
        amount(f"{key}_exposure", f"{letter}: exposure", 100, spacing.ratios(10, 1000), low=0),
        mean,
        sd,
        size,
        amount(f"{key}_spread", f"{letter}: extra variance from daily swings", 1, low=1),
    )


ALL_ARMS = [_arm(letter) for letter in ascii_uppercase[:MOST_ARMS]]
A, B = ALL_ARMS[:2]
METRICS: dict[str, Metric] = {name: name for name in get_args(Metric)}


def _each_arm(members: Callable[[ArmControls], list[Member]], row: bool = False) -> list[Member]:
    def group(i: int) -> Group:
        return Group(members(ALL_ARMS[i]), lambda s: i < s[ARMS], row)

    return [group(i) for i in range(MOST_ARMS)]


def _by_metric(pick: Callable[[Metric], list[Any]]) -> list[Member]:
    return [only(is_(METRIC, key), *pick(metric)) for key, metric in METRICS.items()]


def _swinging(arm: ArmControls) -> list[Member]:
    return [only(lambda s: s[arm.spread] > 1, arm.spread)]


SLIDERS = _by_metric(lambda metric: [*A.figures(metric)[:2], *B.figures(metric)[:2]])
TABLE = [
    ARMS,
    *_each_arm(lambda arm: [arm.name, *_by_metric(arm.figures)], row=True),
    *_each_arm(_swinging),
]


def forget_findings(before: Settings, after: Settings) -> Changes:
    """What uploaded rows showed lapses when the metric or an arm's size is typed anew."""
    other = [
        arm
        for arm in ALL_ARMS
        if before[METRIC] != after[METRIC]
        or any(before[size] != after[size] for size in arm.figures(metric(after))[1:2])
    ]
    # The names of uploaded arms must not label another metric's example numbers.
    unnamed = ALL_ARMS if before[METRIC] != after[METRIC] and before.upload else []
    changes: Changes = {
        **{arm.spread: 1.0 for arm in other},
        **{arm.name: arm.letter for arm in unnamed},
    }
    return {REVERSED: False, **changes} if other else {}


def metric(s: Settings) -> Metric:
    return METRICS[s[METRIC]]


def names(s: Settings) -> list[str]:
    given = [s[arm.name] or arm.letter for arm in ALL_ARMS[: s[ARMS]]]
    return [
        f"{name} ({arm.letter})" if given.count(name) > 1 else name
        for name, arm in zip(given, ALL_ARMS, strict=False)
    ]


_WORDS = {
    "rate": Story("rate", "the conversion rate", "conversions", "visitors"),
    "count": Story("count", "the event rate", "events", "units of exposure"),
    "mean": Story("measurement", "the mean", "", "values"),
}


def words(s: Settings) -> Story:
    return _WORDS[s[METRIC]]


def arms(s: Settings) -> list[Arm]:
    made = []
    for arm, name in zip(ALL_ARMS, names(s), strict=False):
        total, size, *sd = (s[control] for control in arm.figures(metric(s)))
        if metric(s) == "rate":
            checked_counts(total, size, words(s), f"{name}: ")
        elif model(s).form.is_vague(s) and (size < 2 or not sd[0] if sd else not size):
            needs = "at least 2 values that differ" if sd else "some exposure"
            raise InputError(
                f"{name} has {exact(size)} {words(s).sizes}, and a vague prior needs {needs}."
            )
        if sd and size and 0 < sd[0] / size**0.5 < 1e-11 * abs(total):
            raise InputError(
                f"{name}'s spread of {exact(sd[0])} is lost beside a mean of {exact(total)}. "
                "Subtract the same round number from every value."
            )
        made.append(Arm(total, size, sd[0] if sd else 0, s[arm.spread]))
    return made


class _ControlArm(Model[Any]):
    """A model as the prior's views see it here: the control arm stands for the data."""

    def story(self, s: Settings) -> Story:
        return words(s)

    def observed(self, s: Settings) -> tuple[float, float]:
        total, size, *_ = (s[control] for control in A.figures(metric(s)))
        return size, total


class _Rates(_ControlArm, RateModel):
    pass


class _Counts(_ControlArm, EventsModel):
    def vague(self, s: Settings) -> Gamma:
        return vague_rate(min(s[arm.exposure] for arm in ALL_ARMS[: s[ARMS]]))


class _Means(_ControlArm, UnknownNoise):
    def mild(self, s: Settings) -> NormalInverseGamma:
        return doubter(s[A.mean], s[A.sd])


_MODELS: dict[str, Model[Any]] = {
    "rate": _Rates(beta_form(GUESS)),
    "count": _Counts(COUNT_PRIOR, COUNTS.data, A.events, A.exposure, COUNTS.bounds, COUNTS.future),
    "mean": _Means(),
}
PRIOR_SETTINGS = _by_metric(lambda key: [*_MODELS[key].form.switches, _MODELS[key].form.sliders])


def model(s: Settings) -> Model[Any]:
    return _MODELS[s[METRIC]]


def unit(s: Settings) -> Unit:
    return model(s).unit(s)


def rule(s: Settings) -> Rule:
    return Rule(s[SMALLEST_LIFT], s[TOLERATED_LOSS], s[LOWER])


def verdict(s: Settings, prior: Any = None) -> Verdict:
    return decide(arms(s), metric(s), prior or model(s).prior(s), rule(s))


def challenger(result: Verdict) -> int:
    """The arm that is likeliest to beat the control."""
    return max(
        range(1, len(result.posteriors)),
        key=lambda i: (i == result.leader, result.comparison.best[i]),
    )
