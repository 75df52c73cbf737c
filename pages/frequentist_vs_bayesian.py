"""A confidence interval beside a credible interval."""

from bayeslab.topics.frequentist_vs_bayesian.page import PAGE
from bayeslab.ui.layout import show

show(PAGE)
