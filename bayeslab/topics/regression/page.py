"""A straight line through points, with unknown noise."""

from bayeslab.core.page import Page, Panel

PAGE = Page("regression", "A straight line", "", Panel("main", "A straight line"))
