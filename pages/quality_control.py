"""Accept the lot, reject it, or inspect more."""

from bayeslab.topics.quality_control.page import PAGE
from bayeslab.ui.layout import show

show(PAGE)
