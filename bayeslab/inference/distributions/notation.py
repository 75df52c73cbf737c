"""How a belief is named in a textbook, such as Beta(37, 73)."""

from collections.abc import Callable

Spelling = Callable[[float, float], str]
"""Writes a parameter. The second argument is the scale that its digits must resolve, or inf."""


def plainly(value: float, _scale: float) -> str:
    return f"{value:.6g}"
