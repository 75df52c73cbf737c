"""What a practice problem is, and the pieces that one is written with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from bayeslab.core.formats import number
from bayeslab.core.formulas import formula
from bayeslab.topics.practice.marking import Part, Pick

T = TypeVar("T")


@dataclass(frozen=True)
class Problem:
    text: str
    parts: Sequence[Part | Pick]
    hint: str
    solution: Sequence[str]
    # The page that shows this problem, and the parameters of a link to it.
    address: str
    query: Mapping[str, str]


class Numbers:
    """Seed 0 gives each problem's classic numbers, the first of every list of options."""

    def __init__(self, seed: int) -> None:
        # RandomState's stream is frozen, so a link gives the same problem in every release.
        self._random = np.random.RandomState(seed) if seed else None

    def pick(self, classic: T, *others: T) -> T:
        return (
            (classic, *others)[self._random.randint(len(others) + 1)] if self._random else classic
        )

    def whole(self, classic: int, low: int, high: int) -> int:
        return int(self._random.randint(low, high + 1)) if self._random else classic


def short(x: float) -> str:
    return number(x, digits=3)


def divided(top: float | str, bottom: float | str, answer: Part) -> str:
    return formula(r"\frac{#1}{#2} = #3", top, bottom, answer.written)


def link_query(**values: float | str) -> dict[str, str]:
    """A link in format 1, which every release reads."""
    return {"v": "1"} | {k: v if isinstance(v, str) else f"{v:.9g}" for k, v in values.items()}
