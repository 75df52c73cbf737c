"""The key ideas on one screen, with a glossary."""

from bayeslab.core.page import Page, Panel

PAGE = Page("summary", "Summary and glossary", "", Panel("main", "Summary"))
