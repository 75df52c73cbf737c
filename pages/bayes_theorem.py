"""Bayes' theorem, for a test and for a table of hypotheses."""

from bayeslab.topics.bayes_theorem.page import PAGE
from bayeslab.ui.layout import show

show(PAGE)
