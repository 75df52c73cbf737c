"""A user's rows, or an example's, with what has been worked out from them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast

from bayeslab.data.nouns import Proposed
from bayeslab.data.sample import Sample

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Rows:
    sample: Sample
    # The file's name, or nothing for rows that ship with the app.
    source: str = ""
    # The columns that were used, in words.
    columns: str = ""
    words: Proposed = field(default_factory=Proposed)
    _results: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """Whatever a scene may quote from the user's table, other than its ids."""
        lists = [each.names for each in (self.sample.groups, self.sample.segments) if each]
        names = (name for each in lists for name in each)
        return (self.source, self.columns, self.sample.account, *names)

    def once(self, work: Callable[..., T], *args: Hashable) -> T:
        """`work(rows, *args)`, kept with the rows so that a drag does not repeat it."""
        # Only the latest result of each kind of work, as one can be as large as the rows.
        kept = self._results.get(work)
        if kept is None or kept[0] != args:
            kept = self._results[work] = args, work(self, *args)
        return cast(T, kept[1])
