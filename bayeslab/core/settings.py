"""The values of a page's controls. A view reads nothing else."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple, TypeVar, cast, overload

from bayeslab.core.nouns import Nouns, Say, renamer
from bayeslab.core.rows import Rows
from bayeslab.inference.kinds import Kind

T = TypeVar("T")


class Member:
    """What a panel lists: a control, or a group of them."""


class Within(NamedTuple):
    """Where a value is kept that is part of another control's text, as a number is of a recipe."""

    host: "Control[str]"
    read: Callable[[str], Any]
    written: Callable[[str, Any], str]


@dataclass(frozen=True, eq=False)
class Control(Member, ABC, Generic[T]):
    key: str
    label: "Label"
    default: T
    help: str = field(default="", kw_only=True)
    # Its label in a row, under the name of the arm that the full label repeats.
    short: "Label" = field(default="", kw_only=True)
    within: Within | None = field(default=None, kw_only=True)
    # Whether its value is a name of the user's, which no change of wording may touch.
    names_things: bool = field(default=False, kw_only=True)

    @property
    def stored(self) -> "Control[Any]":
        """The control that links and origins know it by."""
        return self.within.host if self.within else self

    def title(self, settings: "Settings") -> str:
        return settings.say(self.label if isinstance(self.label, str) else self.label(settings))

    def heading(self, settings: "Settings") -> str:
        return settings.say(self.short if isinstance(self.short, str) else self.short(settings))

    @abstractmethod
    def from_link(self, text: str) -> T:
        """The value that a link spells so, or an InputError that says what would do."""

    def held(self, value: Any) -> T:
        """A value that the program sets, as it is stored. One of another type is a bug."""
        if type(value) is not type(self.default):
            raise TypeError(f"{self.key} cannot hold {value!r}")
        return value

    def to_link(self, value: T) -> str:
        return str(value)

    def from_box(self, text: str) -> T:
        return self.from_link(text)

    def names_in(self, value: T) -> Sequence[str]:
        return [str(value)] if self.names_things and value else []

    def show(self, value: T) -> str:
        return str(value)

    def rounded(self, value: T) -> str:
        """For reading, where `show` is for typing back."""
        return self.show(value)


Changes = Mapping[Control[Any], object]


@dataclass(frozen=True, eq=False)
class ListOf(Member, Generic[T]):
    """A value for each arm, category or hypothesis, of which `length` says how many are in use."""

    length: Control[int]
    cells: Sequence[Control[T]]

    def __getitem__(self, row: int) -> Control[T]:
        return self.cells[row]

    def filled(self, values: Iterable[object]) -> Changes:
        """The changes that put these values in the first cells."""
        return dict(zip(self.cells, values, strict=False))

    def cleared_from(self, row: int) -> Changes:
        """So that a link does not carry the further rows of an earlier file."""
        return {cell: cell.default for cell in self.cells[row:]}


Origin = Literal["example", "user", "rows"]
"""Whose a value is. What the app fills in counts with the example's: it gives way to new data."""


@dataclass(frozen=True)
class Settings:
    """The value of every control of a page, and the visitor's own rows if there are any.

    To read or change a control that the page has not declared is a bug, and raises `KeyError`.
    """

    values: Mapping[Control[Any], Any]
    upload: Rows | None = None
    # Of the values that are not the example's.
    origins: Mapping[Control[Any], Origin] = field(default_factory=dict)
    # What went with another kind of data, such as its arms' names, for when that is chosen again.
    aside: Mapping[Kind, Changes] = field(default_factory=dict, compare=False)

    @overload
    def __getitem__(self, control: Control[T]) -> T: ...

    @overload
    def __getitem__(self, control: ListOf[T]) -> list[T]: ...

    def __getitem__(self, control: Control[T] | ListOf[T]) -> T | list[T]:
        if isinstance(control, ListOf):
            return [self[cell] for cell in control.cells[: self[control.length]]]
        if control.within:
            return cast(T, control.within.read(self[control.within.host]))
        return cast(T, self.values[control])

    def changed(self, changes: Changes) -> "Settings":
        if undeclared := [control.key for control in changes if control.stored not in self.values]:
            raise KeyError(f"The page does not declare {undeclared}")
        values = dict(self.values)
        for control, value in changes.items():
            held, within = control.held(value), control.within
            values[control.stored] = within.written(values[within.host], held) if within else held
        return replace(self, values=values)

    def set_by(self, origin: Origin, changes: Changes) -> "Settings":
        """Change these values, and record whose they are. `changed` leaves origins alone."""
        origins = {**self.origins, **{control.stored: origin for control in changes}}
        own = {control: whose for control, whose in origins.items() if whose != "example"}
        return replace(self.changed(changes), origins=own)

    def whose(self, origin: Literal["user", "rows"]) -> set[Control[Any]]:
        return {control for control, whose in self.origins.items() if whose == origin}

    def only(self, controls: Iterable[Control[Any]]) -> dict[Control[Any], Any]:
        return {control: self[control] for control in controls}

    def differences(self, other: "Settings") -> set[Control[Any]]:
        return {control for control, value in self.values.items() if value != other[control]}

    @cached_property
    def nouns(self) -> Nouns:
        """The values of those controls in `own_words`."""
        by_key = self.by_key()
        keys = "event_name", "trial_name", "other_name", "quantity"
        return Nouns(*(by_key.get(key, "") for key in keys))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Whatever the user has named or uploaded."""
        typed = (name for control, value in self.values.items() for name in control.names_in(value))
        return (*typed, *(self.upload.texts if self.upload else ()))

    @property
    def is_renamed(self) -> bool:
        return self.nouns != Nouns()

    @cached_property
    def _renamer(self) -> Say:
        return renamer(self.nouns, self.names)

    def say(self, text: str) -> str:
        """A fixed phrase of the app's, with the user's nouns."""
        return self._renamer(text) if self.is_renamed else text

    def by_key(self) -> dict[str, Any]:
        return {control.key: value for control, value in self.values.items()}


Label = str | Callable[[Settings], str]
