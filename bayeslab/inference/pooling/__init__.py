"""Many groups that learn from each other: the hierarchical models, by quadrature.

They are those of Gelman et al., Bayesian Data Analysis, 3rd ed., sections 5.3, 5.4 and 11.6.
"""

from bayeslab.inference.pooling.means import pool_means, pool_readings
from bayeslab.inference.pooling.pooled import Pooled
from bayeslab.inference.pooling.rates import pool_rates

__all__ = ["Pooled", "pool_means", "pool_rates", "pool_readings"]
