"""A process whose mean moves, so that its readings tell less than their number suggests.

The mean of each subgroup is a level plus noise, and the levels follow an AR(1) series. That covers
subgroups which merely differ, a slow wander and a steady trend; single readings are subgroups of
one. The levels' share of the variance and their memory are integrated out on a grid.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from bayeslab.inference.numerics.arrays import Floats, Indices, floats

_MOST_BANDS = 60
_SHARES, _MEMORIES, _MOST_ZOOMS = 81, 9, 3


@dataclass(frozen=True, eq=False)
class Subgroups:
    """Oldest first."""

    means: Floats
    sizes: Floats
    # The sum of squares within them.
    squares: float

    @classmethod
    def of(cls, values: Floats, sizes: Floats, sds: Floats | None, places: Indices) -> "Subgroups":
        """From rows, each a reading or a mean of several, and the subgroup that each is in."""
        totals = floats(np.bincount(places, sizes))
        means = floats(np.bincount(places, values * sizes) / totals)
        squares = (values - means[places]) ** 2 @ sizes + (
            0 if sds is None else sds**2 @ (sizes - 1)
        )
        return cls(means, totals, float(squares))

    @property
    def count(self) -> float:
        return float(self.sizes.sum())

    @property
    def sd(self) -> float:
        """Of all the readings."""
        between = (self.means - self.means @ self.sizes / self.count) ** 2 @ self.sizes
        return math.sqrt((between + self.squares) / (self.count - 1))

    @property
    def are_real(self) -> bool:
        """Whether they hold enough readings each to show the spread within them."""
        return self.count >= 1.5 * len(self.sizes)

    @property
    def short_term_sd(self) -> float:
        """Pooled within subgroups, or for single readings from their mean moving range."""
        if self.are_real:
            return math.sqrt(self.squares / (self.count - len(self.sizes)))
        return float(np.abs(np.diff(self.means)).mean()) * math.sqrt(math.pi) / 2


class Worth(NamedTuple):
    """What readings are worth, against as many independent ones."""

    # What the number of readings is divided by for the mean, and the degrees of freedom for the sd.
    for_mean: float = 1.0
    for_sd: float = 1.0
    # The long-run sd over the sample's. A short stretch of a wander shows only a part of it.
    widening: float = 1.0


def odds_needed(count: float) -> float:
    """The Bayes factor under which readings are left to the textbook's model.

    Clean readings give smaller factors as they grow in number, so this falls too, and some 7% of
    them pass it.
    """
    return 7 / math.sqrt(count)


def drift(groups: Subgroups) -> Worth:
    """Exactly `Worth()`, unless the readings favour a moving mean over a still one."""
    count, length = groups.count, len(groups.sizes)
    if length < 2 or count < 6 or not groups.sd:
        return Worth()
    spans = np.geomspace(1, max(length / 2, 1), _MEMORIES - 1)
    memory = np.append(0, np.exp(-1 / spans))
    # The prior is flat in the share. Half of it is on no memory, unless there are no subgroups.
    memories = np.append((_MEMORIES - 1) * (count > length), np.ones(_MEMORIES - 1))
    still = _likelihood(groups, np.zeros((1, 1)), memory)[0][0, 0]
    logits = np.linspace(-7, 9, _SHARES)
    for zoom in range(_MOST_ZOOMS):
        # A row for each share, and a column for each memory.
        share = special.expit(logits)[:, None]
        prior = share * (1 - share) * memories
        logs, squares = _likelihood(groups, share, memory)
        evidence = special.logsumexp(logs, b=prior / prior.sum())
        if not zoom and evidence - still <= math.log(odds_needed(count)):
            return Worth()
        weights = np.exp(np.minimum(logs - evidence, 700)) * prior / prior.sum()
        # Many rows fix the share more finely than the grid does.
        held = np.flatnonzero(weights.sum(axis=1) > 1e-6)
        if len(held) > 8:
            break
        step = logits[1] - logits[0]
        logits = np.linspace(logits[held[0]] - step, logits[held[-1]] + step, _SHARES)

    # Given both, the variance is an inverse chi-squared. Their mixture is matched in its log.
    half = (count - 1) / 2
    centres = np.log(squares / 2) - special.digamma(half)
    centre = float((weights * centres).sum())
    doubt = float((weights * (centres - centre) ** 2).sum() + special.polygamma(1, half))
    halves = np.geomspace(half, 0.5, 200)
    left = float(
        np.exp(np.interp(np.log(doubt), np.log(special.polygamma(1, halves)), np.log(halves)))
    )
    variance = math.exp(centre + special.digamma(left)) / left

    # The variance of the mean of all readings, over that of one.
    beyond = memory * (length * (1 - memory) - 1 + memory**length) / (length * (1 - memory)) ** 2
    of_mean = (1 - share) / count + share * (groups.sizes @ groups.sizes / count**2 + 2 * beyond)
    relative = float((weights * of_mean * np.exp(centres - centre)).sum())
    return Worth(
        min(max(count * relative, 1), count), max(half / left, 1), max(math.sqrt(variance), 1)
    )


def _likelihood(groups: Subgroups, share: Floats, memory: Floats) -> tuple[Floats, Floats]:
    """The log likelihood with mean and sd integrated out, and the sum of squares over its variance.

    The cosine transform of the means makes them all but independent (Whittle's approximation).
    Neighbouring high frequencies are pooled, so the grid costs the same for any number of rows.
    """
    from scipy.fft import dct  # Only rows need it.

    length, within = len(groups.sizes), groups.count - len(groups.sizes)
    power = dct((groups.means - groups.means[0]) / groups.sd, norm="ortho")[1:] ** 2
    starts = np.unique(np.geomspace(1, length, _MOST_BANDS).astype(int) - 1)
    starts = starts[starts < length - 1]
    widths = np.diff(starts, append=length - 1)
    cosines = np.cos(np.pi * (starts + (widths + 1) / 2) / length)
    spectra = (1 - memory[:, None] ** 2) / (1 + memory[:, None] * (memory[:, None] - 2 * cosines))
    variances = share[..., None] * spectra + (1 - share[..., None]) * np.mean(1 / groups.sizes)
    squares = (1 / variances) @ np.add.reduceat(power, starts)
    squares += groups.squares / groups.sd**2 / (1 - share)
    logs = np.log(variances) @ widths + within * np.log1p(-share)
    return -(logs + (groups.count - 1) * np.log(squares)) / 2, squares
