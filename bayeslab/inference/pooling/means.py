"""Means that come from one normal, with a prior flat in its centre and its sd.

Given the spread, the centre and any unknown noise integrate out on paper. One dimension is left.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.validation import amounts, positive, readings
from bayeslab.inference.numerics.weights import normalise
from bayeslab.inference.pooling import nodes
from bayeslab.inference.pooling.mixtures import GroupPosterior, Students
from bayeslab.inference.pooling.pooled import Pooled


def pool_means(estimates: ArrayLike, errors: ArrayLike) -> Pooled:
    """Estimates whose standard errors are known.

    >>> schools = pool_means([28, 8, -3, 7, -1, 1, 18, 12], [15, 10, 16, 11, 9, 11, 10, 18])
    >>> schools.means[:3].round(1)
    array([11.4,  7.9,  6.1])
    """
    estimates, errors = _columns(estimates, errors)
    positive("standard error", errors.min())
    return _PooledMeans(estimates, errors, math.inf, 0.0)


def pool_readings(counts: ArrayLike, means: ArrayLike, sds: ArrayLike) -> Pooled:
    """Readings with one unknown noise, whose prior is flat in its log. `sds` divide by n - 1."""
    counts, means, sds = _columns(counts, means, sds)
    positive("number of readings in a group", counts.min())
    freedom = np.maximum(counts - 1, 0)
    within = float(freedom @ amounts("sd", sds) ** 2)
    if not within:
        raise InputError(
            "No group has two readings that differ, so noise cannot be told from real differences."
            " Give several readings for each group, or each figure's standard error."
        )
    noise = math.sqrt(within / freedom.sum())
    return _PooledMeans(
        means, noise / np.sqrt(counts), freedom.sum() + len(means) - 2, freedom.sum()
    )


def _columns(*columns: ArrayLike) -> list[Floats]:
    arrays = [readings(column).ravel() for column in columns]
    if len(lengths := sorted({len(each) for each in arrays})) > 1:
        raise InputError(f"Give each figure for all {lengths[-1]:,} groups, not {lengths[0]:,}.")
    if lengths[0] < 3:
        raise InputError(
            f"It takes at least 3 groups to learn how much groups differ, not {lengths[0]}."
        )
    return arrays


class _Given(NamedTuple):
    """What follows from each spread. Variances are in units of `noise`, which is 1 if known."""

    log_density: Floats
    between: Floats
    centre: Floats
    centre_variance: Floats
    noise: Floats
    # A row for each group: the share of the way to the centre that it is pulled.
    pulls: Floats


class _PooledMeans(Pooled):
    def __init__(self, raw: Floats, errors: Floats, df: float, within: float) -> None:
        """With finite `df` the errors share an unknown factor; `within` is the sum of squares."""
        self.raw, self._df, self._within = raw, float(df), within
        # Everything is reckoned from the surest group, and in units of its error.
        self._origin, self._unit = raw[errors.argmin()], errors.min()
        with np.errstate(over="ignore"):
            self._figures, errors = (raw - self._origin) / self._unit, errors / self._unit
        widest = max(np.abs(self._figures).max(), errors.max())
        if widest > 1e50:
            raise InputError("These figures differ by too many powers of ten. Check their units.")
        self._variances = errors**2
        self.precisions = 1 / self._variances
        self._least = 0.5 / math.sqrt(self.precisions.sum())
        top = math.asinh(4 * widest / self._least) + (nodes.NEGLIGIBLE + 2) / (len(raw) - 2)
        self._places = nodes.spread_nodes(lambda u: self._at(u).log_density, top, len(raw))
        self._nodes = self._at(self._places)
        self._weights = normalise(self._nodes.log_density)[0]
        self.means = self._conditional(self._nodes, self._nodes.centre) @ self._weights

    def _worths(self, places: Floats) -> Floats:
        return 1 / (self._least * np.sinh(places)) ** 2

    def _at(self, places: Floats) -> _Given:
        between = 1 / self._worths(places)
        weights = 1 / (self._variances[:, None] + between)
        total = weights.sum(axis=0)
        centre = self._figures @ weights / total
        squares = (weights * (self._figures[:, None] - centre) ** 2).sum(axis=0)
        noise, fit = np.ones(len(places)), squares
        if self._df < math.inf:
            noise = (self._within + squares) / self._df
            fit = self._df * np.log(noise)
        logs = np.log(np.cosh(places)) + (np.log(weights).sum(axis=0) - np.log(total) - fit) / 2
        return _Given(logs, between, centre, 1 / total, noise, self._variances[:, None] * weights)

    def _conditional(self, at: _Given, centre: Floats) -> Floats:
        own = self._figures[:, None]
        return floats(self._origin + self._unit * (own + at.pulls * (centre - own)))

    def _students(self, centres: Floats, variances: Floats) -> Students:
        kept = self._weights > 1e-10
        scales = self._unit * np.sqrt(self._nodes.noise * variances)
        return Students(self._weights[kept], centres[:, kept], scales[:, kept], self._df)

    def _each(self) -> Students:
        at = self._nodes
        variances = at.pulls * (at.between + at.pulls * at.centre_variance)
        return self._students(self._conditional(at, at.centre), variances)

    def _around_the_centre(self, variances: Floats) -> Distribution:
        centres = self._origin + self._unit * self._nodes.centre
        return GroupPosterior(self._students(centres[None], variances[None]))

    @cached_property
    def centre(self) -> Distribution:
        return self._around_the_centre(self._nodes.centre_variance)

    @cached_property
    def new_group(self) -> Distribution:
        return self._around_the_centre(self._nodes.centre_variance + self._nodes.between)

    def _given(self, places: Floats, weights: Floats, count: int) -> Students:
        scores, chances = nodes.normal_rule(count)
        precisions, their_chances = np.ones(1), np.ones(1)
        if self._df < 300:
            precisions, their_chances = special.roots_genlaguerre(count, self._df / 2 - 1)
            precisions, their_chances = (
                2 * precisions / self._df,
                their_chances / their_chances.sum(),
            )
        grids = np.meshgrid(places, scores, precisions, indexing="ij")
        places, scores, precisions = (grid.ravel() for grid in grids)
        at = self._at(places)
        noise = at.noise / precisions
        centres = self._conditional(at, at.centre + scores * np.sqrt(noise * at.centre_variance))
        scales = self._unit * np.sqrt(noise * at.pulls * at.between)
        return Students(np.kron(np.kron(weights, chances), their_chances), centres, scales)
