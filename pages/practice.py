"""Problems to answer first, then check."""

from bayeslab.topics.practice.page import PAGE
from bayeslab.ui.layout import show_plain
from bayeslab.ui.practice import exercise

exercise(show_plain(PAGE))
