"""The controls of seeded demonstrations, which several pages share."""

from bayeslab.core import spacing
from bayeslab.core.controls import count, share
from bayeslab.core.settings import Changes, Settings

TRUE_RATE = share("true_rate", "True rate", 0.7, spacing.shares(), low=0, high=1)
SEED = count("seed", "Seed of the simulation", 1, high=999_999)


def next_seed(s: Settings) -> Changes:
    return {SEED: s[SEED] % int(SEED.high) + 1}
