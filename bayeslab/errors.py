"""The one error that is fit to show to a user."""


class InputError(ValueError):
    """Input that cannot be used. The message names the value and the remedy, in plain text."""


def quoted(value: object) -> str:
    """A user's entry, cell or name, short enough for a message."""
    shown = " ".join(str(value)[:200].split())
    return f'"{shown}"' if len(shown) <= 40 else f'"{shown[:39]}…"'
