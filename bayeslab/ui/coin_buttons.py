"""The buttons of the pages with a coin to flip."""

from bayeslab.core.page import Panel
from bayeslab.topics.home import coin
from bayeslab.topics.sequential_updates import flips as sequence
from bayeslab.ui.presses import player, quick_buttons
from bayeslab.ui.visit import Visit


def flip_buttons(visit: Visit, _: Panel) -> None:
    quick_buttons(visit, coin.pressed, {"F": "Flip"}, {"M": "Flip 10", coin.NEW_COIN: "New coin"})


def coin_buttons(visit: Visit, panel: Panel) -> None:
    """Heads and Tails for a real coin, and otherwise Play."""
    if sequence.takes_presses(visit.settings):
        quick_buttons(visit, sequence.pressed, {"H": "Heads", "T": "Tails"}, {"U": "Undo"})
    else:
        player(sequence.STEP)(visit, panel)
