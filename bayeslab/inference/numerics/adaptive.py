"""A density known only up to a constant, integrated on panels that are split until they fit it.

The work is in logs, so a peak may be a billionth wide and e^-100,000,000 high.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial import legendre

from bayeslab.inference.numerics.arrays import Floats, Mask, distinct, floats
from bayeslab.inference.numerics.axes import LARGEST_LOG, LINEAR, Axis
from bayeslab.inference.numerics.panels import NODES, WEIGHTS

LogDensity = Callable[[Floats], Floats]

USUAL_DEPTH = 39.0
"""Panels that hold less than e to the minus this of the chance are left rough, or left out."""
FULL_DEPTH = 760.0
"""Deep enough for every chance that a float can hold."""
NOTHING = -1e300
"""Stands for the log of 0, which would give NaN beside an infinity."""

_STEPS, SHARES = (NODES + 1) / 2, WEIGHTS / 2
_STEPS_AND_END = np.append(_STEPS, 1.0)
_PASSED = np.concatenate([[0.0], SHARES.cumsum()])
# values @ _LAST_TERMS gives the two highest Legendre coefficients, which measure the misfit.
_LAST_TERMS = np.linalg.inv(legendre.legvander(NODES, NODES.size - 1))[-2:].T.copy()
_MISFIT_OF_ALL, _MISFIT_OF_OWN = 2e-6, 4e-3
_FIRST_REACH = np.array([1.5, 4, 8, 14, 22, 31, 40, 49])
_FURTHER_REACH = 2.0 ** np.arange(1, 25)
_MOST_ROUNDS, _MOST_PIECES, _MOST_PANELS = 60, 32, 3000


class Integral:
    """The integral of exp(`log_f`) over the places on `axis` of the values in `span`."""

    def __init__(
        self,
        log_f: LogDensity,
        axis: Axis,
        span: tuple[float, float],
        landmarks: Floats,
        depth: float = USUAL_DEPTH,
    ) -> None:
        self._log_f = log_f
        self.edges, self.nodes, self.logs = fitted(log_f, axis, span, landmarks, depth)
        self.log_shares = self.logs + np.log((self.edges[1:] - self.edges[:-1])[:, None] * SHARES)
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
        running = self.shares.cumsum()
        self._middle = self.nodes.flat[running.searchsorted(0.5)]

    def tail(self, z: Floats, *, upper: bool) -> Floats:
        """The share of the area below each place, or above it. The smaller one is integrated."""
        z = np.minimum(np.maximum(z, self.edges[0]), self.edges[-1])
        side = (z > self._middle).astype(np.intp)
        edge = self.edges[1:-1].searchsorted(z) + side
        with np.errstate(all="ignore"):
            part = _between(self._log_density, self.edges[edge], z)[0]
        smaller = np.minimum(self._tails[side, edge] + part, 1.0)
        return floats(np.where(side == upper, smaller, 1 - smaller))

    def quantile(self, tails: Floats, upper: Mask) -> Floats:
        """The first places with these shares of the area below them, or above where `upper`."""
        below, above = self._tails[:, 1:-1]
        panel = np.where(
            upper,
            (-above).searchsorted(tails * -(1 + 1e-14)),
            below.searchsorted(tails * (1 - 1e-14)),
        )
        side = upper.astype(np.intp)
        return reached(
            self._log_density,
            self.edges[panel + side],
            self.edges[panel + 1 - side],
            np.where(upper[:, None], self.shares[panel, ::-1], self.shares[panel]),
            tails - self._tails[side, panel + side],
        )

    def _log_density(self, z: Floats) -> Floats:
        return self._log_f(z) - self.log_area


def fitted(
    log_f: LogDensity,
    axis: Axis,
    span: tuple[float, float],
    landmarks: Floats,
    depth: float = USUAL_DEPTH,
) -> tuple[Floats, Floats, Floats]:
    """Edges that fit exp(`log_f`), a row of nodes for each panel, and the logs there.

    `landmarks` are values that start the panels. They must include each jump or corner, and lie
    near each peak that the log does not slope towards. `log_f` may put an axis in front of those
    of the nodes, for several curves that share the panels.
    """
    low, high = axis.place(span).tolist()
    edges = _first_edges(axis, low, high, landmarks)
    low, high = max(low, axis.reach[0]), min(high, axis.reach[1])
    for rounds_left in range(_MOST_ROUNDS, -1, -1):
        widths = edges[1:] - edges[:-1]
        nodes = edges[:-1, None] + widths[:, None] * _STEPS
        with np.errstate(all="ignore"):
            logs = np.fmax(log_f(nodes), NOTHING)
            counts, pieces = _judged(logs, widths, axis.grain(edges[1:]), depth)
        first, last = int(counts.argmax()), counts.size - int(counts[::-1].argmax())
        # An end is settled for good once a panel there does not count.
        low, high = (low if counts[0] else edges[first]), (high if counts[-1] else edges[last])
        edges, pieces = edges[first : last + 1], pieces[first:last]
        centre = (edges[0] + edges[-1]) / 2 if edges.size < 3 else edges[edges.size // 2]
        further = [
            np.clip(centre + (end - centre) * _FURTHER_REACH, low, high)
            for end, is_open in ((edges[0], edges[0] > low), (edges[-1], edges[-1] < high))
            if is_open
        ]
        ends = np.concatenate([[0], pieces.cumsum()])
        is_done = not further and ends[-1] == pieces.size
        if is_done or not rounds_left or ends[-1] > _MOST_PANELS + 2 * landmarks.size:
            break
        split = np.interp(np.arange(ends[-1] + 1), ends, edges)
        edges = distinct(np.concatenate([split, *further]))
    return edges, nodes[first:last], logs[..., first:last, :]


def reached(
    log_density: LogDensity, start: Floats, stop: Floats, shares: Floats, wanted: Floats
) -> Floats:
    """For each panel, the place on the way from `start` to `stop` that leaves the area `wanted`.

    `shares` are the areas of its nodes, in the order of that way.
    """
    wanted = np.maximum(wanted, 1e-320)
    running, rows = shares.cumsum(axis=1), np.arange(len(wanted))
    node = np.minimum((running < wanted[:, None]).sum(axis=1), SHARES.size - 1)
    near, far, step = np.zeros(start.shape), np.ones(start.shape), stop - start
    with np.errstate(all="ignore"):
        left = (running[rows, node] - wanted) / shares[rows, node]
        way = _PASSED[node + 1] - SHARES[node] * np.fmin(np.fmax(left, 1e-9), 1 - 1e-9)
        # Newton's method on the logs of both, which is exact where the area grows like a power.
        for _ in range(_MOST_ROUNDS):
            area, height = _between(log_density, start, start + way * step)
            miss = np.log(wanted / area)
            near, far = np.where(miss > 0, way, near), np.where(miss > 0, far, way)
            moved = way * np.exp(miss * area / (height * way * np.abs(step)))
            fits = (moved >= near) & (moved <= far)
            before, way = way, np.where(fits, moved, (near + far) / 2)
            is_still = np.abs((way - before) * step) <= 4e-16 * np.abs(start + way * step)
            if (is_still | fits & (np.abs(miss) < 1e-6)).all():
                break
    return floats(start + way * step)


def _between(log_density: LogDensity, start: Floats, stop: Floats) -> tuple[Floats, Floats]:
    """The area between places in one panel, and the density at the second."""
    width = stop - start
    logs = log_density(start[..., None] + width[..., None] * _STEPS_AND_END)
    heights = np.exp(np.minimum(np.fmax(logs, NOTHING), LARGEST_LOG))
    return np.abs(width) * (heights[..., :-1] @ SHARES), heights[..., -1]


def _first_edges(axis: Axis, low: float, high: float, landmarks: Floats) -> Floats:
    """The landmarks, with panels that widen from them towards an end at infinity."""
    places = np.concatenate([axis.place(landmarks), [low, high]])
    places = places[np.isfinite(places)]
    if not places.size:
        places = np.zeros(1)
    first, last = float(places.min()), float(places.max())
    unit = max(last - first, 1e-9 * abs(first)) / 16 if axis is LINEAR else 1.0
    reach = unit * _FIRST_REACH
    edges = np.concatenate([first - reach, places, last + reach])
    edges = distinct(np.minimum(np.maximum(edges, low), high))
    # A span may be narrower than the axis can tell apart.
    return edges if edges.size > 1 else np.append(edges, np.nextafter(edges, math.inf))


def _judged(logs: Floats, widths: Floats, grain: Floats, depth: float) -> tuple[Mask, Floats]:
    """Which panels count, and into how many pieces to cut each."""
    ranked = np.sort(logs)
    highest = ranked[..., -1]
    sizes = highest + np.log(widths)
    top = sizes.max(axis=-1, keepdims=True)
    # A peak between nodes stands less than this far above the highest of them.
    counts = sizes + (highest - ranked[..., -3]) / 4 >= top - depth
    heights = np.exp(logs - highest[..., None])
    means, scales = heights @ SHARES, np.exp(sizes - top)
    terms = np.abs(heights @ _LAST_TERMS)
    total = (means * scales).sum(axis=-1, keepdims=True)
    allowed = np.minimum(_MISFIT_OF_OWN * means, _MISFIT_OF_ALL * total / scales)
    # No split can mend what rounding does to the logs, or to the places.
    fall = highest - ranked[..., 0]
    noise = np.minimum(2e-15 * np.abs(highest) + fall * (8 * grain / widths), 0.05)
    rough = counts & (terms[..., 0] + terms[..., 1] > allowed + noise) & (widths > 64 * grain)
    pieces = np.where(rough, np.minimum(np.ceil(fall / 6) + 1, _MOST_PIECES), 1.0)
    return (counts, pieces) if logs.ndim == 2 else (counts.any(axis=0), pieces.max(axis=0))
