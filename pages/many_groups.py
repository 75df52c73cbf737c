"""Rates or means of many groups, each pulled towards the rest."""

from bayeslab.topics.many_groups.page import PAGE
from bayeslab.ui.layout import show

show(PAGE)
