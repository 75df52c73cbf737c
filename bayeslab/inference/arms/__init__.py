"""The arms of an A/B test."""

from bayeslab.inference.arms.comparison import Comparison, compare, difference, has_lift, lift
from bayeslab.inference.arms.contrast import Contrast
from bayeslab.inference.arms.ratios import odds_ratio, ratio

__all__ = [
    "Comparison",
    "Contrast",
    "compare",
    "difference",
    "has_lift",
    "lift",
    "odds_ratio",
    "ratio",
]
