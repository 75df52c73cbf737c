"""Draws from a posterior, beside the exact answer."""

from bayeslab.core.page import Page, Panel

PAGE = Page("sampling", "Sampling and MCMC", "", Panel("main", "Sampling and MCMC"))
