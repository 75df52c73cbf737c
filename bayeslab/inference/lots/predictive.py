"""The defects that further items will show, for many sample sizes at once.

A sample holds at most k defects exactly when the true rate is below the rate at which defect
k + 1 would appear, and that rate has a Beta or Gamma distribution of its own. So a predictive
tail is one integral over the rate, whatever the count, and it can be split at a limit.

`counts` gives the same tails one at a time, with relative accuracy however small they are. These
are right only absolutely, which is enough for a search that needs thousands of them.
"""

import numpy as np

from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.smooth import BetaDensity, GammaDensity
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.numerics.panels import Panels

Belief = Beta | Gamma


def at_most(belief: Belief, defects: Floats, items: Floats) -> Floats:
    """The chance that each number of `items` shows no more than its number of `defects`."""
    _, masses, few = _given_rate(belief, defects, items, [])
    return floats(np.minimum((masses * few).sum(axis=1), 1))


def mistakes(belief: Belief, defects: Floats, items: Floats, limit: float) -> tuple[Floats, Floats]:
    """The chances of a bad lot passed and a good lot scrapped, accepting up to `defects`."""
    place = float(belief.axis.place(limit))
    nodes, masses, few = _given_rate(belief, defects, items, [place])
    bad = nodes > place
    return (masses * few * bad).sum(axis=1), (masses * (1 - few) * ~bad).sum(axis=1)


def most_defects(belief: Belief, items: Floats) -> Floats:
    """An item is defective once at most, but a unit can hold any number of defects."""
    return items if isinstance(belief, Beta) else np.full_like(items, np.inf)


def _given_rate(
    belief: Belief, defects: Floats, items: Floats, breaks: list[float]
) -> tuple[Floats, Floats, Floats]:
    """Nodes on the rate's axis, the belief's mass at each, and the chance there of so few."""
    k, n = defects[:, None], items[:, None]
    never, always = k < 0, (k >= most_defects(belief, n)) | (n == 0)
    order = np.maximum(k, 0) + 1
    if isinstance(belief, Beta):
        next_defect: BetaDensity | GammaDensity = BetaDensity(order, np.maximum(n - k, 1))
    else:
        next_defect = GammaDensity(order, np.where(n > 0, n, 1))
    smooth = belief.smooth_density()
    shared = np.tile(np.append(smooth.edges, breaks), (len(k), 1))
    panels = Panels(np.sort(np.concatenate([shared, next_defect.edges], axis=1)))
    few = np.clip(panels.onward(next_defect.density(panels)), 0, 1)
    few = np.where(never, 0.0, np.where(always, 1.0, few))
    return panels.nodes, smooth.density(panels) * panels.weights, few
