"""A control is declared once. Its widget, link parameter and drag frames all come from that."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from bayeslab.core import formats, spacing
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, quoted

if TYPE_CHECKING:
    from bayeslab.core.rows import Rows

T = TypeVar("T")
N = TypeVar("N", int, float)
# From controls to their new values.
Changes = Mapping[Any, Any]
MOST_TRIALS = 2 * 10**9


@dataclass(frozen=True)
class Settings:
    """The value of every control of a page, and the visitor's own rows if there are any."""

    values: Mapping[str, Any]
    upload: Rows | None = None

    def __getitem__(self, control: Control[T]) -> T:
        return cast(T, self.values.get(control.key, control.default))

    def changed(self, changes: Changes) -> Settings:
        return replace(self, values={**self.values, **{c.key: v for c, v in changes.items()}})


Wording = str | Callable[[Settings], str]


class Member:
    """What a panel lists: a control, or a group of them."""


@dataclass(frozen=True, eq=False)
class Control(Member, ABC, Generic[T]):
    key: str
    label: Wording
    default: T
    help: str = field(default="", kw_only=True)

    def title(self, settings: Settings) -> str:
        return self.label if isinstance(self.label, str) else self.label(settings)

    @abstractmethod
    def from_link(self, text: str) -> T:
        """The value that a link spells so, or an InputError that says what would do."""

    def to_link(self, value: T) -> str:
        return str(value)

    def from_box(self, text: str) -> T:
        return self.from_link(text)

    def show(self, value: T) -> str:
        return str(value)

    def rounded(self, value: T) -> str:
        """For reading, where `show` is for typing back."""
        return self.show(value)


@dataclass(frozen=True, eq=False)
class Number(Control[N]):
    """A number from `low` to `high`. With a ladder it can be a slider as well as a box."""

    low: float
    high: float
    ladder: spacing.Spacing | None = None
    percent: bool = False
    # The whole that this is a part of. The slider ends there, but neither value moves the other.
    of: Number[Any] | None = None
    # For a ladder that depends on other controls' anchors, in place of `ladder`.
    placed: Callable[[Settings], list[float]] | None = None

    @property
    def whole(self) -> bool:
        return isinstance(self.default, int)

    def checked(self, value: float, text: str) -> N:
        if not self.low <= value <= self.high or (self.whole and value != int(value)):
            kind = "a whole number" if self.whole else "a number"
            span = f"{self.show(self.low)} to {self.show(self.high)}"
            raise InputError(f"{quoted(text)} cannot be used: give {kind} from {span}.")
        return type(self.default)(value)

    def from_link(self, text: str) -> N:
        try:
            value = float(text)
        except ValueError:
            value = float("nan")
        return self.checked(value, text)

    def to_link(self, value: N) -> str:
        return repr(type(self.default)(value)).removesuffix(".0")

    def from_box(self, text: str) -> N:
        # No one gives a cost or an exposure to three decimals that are all zero.
        thousands = not self.percent and self.low >= 0 and text.strip().endswith(",000")
        value = parse_number(text, percent=self.percent, whole=self.whole or thousands)
        return self.checked(spacing.tidy(value), text)

    def show(self, value: float) -> str:
        return formats.exact_percent(value) if self.percent else formats.exact(value)

    def rounded(self, value: float) -> str:
        return formats.exact_percent(value, 6) if self.percent else formats.brief(value)

    def labels(self, stops: tuple[float, ...]) -> Mapping[float, str]:
        return _labels(stops, self.percent)

    def to_box(self, value: float) -> str:
        """A spelling that `from_box` reads back."""
        text = self.show(value)
        if "×" in text:
            return f"{100 * value:.12g}%" if self.percent else f"{value:.12g}"
        return text if self.whole else text.replace(",", "")

    def stops(self, anchors: Settings, settings: Settings) -> list[N]:
        """The slider's positions, which always include the present value."""
        ladder: list[float] = self.ladder(anchors[self]) if self.ladder else []
        if self.placed:
            ladder = self.placed(anchors)
        high = self.high
        if self.of is not None and (high := max(settings[self.of], 1)) < ladder[-1]:
            ladder = spacing.up_to(high)
        kind = type(self.default)
        usable = {kind(x) for x in [*ladder, anchors[self]] if self.low <= x <= high}
        value = settings[self]
        usable.add(value)
        # A slider needs two ends.
        return sorted(usable if len(usable) > 1 else {value, kind(self.low), kind(self.low + 1)})


@lru_cache(maxsize=256)
def _labels(stops: tuple[float, ...], percent: bool) -> Mapping[float, str]:
    """Short labels for a slider's stops, or longer ones where two would look the same."""
    for digits in (5, 12):
        shown = [
            formats.exact_percent(x, digits) if percent else formats.exact(x, digits) for x in stops
        ]
        if len(set(shown)) == len(stops):
            return dict(zip(stops, shown, strict=True))
    return {stop: repr(stop) for stop in stops}


def count(
    key: str,
    label: Wording,
    default: int,
    ladder: spacing.Spacing | None = None,
    *,
    low: int = 0,
    high: int = MOST_TRIALS,
    of: Number[Any] | None = None,
    help: str = "",
) -> Number[int]:
    return Number(key, label, default, low, high, ladder, of=of, help=help)


def share(
    key: str,
    label: Wording,
    default: float,
    ladder: spacing.Spacing | None = None,
    *,
    low: float = 1e-9,
    high: float = 1 - 1e-9,
    help: str = "",
) -> Number[float]:
    """A rate or a chance: 0.05 in a link, 5% on screen."""
    return Number(key, label, float(default), low, high, ladder, percent=True, help=help)


def amount(
    key: str,
    label: Wording,
    default: float,
    ladder: spacing.Spacing | None = None,
    *,
    low: float = 1e-9,
    high: float = 1e12,
    placed: Callable[[Settings], list[float]] | None = None,
    help: str = "",
) -> Number[float]:
    return Number(key, label, float(default), low, high, ladder, placed=placed, help=help)


@dataclass(frozen=True, eq=False)
class Choice(Control[str]):
    """One of a few options. A link stores the key, so that the wording is free to change."""

    options: Mapping[str, str]

    def from_link(self, text: str) -> str:
        if text not in self.options:
            raise InputError(f"{quoted(text)} cannot be used: give {', '.join(self.options)}.")
        return text

    def show(self, value: str) -> str:
        return self.options[value]


@dataclass(frozen=True, eq=False)
class Switch(Control[bool]):
    def from_link(self, text: str) -> bool:
        if text.lower() not in ("true", "false"):
            raise InputError(f"{quoted(text)} cannot be used: give true or false.")
        return text.lower() == "true"

    def to_link(self, value: bool) -> str:
        return str(value).lower()

    def show(self, value: bool) -> str:
        return "yes" if value else "no"


@dataclass(frozen=True, eq=False)
class Text(Control[str]):
    longest: int = 60
    check: Callable[[str], object] | None = None

    def from_link(self, text: str) -> str:
        if len(text) > self.longest:
            raise InputError(f"{quoted(text)} is too long: keep to {self.longest:,} characters.")
        if self.check:
            self.check(text)
        return self.fitted(text)

    def fitted(self, text: str) -> str:
        """Printable, and cut to the length that a link accepts."""
        return "".join(c if c.isprintable() else " " for c in text[: self.longest]).strip()


@dataclass(frozen=True)
class Group(Member):
    """Controls that apply only `when` some setting holds, or that stand together in a `row`."""

    members: Sequence[Member]
    when: Callable[[Settings], bool] = lambda _: True
    row: bool = False


def only(when: Callable[[Settings], bool], *members: Member) -> Group:
    return Group(members, when)


def row(*members: Member) -> Group:
    return Group(members, row=True)


def is_(control: Control[T], *values: T) -> Callable[[Settings], bool]:
    return lambda settings: settings[control] in values


def lines(members: Iterable[Member], settings: Settings | None) -> Iterator[list[Control[Any]]]:
    """The controls that apply, line by line. With no settings, all of them."""
    for member in members:
        if isinstance(member, Control):
            yield [member]
        elif isinstance(member, Group) and (settings is None or member.when(settings)):
            if member.row:
                yield flatten(member.members, settings)
            else:
                yield from lines(member.members, settings)


def flatten(members: Iterable[Member], settings: Settings | None = None) -> list[Control[Any]]:
    return list({c.key: c for line in lines(members, settings) for c in line}.values())
