"""The currency of what a decision costs."""

from bayeslab.core.controls import Text
from bayeslab.core.formats import Unit
from bayeslab.core.settings import Settings

CURRENCY = Text("currency", "Currency", "$", 8)


def money(s: Settings) -> Unit:
    return Unit(currency=s[CURRENCY])
