"""Coins for data that are flips: one letter for each, which `markup` draws."""

HEADS, TAILS, UNSEEN, MORE = "H", "T", "?", "…"
MOST_COINS = 100


def gathered(heads: int, flips: int) -> str:
    """Heads and then tails, where the order is not known. Very many are shown in proportion."""
    shown = min(flips, MOST_COINS)
    up = round(heads * shown / flips) if flips else 0
    return HEADS * up + TAILS * (shown - up) + MORE * (flips > shown)


def in_order(latest: str, flips: int, to_come: int = 0) -> str:
    """The `latest` of so many flips, and where there is room a blank for each still to come."""
    blanks = to_come if flips + to_come <= MOST_COINS else 0
    return MORE * (flips > len(latest)) + latest + UNSEEN * blanks
