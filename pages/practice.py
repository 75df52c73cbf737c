"""Problems to answer first, then check."""

from bayeslab.ui.layout import show_plain
from bayeslab.ui.practice import exercise
from bayeslab.views.practice import PAGE

exercise(show_plain(PAGE))
