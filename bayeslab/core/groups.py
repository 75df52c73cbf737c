"""Controls that stand together, or that apply only at times."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from bayeslab.core.controls import Number
from bayeslab.core.settings import Control, ListOf, Member, Settings

T = TypeVar("T")


@dataclass(frozen=True)
class Group(Member):
    """Controls that apply only `when` some setting holds, or that stand together in a `row`."""

    members: Sequence[Member]
    when: Callable[[Settings], bool] = lambda _: True
    row: bool = False


@dataclass(frozen=True)
class Varying(Member):
    """Controls that come and go with the settings, and that are kept within others."""

    members: Callable[[Settings], Sequence[Member]]


def only(when: Callable[[Settings], bool], *members: Member) -> Group:
    return Group(members, when)


def list_of(length: Number[int], cell: Callable[[int], Control[T]]) -> ListOf[T]:
    """A cell for each row that `length` allows, made from the row's position."""
    return ListOf(length, [cell(row) for row in range(int(length.high))])


def rows(length: Number[int], *columns: Member) -> list[Group]:
    """A line for each row in use. A column is a list, or a group of lists that apply at times."""

    def cell(column: Member, row: int) -> Member:
        if isinstance(column, Group):
            return replace(column, members=[cell(each, row) for each in column.members])
        assert isinstance(column, ListOf)
        return column[row]

    def line(row: int) -> Group:
        return Group([cell(c, row) for c in columns], lambda s: row < s[length], row=True)

    return [line(row) for row in range(int(length.high))]


def table(length: Number[int], *columns: Member) -> Group:
    """The rows, under a box for their number."""
    return Group([length, *rows(length, *columns)])


def is_(control: Control[T], *values: T) -> Callable[[Settings], bool]:
    return lambda settings: settings[control] in values


def lines(members: Iterable[Member], settings: Settings | None) -> Iterator[list[Control[Any]]]:
    """The controls that apply, line by line. With no settings, all of them."""
    for member in members:
        if isinstance(member, Control):
            yield [member]
        elif isinstance(member, ListOf):
            used = None if settings is None else settings[member.length]
            yield from ([cell] for cell in member.cells[:used])
        elif isinstance(member, Varying) and settings:
            yield from lines(member.members(settings), settings)
        elif isinstance(member, Group) and (settings is None or member.when(settings)):
            if member.row:
                yield flatten(member.members, settings)
            else:
                yield from lines(member.members, settings)


def flatten(members: Iterable[Member], settings: Settings | None = None) -> list[Control[Any]]:
    return list(dict.fromkeys(c for line in lines(members, settings) for c in line))
