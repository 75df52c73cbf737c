"""Draws from a posterior, beside the exact answer."""

from bayeslab.topics.sampling.page import PAGE
from bayeslab.ui.layout import show

show(PAGE)
