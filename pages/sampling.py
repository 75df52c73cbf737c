"""Draws from a posterior, beside the exact answer."""

from bayeslab.topics.sampling.draws import DRAWS
from bayeslab.topics.sampling.page import PAGE
from bayeslab.topics.sampling.walk import STEP
from bayeslab.ui.layout import show
from bayeslab.ui.presses import player

show(PAGE, player(DRAWS, STEP))
