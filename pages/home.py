"""What Bayesian updating is, and the way to every other page."""

from bayeslab.topics.home.page import PAGE
from bayeslab.ui.coin_buttons import flip_buttons
from bayeslab.ui.home import ways_in
from bayeslab.ui.layout import show

if not (visit := show(PAGE, flip_buttons)).bare:
    ways_in(visit)
