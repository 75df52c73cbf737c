"""Rates or means of many groups, each pulled towards the rest."""

from bayeslab.core.page import Page, Panel

PAGE = Page("many_groups", "Many groups", "", Panel("main", "Many groups"))
