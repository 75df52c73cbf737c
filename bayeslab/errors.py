"""The one error that is fit to show to a user."""


class InputError(ValueError):
    """Input that cannot be used. The message names the value and the remedy, in plain text."""
