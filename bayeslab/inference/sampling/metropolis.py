"""The Metropolis algorithm (Metropolis et al., 1953), with normal proposals."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats, Mask, floats
from bayeslab.inference.sampling.ground import ground_of


@dataclass(frozen=True, eq=False)
class Chain:
    """`values` holds the start and then the value after each step. The rest hold one a step."""

    values: Floats
    proposals: Floats
    # The log of the height at the proposal over that at the present value.
    log_ratios: Floats
    # Uniform from 0 to 1. A proposal is accepted if its roll is under the ratio.
    rolls: Floats

    @property
    def accepted(self) -> Mask:
        return np.log(self.rolls) < self.log_ratios


def luck(seed: int, chain: int, steps: int) -> tuple[Floats, Floats]:
    """A chain's standard normal moves and its rolls. More steps leave the earlier ones alone."""
    # RandomState's stream is frozen, so a link shows the same chain in every release.
    moves, rolls = (np.random.RandomState([seed, chain, use]) for use in (0, 1))
    return moves.standard_normal(steps), 1 - rolls.random_sample(steps)


def metropolis(
    belief: Distribution, starts: Sequence[float], *, step_size: float, steps: int, seed: int
) -> list[Chain]:
    """A chain from each start. `step_size` is the sd of a proposed move."""
    ground = ground_of(belief)
    knots, bases, rises = (each.tolist() for each in (ground.knots, ground.bases, ground.rises))

    def log_height(place: float) -> float:
        piece = bisect_right(knots, place) - 1
        if not 0 <= piece < len(bases):
            return -math.inf
        left = knots[piece]
        return float(bases[piece] + rises[piece] * (place - left) / (knots[piece + 1] - left))

    chains = []
    firsts = np.clip(ground.places(floats(starts)), knots[0], math.nextafter(knots[-1], -math.inf))
    for number, place in enumerate(firsts.tolist()):
        moves, rolls = luck(seed, number, steps)
        moves *= step_size
        height, path, log_ratios = log_height(place), [place], []
        for move, log_roll in zip(moves.tolist(), np.log(rolls).tolist(), strict=True):
            there = log_height(place + move)
            log_ratios.append(there - height)
            if log_roll < there - height:
                place, height = place + move, there
            path.append(place)
        places = floats(path)
        values, proposals = ground.values(places), ground.values(places[:-1] + moves)
        chains.append(Chain(values, proposals, floats(log_ratios), rolls))
    return chains
