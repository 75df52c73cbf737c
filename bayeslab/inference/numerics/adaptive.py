"""A density known only up to a constant, integrated on panels that are split until they fit it.

The work is in logs, so a peak may be a billionth wide and e^-100,000,000 high.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial import legendre

from bayeslab.inference.numerics.arrays import Floats, Mask, floats
from bayeslab.inference.numerics.axes import LARGEST_LOG, LINEAR, Axis
from bayeslab.inference.numerics.panels import NODES, WEIGHTS

LogDensity = Callable[[Floats], Floats]

USUAL_DEPTH = 39.0
"""Panels that hold less than e to the minus this of the chance are left rough, or left out."""
FULL_DEPTH = 760.0
"""Deep enough for every chance that a float can hold."""
NOTHING = -1e300
"""Stands for the log of 0, which would give NaN beside an infinity."""

_STEPS, _SHARES = (NODES + 1) / 2, WEIGHTS / 2
_STEPS_AND_END = np.append(_STEPS, 1.0)
_PASSED = np.concatenate([[0.0], _SHARES.cumsum()])
# values @ _LAST_TERMS gives the two highest Legendre coefficients, which measure the misfit.
_LAST_TERMS = np.linalg.inv(legendre.legvander(NODES, NODES.size - 1))[-2:].T.copy()
_MISFIT_OF_ALL, _MISFIT_OF_OWN = 2e-6, 4e-3
_FIRST_REACH = np.array([1.5, 4, 8, 14, 22, 31, 40, 49])
_FURTHER_REACH = 2.0 ** np.arange(1, 25)
_MOST_ROUNDS, _MOST_PIECES, _MOST_PANELS = 60, 32, 3000


class Integral:
    """The integral of exp(`log_f`) over the places on `axis` of the values in `span`.

    `landmarks` are values that start the panels. They must include each jump or corner, and lie
    near each peak that the log density does not slope towards.
    """

    def __init__(
        self,
        log_f: LogDensity,
        axis: Axis,
        span: tuple[float, float],
        landmarks: Floats,
        depth: float = USUAL_DEPTH,
    ) -> None:
        self._log_f, self._axis = log_f, axis
        with np.errstate(all="ignore"):
            self.edges, self.nodes, self.logs = self._fitted(span, landmarks, depth)
        widths = np.diff(self.edges)[:, None]
        self.log_shares = self.logs + np.log(widths * _SHARES)
        top = float(self.log_shares.max())
        self.is_empty = top <= NOTHING
        self.shares = np.exp(self.log_shares - top)
        total = float(self.shares.sum())
        self.log_area = top + math.log(total)
        self.log_shares -= self.log_area
        self.shares /= total
        masses = self.shares.sum(axis=1)
        self._tails = np.zeros((2, self.edges.size))  # below each edge, then above it
        self._tails[0, 1:], self._tails[1, -2::-1] = masses.cumsum(), masses[::-1].cumsum()

    def tail(self, z: Floats, *, upper: bool) -> Floats:
        """The share of the area below each place, or above it."""
        z = np.minimum(np.maximum(z, self.edges[0]), self.edges[-1])
        edge = self.edges[1:-1].searchsorted(z) + upper
        part = self._between(self.edges[edge], z)[0]
        return floats(np.minimum(self._tails[int(upper), edge] + part, 1.0))

    def quantile(self, tails: Floats, upper: Mask) -> Floats:
        """The first places with these shares of the area below them, or above where `upper`."""
        below, above = self._tails
        panel = np.where(
            upper,
            self.edges.size - 1 - above[::-1].searchsorted(tails * (1 + 1e-14), side="right"),
            below.searchsorted(tails * (1 - 1e-14)) - 1,
        ).clip(0, self.edges.size - 2)
        side = upper.astype(np.intp)
        start, stop = self.edges[panel + side], self.edges[panel + 1 - side]
        wanted = np.maximum(tails - self._tails[side, panel + side], 1e-320)
        shares = np.where(upper[:, None], self.shares[panel, ::-1], self.shares[panel])
        near, far, width = np.zeros_like(start), np.ones_like(start), np.abs(stop - start)
        way = _first_guess(shares, wanted)
        # Newton's method on the logs of both, which is exact where the area grows like a power.
        with np.errstate(all="ignore"):
            for _ in range(_MOST_ROUNDS):
                area, height = self._between(start, start + way * (stop - start))
                miss = np.log(wanted / area)
                near, far = np.where(miss > 0, way, near), np.where(miss > 0, far, way)
                moved = way * np.exp(miss * area / (height * way * width))
                fits = (moved >= near) & (moved <= far)
                way = np.where(fits, moved, (near + far) / 2)
                pinned = (far - near) * width <= 4e-16 * np.abs(start)
                if (pinned | fits & (np.abs(miss) < 1e-6)).all():
                    break
        return floats(start + way * (stop - start))

    def _between(self, start: Floats, stop: Floats) -> tuple[Floats, Floats]:
        """The area between places in one panel, and the density at the second."""
        width = stop - start
        with np.errstate(all="ignore"):
            logs = self._log_f(start[..., None] + width[..., None] * _STEPS_AND_END)
            heights = np.exp(np.fmin(np.fmax(logs - self.log_area, NOTHING), LARGEST_LOG))
        return np.abs(width) * (heights[..., :-1] @ _SHARES), heights[..., -1]

    def _fitted(
        self, span: tuple[float, float], landmarks: Floats, depth: float
    ) -> tuple[Floats, Floats, Floats]:
        least, most = self._axis.reach
        low, high = self._axis.place(span).tolist()
        edges, centre = self._first_edges(low, high, landmarks)
        low, high = max(low, least), min(high, most)
        for rounds_left in range(_MOST_ROUNDS, -1, -1):
            widths = edges[1:] - edges[:-1]
            nodes = edges[:-1, None] + widths[:, None] * _STEPS
            logs = np.fmax(self._log_f(nodes), NOTHING)
            counts, pieces = self._judged(edges, widths, logs, depth)
            first, last = int(counts.argmax()), counts.size - int(counts[::-1].argmax())
            further = [
                np.clip(centre + (edges[end] - centre) * _FURTHER_REACH, low, high)
                for end, is_open in ((0, edges[0] > low), (-1, edges[-1] < high))
                if is_open and counts[end]
            ]
            edges, pieces = edges[first : last + 1], pieces[first:last]
            is_done = not further and pieces.max() == 1
            if is_done or not rounds_left or pieces.sum() > _MOST_PANELS:
                break
            ends = np.concatenate([[0], pieces.cumsum()])
            split = np.interp(np.arange(ends[-1] + 1), ends, edges)
            edges = np.unique(np.concatenate([split, *further]))
        return edges, nodes[first:last], logs[first:last]

    def _first_edges(self, low: float, high: float, landmarks: Floats) -> tuple[Floats, float]:
        """The landmarks, with panels that widen from them towards an end at infinity."""
        places = np.concatenate([self._axis.place(landmarks), [low, high]])
        places = places[np.isfinite(places)]
        if not places.size:
            places = np.zeros(1)
        first, last = float(places.min()), float(places.max())
        unit = max(last - first, 1e-9 * abs(first)) / 16 if self._axis is LINEAR else 1.0
        reach = unit * _FIRST_REACH
        edges = np.concatenate([first - reach, places, last + reach])
        edges = np.unique(np.minimum(np.maximum(edges, low), high))
        if edges.size < 2:  # a span narrower than the axis can tell apart
            edges = np.append(edges, np.nextafter(edges, math.inf))
        return edges, float(edges[edges.size // 2])

    def _judged(
        self, edges: Floats, widths: Floats, logs: Floats, depth: float
    ) -> tuple[Mask, Floats]:
        """Which panels count, and into how many pieces to cut each."""
        ranked = np.sort(logs)
        highest = ranked[:, -1]
        sizes = highest + np.log(widths)
        top = sizes.max()
        # A peak between nodes stands less than this far above the highest of them.
        counts = sizes + (highest - ranked[:, -3]) / 4 >= top - depth
        heights = np.exp(logs - highest[:, None])
        means, scales = heights @ _SHARES, np.exp(sizes - top)
        misfit = np.abs(heights @ _LAST_TERMS).sum(axis=1)
        allowed = np.minimum(_MISFIT_OF_OWN * means, _MISFIT_OF_ALL * (means @ scales) / scales)
        # No split can mend what rounding does to the logs, or to the places.
        fall, grain = highest - ranked[:, 0], self._axis.grain(edges[1:])
        noise = np.minimum(2e-15 * np.abs(highest) + 8 * fall * grain / widths, 0.05)
        rough = counts & (misfit > allowed + noise) & (widths > 64 * grain)
        pieces = np.minimum(np.ceil(fall / 6) + 1, _MOST_PIECES)
        return counts, np.where(rough, pieces, 1.0)


def _first_guess(shares: Floats, wanted: Floats) -> Floats:
    """How far into each panel its nodes' shares add up to what is wanted."""
    running, rows = shares.cumsum(axis=1), np.arange(len(wanted))
    node = np.minimum((running < wanted[:, None]).sum(axis=1), _SHARES.size - 1)
    share = np.maximum(shares[rows, node], 1e-320)
    into = (wanted - (running[rows, node] - share)) / share
    return floats(_PASSED[node] + _SHARES[node] * np.minimum(np.maximum(into, 1e-9), 1 - 1e-9))
