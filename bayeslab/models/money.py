"""The currency of what a decision costs."""

from bayeslab.core.controls import Text
from bayeslab.core.formats import Unit
from bayeslab.core.settings import Label, Settings

CURRENCY = Text("currency", "Currency", "$", 8)


def priced(label: str) -> Label:
    """The label of a box for an amount."""
    return lambda s: f"{label} ({s[CURRENCY]})" if s[CURRENCY] else label


def money(s: Settings) -> Unit:
    return Unit(currency=s[CURRENCY])
