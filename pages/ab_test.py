"""Is B better than A, and is it time to stop?"""

from bayeslab.topics.ab_test.page import PAGE
from bayeslab.ui.layout import show

show(PAGE)
