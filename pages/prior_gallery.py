"""Priors, and what data do to them."""

from bayeslab.topics.prior_gallery.page import PAGE
from bayeslab.ui.layout import show

show(PAGE)
