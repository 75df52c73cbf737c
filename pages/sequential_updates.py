"""A belief that sharpens flip by flip."""

from bayeslab.topics.sequential_updates.page import PAGE
from bayeslab.ui.coin_buttons import coin_buttons
from bayeslab.ui.layout import show

show(PAGE, coin_buttons)
