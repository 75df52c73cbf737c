"""The errors that are fit to show to a user."""

from collections.abc import Mapping


class InputError(ValueError):
    """Input that cannot be used. The message names the value and the remedy, in plain text."""


class Question(InputError):
    """Input that can be read in several ways. Call again with `keyword` set to an option.

    `options` maps each value of the keyword argument to a label for the user.
    """

    def __init__(self, message: str, keyword: str, options: Mapping[object, str]) -> None:
        super().__init__(message)
        self.keyword, self.options = keyword, dict(options)
        for value, label in self.options.items():  # A traceback shows notes; `str` does not.
            self.add_note(f"  {keyword}={value!r}: {label}")

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.keyword, self.options)


def quoted(value: object) -> str:
    """A user's entry, cell or name, short enough for a message."""
    shown = " ".join(str(value)[:200].split())
    return f'"{shown}"' if len(shown) <= 40 else f'"{shown[:39]}…"'
