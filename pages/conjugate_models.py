"""Six models whose posterior has the same form as their prior."""

from bayeslab.topics.conjugate_models.page import PAGE
from bayeslab.ui.layout import show

show(PAGE)
