"""A plausible range, which can be in several pieces."""

from collections.abc import Sequence
from typing import Self

from bayeslab.core.formats import Unit

Piece = tuple[float, float]
_MOST_NAMED = 3


class Span(tuple[float, float]):
    """As a pair, it is the two outer ends."""

    pieces: Sequence[Piece]

    def __new__(cls, pieces: Sequence[Piece]) -> Self:
        span = super().__new__(cls, (pieces[0][0], pieces[-1][1]))
        span.pieces = pieces
        return span

    def words(self, unit: Unit, joint: str = "{} to {}") -> str:
        """ "10% to 20%, or 60% to 70%". `joint` words a piece."""

        def piece(low: float, high: float) -> str:
            if low == high:
                return f"exactly {unit.given(low)}"
            return joint.format(*unit.span(low, high).split(" to "))

        if len(self.pieces) > _MOST_NAMED:
            return f"{piece(*self)}, in {len(self.pieces):,} pieces"
        return ", or ".join(piece(*each) for each in self.pieces)


def pieces_of(span: Piece) -> Sequence[Piece]:
    return span.pieces if isinstance(span, Span) else [span]
