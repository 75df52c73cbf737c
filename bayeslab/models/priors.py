"""Pieces that the priors of several families are stated with."""

from collections.abc import Callable

from bayeslab.core import spacing
from bayeslab.core.controls import Number, Switch, amount, share
from bayeslab.core.prior_form import SURE, Statement
from bayeslab.core.settings import Label, Settings
from bayeslab.errors import InputError
from bayeslab.inference.observations import Belief

HUGE = 1e12
# A chance, and the value that has that chance below it.
Quantile = tuple[float, float]


def by_range(
    box: Callable[[str, str], Number[float]],
    build: Callable[[float, float, Settings], Belief],
    what: str = "it",
) -> Statement:
    boxes = box("low", f"I am {SURE:.0%} sure that {what} is between"), box("high", "and")

    def in_order(low: float, high: float, s: Settings) -> Belief:
        if low >= high:
            start, end = map(boxes[0].spelled(s).show, (low, high))
            raise InputError(f"The low end, {start}, must be below the high end, {end}.")
        return build(low, high, s)

    return Statement("A range", boxes, lambda prior, _: prior.marginal.interval(SURE), in_order)


def by_mean_and_sd(
    box: Callable[[str, str], Number[float]], build: Callable[[float, float, Settings], Belief]
) -> Statement:
    def read(prior: Belief, _: Settings) -> tuple[float, float]:
        return prior.marginal.mean, min(prior.marginal.sd, HUGE)

    return Statement(
        "A mean and sd", (box("mean", "Mean"), box("sd", "Standard deviation")), read, build
    )


def by_quantiles(
    box: Callable[[str, str], Number[float]],
    build: Callable[[Quantile, Quantile, Settings], Belief],
) -> Statement:
    first, second = share("p1", "There is a chance of", 0.5), share("p2", "And a chance of", 0.9)

    def read(prior: Belief, _: Settings) -> tuple[float, ...]:
        low, high = prior.marginal.quantile([first.default, second.default])
        return first.default, low, second.default, high

    def in_order(p1: float, x1: float, p2: float, x2: float, s: Settings) -> Belief:
        if (p2 - p1) * (x2 - x1) <= 0:
            raise InputError("The higher value must have the greater chance below it. Change one.")
        lower, upper = sorted([(p1, x1), (p2, x2)])
        return build(lower, upper, s)

    boxes = first, box("x1", "that it is below"), second, box("x2", "that it is below this")
    return Statement("Two quantiles", boxes, read, in_order)


def guess_of(key: str, label: str, default: float, top: float = 1.0) -> Number[float]:
    return share(key, label, default, spacing.shares(top))


def worth_of(key: str, label: Label, default: float) -> Number[float]:
    return amount(key, label, default, spacing.ratios(1, 1000), low=1e-6, high=1e9)


def vague_switch(key: str) -> Switch:
    return Switch(key, "Vague prior", False, help="Let the data alone decide.")
