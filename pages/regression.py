"""A straight line through points, with unknown noise."""

from bayeslab.topics.regression.page import PAGE
from bayeslab.ui.layout import show

show(PAGE)
