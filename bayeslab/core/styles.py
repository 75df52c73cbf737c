"""One colour and one line style for each idea, on every page."""

from dataclasses import dataclass, replace
from typing import Literal

# Each colour has a contrast of at least 4.5 on white, and its partner on the dark theme.
ON_DARK = {
    (BLUE := "#0b63b6"): "#6cb4ff",
    (ORANGE := "#b45309"): "#fbb040",
    (GREEN := "#0a7a5c"): "#3fd0a4",
    (RED := "#c0262d"): "#ff8585",
    (GREY := "#5b6472"): "#a7b0be",
    (PURPLE := "#7c3aed"): "#c4a5ff",
    (PINK := "#be2f7c"): "#f78fc6",
    (TEAL := "#0e7490"): "#5fd4ee",
    (OLIVE := "#6b6b00"): "#d6d65a",
    (BROWN := "#7a4a2b"): "#d9a884",
}


@dataclass(frozen=True)
class Style:
    colour: str
    dash: str = "solid"
    symbol: str = "circle"
    # Only what is "given" stays when the result is hidden. A pin keeps what is a "result".
    role: Literal["given", "result", "other"] = "other"


PRIOR = Style(ORANGE, "dash", "square", "given")
LIKELIHOOD = Style(GREEN, "dot", "diamond")
# The likelihood, or what a frequentist makes of it, where that is the answer.
FREQUENTIST = replace(LIKELIHOOD, role="result")
POSTERIOR = Style(BLUE, role="result")
DATA = Style(GREY, role="given")
# Grey like the data, but worked out from them.
DERIVED = Style(GREY)
# A line at a value that the user has set.
GUIDE = Style(GREY, "dash", role="given")
LIMIT = Style(RED, "dash", role="given")
ALERT = Style(RED, symbol="x")
GUESS = Style(PINK, "dot", "diamond")
# What a guess is measured against.
ANSWER = Style(BLUE)
PINNED = Style(GREY, "longdash")

# A colour that is near an earlier one, as teal is to blue, comes last.
_SERIES = (PURPLE, BLUE, PINK, OLIVE, GREY, ORANGE, GREEN, RED, BROWN, TEAL)
_DASHES = ("dashdot", "solid", "dash", "dot", "longdash")


def series(i: int) -> Style:
    """For curves that are all of one kind, such as the arms of a test."""
    return Style(_SERIES[i % len(_SERIES)], _DASHES[i % len(_DASHES)], role="result")
