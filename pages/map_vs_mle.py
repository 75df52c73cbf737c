"""The peak of the likelihood against the peak of the posterior."""

from bayeslab.topics.map_vs_mle.page import PAGE
from bayeslab.ui.layout import show

show(PAGE)
