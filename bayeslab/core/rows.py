"""How rows of data reach a view.

Rows set a page's totals, and the totals are ordinary controls that links carry. The rows themselves
ride along for the charts that need them, for as long as the totals still match.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

from bayeslab.core.controls import Changes, Control, Member, Settings, flatten
from bayeslab.core.scene import strong
from bayeslab.data.mapping.outcomes import Preference
from bayeslab.data.sample import Kind, Sample

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Rows:
    kind: Kind
    sample: Sample
    # The file's name, or nothing for rows that ship with the app.
    source: str = ""
    # The columns that were used.
    columns: str = ""
    _results: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    def once(self, work: Callable[..., T], *args: Hashable) -> T:
        """`work(sample, *args)`, kept with the rows so that a drag does not repeat it."""
        # Only the latest result of each kind of work, as one can be as large as the rows.
        kept = self._results.get(work)
        if kept is None or kept[0] != args:
            kept = self._results[work] = args, work(self.sample, *args)
        return cast(T, kept[1])


@dataclass(frozen=True)
class DataForm:
    """The data that a page takes."""

    kind: Kind
    hint: str
    # The controls that hold the summary figures.
    summary: Sequence[Member]
    totals: Callable[[Sample], Changes]
    # What else new data change, such as the wording and the scale of the sliders.
    fresh: Callable[[Sample], Changes] = lambda _: {}
    # What replaces an example's prior, which was never a belief about these data.
    open_mind: Callable[[Sample], Changes] = lambda _: {}
    shipped: Callable[[Settings], Rows | None] = lambda _: None
    # What the data suggest for a control that the user has left alone.
    unless_set: Mapping[Control[Any], Callable[[Sample], Changes]] = field(default_factory=dict)
    # The totals in words, where a list of the summary's controls would not do.
    digest: Callable[[Settings], str] | None = None
    # Settings that an example has filled in, and that new data make it worth asking for.
    asks: Sequence[Member] = ()
    in_a_link: str = (
        "The link carries the totals, which give the same answer, without the charts and checks "
        "of single rows."
    )
    # Whether rows belong to the arms of a test, and whether to the phases of a process.
    grouped: bool = False
    phased: bool = False
    prefer: Preference = "success"

    def at_hand(self, settings: Settings) -> Iterator[Rows]:
        """The visitor's rows and the example's, where they are of this kind."""
        return (r for r in (settings.upload, self.shipped(settings)) if r and r.kind == self.kind)

    def rows(self, settings: Settings) -> Rows | None:
        """The rows behind the present totals, if there are any."""
        for rows in self.at_hand(settings):
            if all(settings[control] == value for control, value in rows.once(self.totals).items()):
                return rows
        return None

    def taking(self, rows: Rows, settings: Settings, start: Settings) -> Settings:
        """The settings with these rows in use. `start` tells which values the user has set."""
        totals = rows.once(self.totals)
        for control, value in totals.items():
            # What a link could not hold is refused now.
            control.from_link(control.to_link(value))
        changes = dict(rows.once(self.fresh))
        if all(settings[control] == start[control] for control in rows.once(self.open_mind)):
            changes |= rows.once(self.open_mind)
        for control, guess in self.unless_set.items():
            if settings[control] == start[control]:
                changes |= rows.once(guess)
        return replace(settings, upload=rows).changed({**changes, **totals})

    def figures(self, settings: Settings) -> str:
        """The totals in a line."""
        if self.digest:
            return self.digest(settings)
        return "; ".join(
            f"{c.title(settings)} {c.rounded(settings[c])}" for c in flatten(self.summary, settings)
        )

    def provenance(self, settings: Settings) -> str:
        """Where the numbers come from, and what was left out."""
        if rows := self.rows(settings):
            account = rows.sample.account
            return f"{rows.columns} in {rows.source}. {account}" if rows.source else account
        if settings.upload and settings.upload.kind == self.kind:
            return f"These are no longer the totals of {settings.upload.source}."
        if settings.upload:
            return (
                f"{strong('These are example numbers')}, not those of {settings.upload.source}."
                " Open “Your data” to read it as this kind of data."
            )
        return ""
