"""A straight line with unknown noise."""

from bayeslab.inference.line.allowance import Allowance
from bayeslab.inference.line.pairs import Pairs
from bayeslab.inference.line.patterns import allowance_for
from bayeslab.inference.line.posterior import Line, fit_line

__all__ = ["Allowance", "Line", "Pairs", "allowance_for", "fit_line"]
