"""Pieces that the priors of several families are stated with."""

from collections.abc import Callable

from bayeslab.core import spacing
from bayeslab.core.controls import Number, Switch, amount, share
from bayeslab.core.prior_form import SURE, Statement
from bayeslab.core.settings import Label, Settings
from bayeslab.errors import InputError
from bayeslab.inference.observations import Belief

HUGE = 1e12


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


def guess_of(key: str, label: str, default: float, top: float = 1.0) -> Number[float]:
    return share(key, label, default, spacing.shares(top))


def worth_of(key: str, label: Label, default: float) -> Number[float]:
    return amount(key, label, default, spacing.ratios(1, 1000), low=1e-6, high=1e9)


def vague_switch(key: str) -> Switch:
    return Switch(key, "Vague prior", False, help="Let the data alone decide.")
