"""The Dirichlet distribution: belief about the shares of several categories."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.distributions.notation import Spelling, plainly
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.validation import counted, positive, store


@dataclass(frozen=True)
class Dirichlet:
    """Belief about shares that sum to 1.

    >>> Dirichlet((1, 1, 1)).update(counts=(4, 2, 1)).means
    (0.5, 0.3, 0.2)
    """

    alphas: tuple[float, ...]

    def __post_init__(self) -> None:
        if len(self.alphas) < 2:
            raise InputError(f"Shares need at least 2 categories, not {len(self.alphas)}.")
        store(self, alphas=tuple(positive("weight of a category", a) for a in self.alphas))

    def update(self, *, counts: Sequence[float] | Floats, weight: float = 1) -> Self:
        """After these counts, each observation of which counts as `weight` of one."""
        weight = positive("weight", weight)
        pairs = zip(self.alphas, self._checked(counts), strict=True)
        return type(self)(tuple(a + weight * n for a, n in pairs))

    def log_evidence(self, *, counts: Sequence[float] | Floats, weight: float = 1) -> float:
        """The log chance of exactly these counts: each category's, among those that are left."""
        seen = self._checked(counts)
        return math.fsum(
            Beta(alpha, math.fsum(self.alphas[i + 1 :])).log_evidence(
                successes=seen[i], trials=sum(seen[i:]), weight=weight
            )
            for i, alpha in enumerate(self.alphas[:-1])
        )

    def predictive(self, trials: float) -> tuple[Counts, ...]:
        """The count to expect of each category in `trials` further observations."""
        return tuple(self.marginal(i).predictive(trials) for i in range(len(self.alphas)))

    def _checked(self, counts: Sequence[float] | Floats) -> list[float]:
        if len(counts) != len(self.alphas):
            raise InputError(
                f"Give one count for each of the {len(self.alphas)} categories, not {len(counts)}."
            )
        return [counted("count of a category", n) for n in counts]

    def scaled(self, factor: float) -> Self:
        """The same means, held `factor` times as firmly."""
        factor = positive("factor", factor)
        return type(self)(tuple(a * factor for a in self.alphas))

    def notation(self, spell: Spelling = plainly) -> str:
        return f"Dirichlet({', '.join(spell(alpha, math.inf) for alpha in self.alphas)})"

    @property
    def means(self) -> tuple[float, ...]:
        total = math.fsum(self.alphas)
        return tuple(a / total for a in self.alphas)

    def marginal(self, i: int) -> Beta:
        """The belief about the share of category `i` alone."""
        others = list(self.alphas)
        own = others.pop(i)
        return Beta(own, math.fsum(others))

    def prob_leads(self, i: int, j: int) -> float:
        """The chance that share `i` exceeds share `j`: its part of the two is a Beta."""
        return 0.0 if i == j else Beta(self.alphas[i], self.alphas[j]).prob_above(0.5)

    def contours(self, masses: Sequence[float]) -> list[Floats]:
        """For three categories, closed curves (rows of shares) that hold these parts of the belief.

        They are level curves of the density of the log ratios, which always has a single peak.
        """
        alphas, means = floats(self.alphas), floats(self.means)
        # Rays from the peak, in units that make it round.
        curvature = alphas.sum() * (np.diag(means) - np.outer(means, means))
        others = np.argsort(alphas)[:2]
        angles = np.linspace(0, 2 * np.pi, 73)
        rays = np.zeros((len(angles), 3))
        root = np.linalg.cholesky(curvature[np.ix_(others, others)])
        rays[:, others] = np.linalg.solve(root.T, np.stack([np.cos(angles), np.sin(angles)])).T

        def log_shares(radii: Floats) -> Floats:
            return floats(special.log_softmax(np.log(means) + radii[..., None] * rays, axis=-1))

        radii = np.geomspace(0.02, 20 / min(1, alphas.min()) ** 0.5, 60)
        drops = (np.log(means) - log_shares(radii[:, None])) @ alphas
        rings = np.exp(-drops) * radii[:, None] ** 2
        held = np.cumsum(rings, axis=0) - rings / 2
        levels = np.linspace(0, 12, 49)
        inside = sum(np.interp(levels, d, h) for d, h in zip(drops.T[1:], held.T[1:], strict=True))
        chosen = np.interp(masses, inside / rings[:, 1:].sum(), levels)
        reach = np.array([np.interp(chosen, drop, radii) for drop in drops.T])
        return [np.exp(log_shares(each)) for each in reach.T]
