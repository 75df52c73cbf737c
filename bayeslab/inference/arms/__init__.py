"""The arms of an A/B test."""

from bayeslab.inference.arms.comparison import Comparison, compare, difference, has_lift, lift
from bayeslab.inference.arms.contrast import Contrast

__all__ = ["Comparison", "Contrast", "compare", "difference", "has_lift", "lift"]
