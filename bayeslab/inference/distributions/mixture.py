"""A belief with several humps: one of a few beliefs is right, and we do not know which."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.errors import InputError
from bayeslab.inference.distributions.any_shape import AnyShape
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.distributions.weighted import Weighted
from bayeslab.inference.numerics import regions
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.inversion import from_guesses
from bayeslab.inference.numerics.memory import remembered
from bayeslab.inference.numerics.validation import store, tail_of
from bayeslab.inference.numerics.weights import TIE, normalise

_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


class Mixture(Weighted[Distribution], AnyShape):
    """Beliefs about the same number, with a weight each. They may be of any families.

    >>> from bayeslab import Beta
    >>> Mixture([Beta(1, 1), Beta(3, 1)], [1, 2]).update(successes=1, trials=1).notation()
    '0.25 × Beta(2, 1) + 0.75 × Beta(4, 1)'
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(isinstance(part, Distribution) for part in self.parts):
            raise InputError("Each part of a mixture must be a belief about one number.")

    def reweighed(
        self, changed: Sequence[tuple[Distribution, float] | None]
    ) -> "tuple[Mixture, float] | None":
        """With new parts, whose weights are each multiplied by exp(log), and the log total.

        A part that is `None` has been ruled out. It keeps its place, with no weight.
        """
        logs = floats(self.log_weights) + [each[1] if each else -math.inf for each in changed]
        if logs.max() == -math.inf:
            return None
        weights, total = normalise(logs)
        parts = [new[0] if new else old for old, new in zip(self.parts, changed, strict=True)]
        mixture = Mixture(parts, weights.tolist())
        store(mixture, log_weights=tuple((logs - total).tolist()))
        return mixture, total

    def cut(self, low: float, high: float) -> tuple[Distribution, float] | None:
        kept = [part.cut(low, high) for part in self.parts]
        if all(new and new[0] is old for old, new in zip(self.parts, kept, strict=True)):
            return self, 0.0
        if not (found := self.reweighed(kept)):
            return None
        # A part that lies outside must not meet data that have no meaning there.
        inside, (whole, total) = [i for i, each in enumerate(kept) if each], found
        mixture = Mixture([whole.parts[i] for i in inside], [whole.weights[i] for i in inside])
        store(mixture, log_weights=tuple(whole.log_weights[i] for i in inside))
        return mixture, total

    def update(self, **data: float) -> "Mixture":
        """Each part updates alone, and gains weight by how well it predicted the data."""
        return cast(Mixture, super().update(**data))

    def scaled(self, factor: float) -> Self:
        """The same weights, with each part held `factor` times as firmly."""
        parts = [part.scaled(factor) for part in self.parts]  # type: ignore[attr-defined]
        return type(self)(parts, self.weights)

    def notation(self, spell: Spelling = plainly) -> str:
        terms = [(spell(w, math.inf), part.notation(spell)) for w, part in self._live]
        return " + ".join(f"{w} × ({t})" if " × " in t else f"{w} × {t}" for w, t in terms)

    @cached_property
    def support(self) -> tuple[float, float]:
        parts = zip(self.log_weights, self.parts, strict=True)
        lows, highs = zip(*(part.support for log, part in parts if log > -math.inf), strict=True)
        return min(lows), max(highs)

    @cached_property
    def atoms(self) -> tuple[Floats, Floats]:
        found = [(part.atoms[0], weight * part.atoms[1]) for weight, part in self._live]
        values, chances = np.concatenate(found, axis=1)
        values, places = np.unique(values[chances > 0], return_inverse=True)
        return values, floats(np.bincount(places, chances[chances > 0]))

    @cached_property
    def smooth_parts(self) -> list[tuple[float, Distribution]]:
        parts = [(w * share, each) for w, part in self._live for share, each in part.smooth_parts]
        return [(weight, part) for weight, part in parts if weight > 0]

    @property
    def is_numerical(self) -> bool:
        return any(part.is_numerical for _, part in self._live)

    @property
    def has_mean(self) -> bool:
        return all(part.has_mean for _, part in self._live)

    @property
    def mean_reciprocal(self) -> float:
        return sum(weight * part.mean_reciprocal for weight, part in self._live)

    @cached_property
    def mode(self) -> float | None:
        """The likeliest atom, if it is likelier than all that has a density."""
        values, chances = self.atoms
        if chances.max(initial=0) >= sum(weight for weight, _ in self.smooth_parts):
            return float(values[chances.argmax()])
        if self._summit is None and values.size:
            return float(values[chances.argmax()])
        return self._summit

    @cached_property
    def _summit(self) -> float | None:
        """Where the density is highest."""
        x, density = self._outline
        poles = x[density == math.inf]
        if poles.size > 1 or density.min() >= density.max() * (1 - 1e-10):
            return None
        return float(poles[0]) if poles.size else regions.summit(self.pdf, x, density)

    @cached_property
    def peak(self) -> float:
        x, density = self._outline
        if density.max() < math.inf:
            return float(density.max())
        humps = self.pdf([part.mode for _, part in self.smooth_parts if part.mode is not None])
        margin = 0.02 * (x[-1] - x[0])
        alone = max(weight * part.peak for weight, part in self.smooth_parts)
        heights = np.append(humps, self.pdf([x[0] + margin, x[-1] - margin]))
        return float(heights[heights < math.inf].max(initial=alone))

    @remembered
    def densest(self, level: float = 0.95) -> regions.Pieces | None:
        """An atom is denser than any stretch, so it is a piece unless its chance is negligible."""
        values, chances = self.atoms
        if not values.size:
            return super().densest(level)
        if chances.sum() >= level * (1 - TIE):
            chosen = regions.heaviest(chances, level)
            if not self.smooth_parts:
                return regions.runs(values, chosen)
            return [(x, x) for x in values[chosen].tolist()]
        counted, rest = chances > tail_of(level) / 500 / chances.size, without_atoms(self)
        if not (pieces := rest and rest[1].densest((level - chances[counted].sum()) / rest[0])):
            return None
        apart = [x for x in values[counted].tolist() if not any(a <= x <= b for a, b in pieces)]
        return sorted(pieces + [(x, x) for x in apart])

    def curve(self) -> tuple[Floats, Floats]:
        x, density = self._outline
        return x[density < math.inf], density[density < math.inf]

    def _curve_points(self) -> Floats:
        return self._outline[0]

    @cached_property
    def _outline(self) -> tuple[Floats, Floats]:
        if not (parts := self.smooth_parts):
            return self.atoms[0][[0, -1]], np.zeros(2)
        points = [part._curve_points() for _, part in parts]
        if len(parts) > 1:
            # A part that the data have written off must not stretch the curve.
            heights = [weight * part.peak for weight, part in parts]
            shown = zip(points, parts, heights, strict=True)
            points = [x for x, (w, _), height in shown if w > 1e-6 or height > 1e-6 * max(heights)]
        # The density drops where a part ends, so a point goes just outside it.
        ends = floats([part.support for _, part in parts])
        outside = np.nextafter(ends, [-np.inf, np.inf])
        x = np.concatenate(points)
        x = np.union1d(x, outside[(outside > x.min()) & (outside < x.max())])
        return x, self.pdf(x)

    def _logpdf(self, x: Floats) -> Floats:
        logs = [math.log(weight) + part.logpdf(x) for weight, part in self.smooth_parts]
        return floats(np.logaddexp.reduce(logs)) if logs else np.full(x.shape, -math.inf)

    def _clip(self, x: ArrayLike) -> Floats:
        return floats(x)

    def _tail(self, x: Floats, *, upper: bool) -> Floats:
        total = sum(weight * part._tail(part._clip(x), upper=upper) for weight, part in self._live)
        return floats(np.minimum(total, 1.0))

    @remembered
    def interval(self, level: float = 0.95) -> tuple[float, float]:
        return self._both_ends_at_once(level)

    def prob_below(self, x: float) -> float:
        return min(sum(weight * part.prob_below(x) for weight, part in self._live), 1.0)

    def prob_at_least(self, x: float) -> float:
        return min(sum(weight * part.prob_at_least(x) for weight, part in self._live), 1.0)

    @cached_property
    def _steps(self) -> tuple[Floats, Floats]:
        """Values across the belief, and the chance up to each: just before an atom, and at it."""
        values, chances = self.atoms
        x, density = self.curve()
        if values.size:
            x, known = np.union1d(x, values), x
            density = np.interp(x, known, density, 0, 0)
        # Only a guide to where Newton's method should start, so straight lines will do.
        areas = np.append(0, np.cumsum(np.diff(x) * (density[1:] + density[:-1])))
        areas *= (1 - chances.sum()) / max(areas[-1], 1e-300)
        before, upto = (np.append(0, chances.cumsum())[values.searchsorted(x, s)] for s in _SIDES)
        return x.repeat(2), np.stack([areas + before, areas + upto], axis=1).ravel()

    @remembered
    def _at_atoms(self, upper: bool) -> Floats:
        return self._tail(self.atoms[0], upper=upper)

    def _tail_quantile(self, tails: Floats, *, upper: bool) -> Floats:
        x, passed = self._steps
        found = floats(np.interp(1 - tails if upper else tails, passed, x))
        smooth = np.ones(tails.shape, dtype=bool)
        values, chances = self.atoms
        if values.size:
            # The first atom at which the chance is reached holds it, unless it was reached before.
            sign = -1 if upper else 1
            reached = sign * self._at_atoms(upper)
            at = np.minimum(reached.searchsorted(sign * tails - TIE * tails), values.size - 1)
            over = reached[at] - sign * tails
            smooth = (over < -TIE * tails) | (over > chances[at]) if self.smooth_parts else ~smooth
            found[~smooth] = values[at[~smooth]]
        if smooth.any():
            found[smooth] = from_guesses(
                lambda x: self._tail(x, upper=upper),
                self.pdf,
                tails[smooth],
                found[smooth],
                self.support,
                upper=upper,
            )
        return found


def without_atoms(belief: Distribution, least: float = 0.0) -> tuple[float, Distribution] | None:
    """The chance of the part that has a density, and that part; `None` if it is at most `least`."""
    parts = belief.smooth_parts
    if (chance := sum(weight for weight, _ in parts)) <= least:
        return None
    if len(parts) == 1:
        return parts[0]
    return chance, Mixture([part for _, part in parts], [weight for weight, _ in parts])
