"""The posteriors of a rate after each of many sets of trials, all at once."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.distributions.learning import in_range
from bayeslab.inference.distributions.smooth import BetaDensity
from bayeslab.inference.numerics import adaptive
from bayeslab.inference.numerics.arrays import Floats, Indices, floats
from bayeslab.inference.numerics.axes import LOG_ODDS
from bayeslab.inference.numerics.panels import rounded_together
from bayeslab.inference.numerics.tails import beta_interval
from bayeslab.inference.numerics.validation import split_trials, tail_of
from bayeslab.inference.numerics.weights import TIE

_ROWS_AT_ONCE = 80
_ZOOM = np.linspace(0, 1, 17)


class Posteriors(ABC):
    """Each answer has the shape of the data."""

    @property
    @abstractmethod
    def means(self) -> Floats: ...

    @property
    @abstractmethod
    def modes(self) -> Floats:
        """For data of at least one trial. NaN where there is no mode."""

    @abstractmethod
    def intervals(self, level: float) -> tuple[Floats, Floats]:
        """The low and the high ends, with equal tails."""


def posteriors(prior: Distribution, *, successes: ArrayLike, trials: ArrayLike) -> Posteriors:
    """Counts may be fractions. Data that the prior rules out go to the value that fails least."""
    successes, failures = split_trials(successes, trials)
    if isinstance(prior, Beta):
        return _Betas(prior.alpha + successes, prior.beta + failures)
    return _AnyShapes(in_range(prior, LOG_ODDS), successes, failures)


@dataclass(frozen=True)
class _Betas(Posteriors):
    alphas: Floats
    betas: Floats

    @property
    def means(self) -> Floats:
        return self.alphas / (self.alphas + self.betas)

    @property
    def modes(self) -> Floats:
        pairs = zip(self.alphas.flat, self.betas.flat, strict=True)
        return np.array([Beta(*pair).mode for pair in pairs], float).reshape(self.alphas.shape)

    def intervals(self, level: float) -> tuple[Floats, Floats]:
        return beta_interval(self.alphas, self.betas, tail_of(level))


class _AnyShapes(Posteriors):
    def __init__(self, prior: Distribution, successes: Floats, failures: Floats) -> None:
        # Like data are worked out once, and neighbours share their panels.
        data, places = np.unique(successes + 1j * failures, return_inverse=True)
        self._places = places.reshape(successes.shape)
        # Each row is evaluated on all the panels of its batch, so rows far apart go in small ones.
        trials = data.real + data.imag + 2
        rates = (data.real + 1) / trials
        apart = np.abs(np.diff(rates, prepend=0)) * np.sqrt(trials / (rates * (1 - rates) + 1e-12))
        work = np.cumsum(1 + np.minimum(apart, 10)) // _ROWS_AT_ONCE
        batches = np.split(data, np.flatnonzero(np.diff(work)) + 1)
        self._batches = [_Batch(prior, rows.real, rows.imag) for rows in batches if rows.size]

    def _gathered(self, answers: list[Floats]) -> Floats:
        return floats(np.concatenate([np.zeros(0), *answers])[self._places])

    @property
    def means(self) -> Floats:
        return self._gathered([batch.means() for batch in self._batches])

    @property
    def modes(self) -> Floats:
        return self._gathered([batch.modes() for batch in self._batches])

    def intervals(self, level: float) -> tuple[Floats, Floats]:
        lows, highs = (
            self._gathered([batch.quantiles(chance) for batch in self._batches])
            for chance in (tail_of(level), 1 - tail_of(level))
        )
        return lows, highs


class _Batch:
    """A row of chances for each set of data: those of shared nodes, and those of the atoms."""

    def __init__(self, prior: Distribution, successes: Floats, failures: Floats) -> None:
        self._parts, self._data = prior.smooth_parts, np.stack([successes, failures], axis=1)
        self._values, chances = prior.atoms
        places = np.clip(LOG_ODDS.place(self._values), -700, 700)
        at_atoms = np.log(chances) + self._data @ _log_chances(places)
        self._edges, self._nodes = np.zeros(1), np.zeros((0, adaptive.SHARES.size))
        self._logs = np.zeros((len(self._data), *self._nodes.shape))
        if self._parts:
            self._edges, self._nodes, self._logs = adaptive.fitted(
                self._shared_logs, LOG_ODDS, prior.support, self._landmarks()
            )
        at_nodes = self._logs + np.log(np.diff(self._edges)[:, None] * adaptive.SHARES)
        top = np.maximum(
            at_nodes.max(axis=(1, 2), initial=-math.inf), at_atoms.max(axis=1, initial=-math.inf)
        )[:, None]
        self._shares, self._chances = np.exp(at_nodes - top[..., None]), np.exp(at_atoms - top)
        total = (self._shares.sum(axis=(1, 2)) + self._chances.sum(axis=1))[:, None]
        self._shares /= total[..., None]
        self._chances /= total
        self._log_area = top + np.log(total)

    def means(self) -> Floats:
        smooth = self._shares.reshape(len(self._data), -1) @ LOG_ODDS.value(self._nodes).ravel()
        return floats(smooth + self._chances @ self._values)

    def modes(self) -> Floats:
        """As for a `Mixture`, an atom is the mode if it is likelier than all the rest."""
        rows = np.arange(len(self._data))
        likeliest = self._values[self._chances.argmax(axis=1)] if self._values.size else 0.0
        if not self._parts:
            return floats(likeliest)
        z = np.concatenate([self._edges[:1], self._nodes.ravel(), self._edges[-1:]])
        best = (self._logs - LOG_ODDS.log_slope(self._nodes)).reshape(rows.size, -1).argmax(axis=1)
        low, high = z[best], z[best + 2]
        for _ in range(6):
            tried = low[:, None] + (high - low)[:, None] * _ZOOM
            best = (self._own_logs(tried, rows) - LOG_ODDS.log_slope(tried)).argmax(axis=1)
            low, high = tried[rows, np.maximum(best - 1, 0)], tried[rows, np.minimum(best + 1, 16)]
        is_atom = self._chances.max(axis=1, initial=0) >= self._shares.sum(axis=(1, 2))
        return np.where(is_atom, likeliest, LOG_ODDS.value(tried[rows, best]))

    def quantiles(self, chance: float) -> Floats:
        order, masses, running = self._in_order
        at = (running[:, :-1] < chance * (1 - TIE)).sum(axis=1)
        cell, found = order[at], np.empty(len(at))
        is_atom = cell < self._values.size
        found[is_atom] = self._values[cell[is_atom]]
        if (rows := np.flatnonzero(~is_atom)).size:
            at, panel = at[rows], cell[rows] - self._values.size
            z = adaptive.reached(
                lambda z: self._own_logs(z, rows) - self._log_area[rows],
                self._edges[panel],
                self._edges[panel + 1],
                self._shares[rows, panel],
                chance - (running[rows, at] - masses[rows, at]),
            )
            found[rows] = LOG_ODDS.value(z)
        return found

    @cached_property
    def _in_order(self) -> tuple[Indices, Floats, Floats]:
        """Atoms and panels from left to right, their chances, and the running totals."""
        order = np.append(LOG_ODDS.place(self._values), self._nodes[:, 0]).argsort(kind="stable")
        masses = np.concatenate([self._chances, self._shares.sum(axis=2)], axis=1)[:, order]
        return order, masses, masses.cumsum(axis=1)

    def _landmarks(self) -> Floats:
        """The prior's, and each likelihood's rounded to a step that its neighbours may share."""
        edges = BetaDensity(self._data[:, :1] + 1, self._data[:, 1:] + 1).edges
        shared = LOG_ODDS.value(np.unique(rounded_together(edges)))
        own = [np.append(part.landmarks, part.support) for _, part in self._parts]
        return np.concatenate([shared, self._values, *own])

    def _log_prior(self, z: Floats) -> Floats:
        logs = []
        for weight, part in self._parts:
            low, high = LOG_ODDS.place(part.support)
            with np.errstate(all="ignore"):
                inside = math.log(weight) + part.log_pdf_on(LOG_ODDS, z)
            logs.append(np.where((z >= low) & (z <= high), inside, -math.inf))
        return floats(np.logaddexp.reduce(logs) + LOG_ODDS.log_slope(z))

    def _shared_logs(self, z: Floats) -> Floats:
        return self._log_prior(z) + (self._data @ _log_chances(z.ravel())).reshape(-1, *z.shape)

    def _own_logs(self, z: Floats, rows: Indices) -> Floats:
        """With a row of places for each of these rows of data."""
        return floats(self._log_prior(z) + (self._data[rows].T[..., None] * _log_chances(z)).sum(0))


def _log_chances(z: Floats) -> Floats:
    """Of a success, then of a failure."""
    return LOG_ODDS.log_value(np.stack([z, -z]))
