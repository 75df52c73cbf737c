"""One lot against a limit: the chance that it is bad, now and after further inspection."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from bayeslab.errors import InputError
from bayeslab.inference.distributions import forecasting
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.kinds import Kind
from bayeslab.inference.lots.predictive import Rate
from bayeslab.inference.numerics.arrays import Floats, Indices, Mask, floats
from bayeslab.inference.numerics.panels import Panels
from bayeslab.inference.numerics.search import last_true
from bayeslab.inference.numerics.validation import inner_chance, positive
from bayeslab.inference.observations import Events, Observations, Trials


@dataclass(frozen=True)
class Lot:
    """A lot is bad when its own defects pass `limit` times its `size`. With no size, when its rate
    passes `limit`.

    `belief` is about the rate, and already holds the `found` defects among `inspected` items.
    Where `variation` is above 1, so many items tell only as much as one that is independent. The
    methods count further items in such blocks, and `items` turns blocks back into items.
    """

    belief: Distribution
    limit: float
    size: float = math.inf
    found: float = 0
    inspected: float = 0
    variation: float = 1
    kind: Kind | None = None
    """Defective items ("rate") or defects ("count"), where the belief's range does not tell."""

    def __post_init__(self) -> None:
        (inner_chance if self.rate.bounded else positive)("limit", self.limit)
        if self.size < self.inspected:
            raise InputError(
                f"A lot of {self.size:,.15g} cannot have {self.inspected:,.15g} inspected. Raise"
                " its size, or set it to 0."
            )

    @cached_property
    def rate(self) -> Rate:
        return Rate(self.belief, self.kind, self.limit)

    @property
    def finite(self) -> bool:
        return self.size < math.inf

    @property
    def left(self) -> float:
        return self.size - self.inspected

    @property
    def allowed(self) -> float:
        """The further defects that a finite lot can hold and still be good."""
        return math.floor(self.limit * self.size * (1 + 1e-14)) - self.found

    @property
    def blocks_left(self) -> float:
        blocks = self.left / self.variation
        return float(np.ceil(blocks)) if self.rate.bounded else blocks

    def items(self, blocks: float) -> int:
        return math.ceil(min(blocks * self.variation, self.left))

    @property
    def rest(self) -> Counts:
        """The defects in the blocks that are left of a finite lot."""
        forecast = forecasting.successes if self.rate.bounded else forecasting.events
        return forecast(self.belief, self.blocks_left)

    @property
    def counted_out(self) -> bool:
        """Whether no further defect, or none that the rest can hold, could change the outcome."""
        return self.finite and not 0 <= self.allowed < self.rate.most_defects(floats(self.left))

    @cached_property
    def bad(self) -> float:
        if not self.finite:
            return self.belief.prob_above(self.limit)
        return self.rest.prob_at_least(self.allowed // self.variation + 1)

    @cached_property
    def good(self) -> float:
        if not self.finite:
            return self.belief.prob_at_most(self.limit)
        return self.rest.prob_at_most(self.allowed // self.variation)

    def after_clean(self, blocks: float) -> "Lot":
        """The lot once so many more have shown no defect."""
        blocks = min(blocks, self.blocks_left)
        seen: Observations = Trials(0, int(blocks)) if self.rate.bounded else Events(0, blocks)
        inspected = min(self.inspected + blocks * self.variation, self.size)
        return replace(self, belief=seen.posterior(self.belief), inspected=inspected)

    def most_defects_within(self, blocks: Floats, chances: Floats) -> Floats:
        """For each further sample, the most defects that leave P(bad) within its chance, or -1."""
        return last_true(
            lambda defects, rows: self._bad_after(defects, blocks[rows]) <= chances[rows],
            self._guess(blocks, chances),
            self.rate.most_defects(blocks),
        )

    def most_blocks_beyond(self, defects: Floats, chance: float, most: float) -> Floats:
        """For each count, the largest sample up to `most` that leaves P(bad) over `chance`."""

        def beyond(blocks: Floats, rows: Indices) -> Mask:
            possible = np.minimum(defects[rows], self.rate.most_defects(blocks))
            bad = self._bad_after(possible, np.minimum(blocks, self.blocks_left))
            return (bad > chance) | (possible < defects[rows])

        sizes = np.linspace(0, min(most, self.blocks_left), 200)
        guess = np.interp(defects, np.maximum.accumulate(self._guess(sizes, floats(chance))), sizes)
        return last_true(beyond, guess, most)

    def mistakes(self, defects: Floats, blocks: Floats) -> tuple[Floats, Floats]:
        """The chances of a bad lot passed and a good lot scrapped, accepting up to `defects`.

        Let u be the rate at which the sample would show one defect too many. The first chance is
        the mean of P(bad | u) (P(bad) - P(rate > u)), by parts, as the ranks of the items' chances
        of failing are independent of their values.
        """
        rate, tipping = self.rate, self.rate.tipping(defects, blocks)
        edges, bad_at = self._bad_given_rate(defects, blocks)
        panels = rate.panels(edges, tipping.edges, at_atoms=True)
        at, above = tipping.density(panels), rate.above(panels)
        bad = bad_at(panels)[:, : at.shape[1]]
        passed = panels.total(at * bad * (self.bad - above))
        scrapped = panels.total(at * (1 - bad) * (above - self.bad))
        never, always = defects < 0, defects >= rate.most_defects(blocks)
        return (
            np.select([never, always], [0, self.bad], np.maximum(passed, 0)),
            np.select([never, always], [self.good, 0], np.maximum(scrapped, 0)),
        )

    def _bad_after(self, defects: Floats, blocks: Floats) -> Floats:
        edges, bad_at = self._bad_given_rate(defects, blocks)
        panels, masses = self.rate.after(defects, blocks, edges)
        return floats((masses * bad_at(panels)).sum(axis=1))

    def _bad_given_rate(
        self, defects: Floats, blocks: Floats
    ) -> tuple[Floats, Callable[[Panels], Floats]]:
        """After each further sample, the edges that P(bad) needs, and it at nodes and atoms."""
        if not self.finite:
            place = self.rate.axis.place(self.limit)
            over = np.tile(self.rate.atoms[0] > self.limit, (len(blocks), 1))
            edges = np.full((len(blocks), 1), place)
            return edges, lambda panels: floats(np.append(panels.nodes > place, over, axis=1))
        spare, rest = self.allowed // self.variation - defects, self.blocks_left - blocks
        tipping = self.rate.tipping(spare, rest)
        return tipping.edges, lambda panels: self.rate.more_than(spare, rest, tipping, panels)

    def _guess(self, blocks: Floats, chances: Floats) -> Floats:
        """Under a conjugate belief P(bad) is a hypergeometric cdf of the count: Cornish-Fisher."""
        bounded, worth = self.rate.bounded, self.rate.worth
        events, drawn = self.rate.mean * worth, np.maximum(worth + blocks - bounded, 0)
        whole, rate = max(worth + self.blocks_left - bounded, 1e-9), self.limit
        if self.finite:
            rate = max(events + self.allowed // self.variation, 0) / whole
        share, rest = np.minimum(drawn / whole, 1), max(1 - bounded * rate, 0)
        score = np.clip(special.ndtri(chances), -40, 40)
        skew = (score**2 - 1) * (2 * rest - 1) * (1 - 2 * share) / 6
        sd = np.sqrt(drawn * rate * rest * (1 - share))
        return floats(drawn * rate + score * sd + skew + 0.5 - events)
