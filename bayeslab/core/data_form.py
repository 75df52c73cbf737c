"""How data reach a view.

Rows set a page's totals, and the totals are ordinary controls that links carry. So is whatever else
the rows show that bears on the answer. The rows themselves ride along for the charts that need
them, for as long as the totals still match.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bayeslab.core.groups import flatten
from bayeslab.core.rows import Rows
from bayeslab.core.scene import strong
from bayeslab.core.settings import Changes, ListOf, Member, Settings
from bayeslab.data.sample import Purpose
from bayeslab.inference.kinds import Kind
from bayeslab.inference.observations import Observations


@dataclass(frozen=True)
class Findings:
    """What rows show beyond their totals, such as how much they vary."""

    controls: Sequence[Member]
    of: Callable[[Rows], Changes]
    # The findings outlast a slider's "what if", but lapse when one of these sizes is typed anew.
    sizes: Sequence[Member]

    def anew(self, rows: Rows | None) -> Changes:
        """Those of the rows, or with no rows, none."""
        nothing: Changes = {control: control.default for control in flatten(self.controls)}
        return {**nothing, **(rows.once(self.of) if rows else {})}


@dataclass(frozen=True)
class DataForm:
    """The data that a page takes."""

    kind: Kind
    hint: str
    # The controls that hold the summary figures.
    summary: Sequence[Member]
    # The settings as observations: one for each arm or category, or else just one.
    observations: Callable[[Settings], Sequence[Observations]]
    totals: Callable[[Rows], Changes]
    findings: Findings
    # What else new data change, given the settings that hold them: the wording, say.
    fresh: Callable[[Settings], Changes] = lambda _: {}
    shipped: Callable[[Settings], Rows | None] = lambda _: None
    # The same, for controls that the user may have set, and then keeps.
    suggested: Callable[[Settings], Changes] = lambda _: {}
    # The names of arms or categories. They come with the rows, which a new name leaves in use.
    names: ListOf[str] | None = None
    # The totals in words, where a list of the summary's controls would not do.
    digest: Callable[[Settings], str] | None = None
    # Settings that an example has filled in, and that new data make it worth asking for.
    asks: Sequence[Member] = ()
    # Where those describe the thing measured, and so must not outlast its data: their values for
    # new data, given the settings before and with them.
    answers: Callable[[Settings, Settings], Changes] | None = None
    # Where what the user has stated is in the units of particular columns: the settings with new
    # data, less whatever of that no longer applies, given the settings before.
    carried: Callable[[Settings, Settings], Settings] = lambda _before, after: after
    # For flips whose order is known, their coins.
    flips: Callable[[Settings], str] = lambda _: ""
    in_a_link: str = (
        "The link carries the totals and how much the rows varied, which give the same answer, "
        "without the charts and checks of single rows."
    )
    # Whether the totals that a link carries can be the rows themselves.
    links_rows: bool = False
    purpose: Purpose = "estimate"

    def at_hand(self, settings: Settings) -> Iterator[Rows]:
        """The visitor's rows and the example's, where they are of this kind."""
        both = settings.upload, self.shipped(settings)
        return (rows for rows in both if rows and rows.sample.kind == self.kind)

    def rows(self, settings: Settings) -> Rows | None:
        """The rows behind the present totals, if there are any."""
        for rows in self.at_hand(settings):
            if all(settings[control] == value for control, value in rows.once(self.totals).items()):
                return rows
        return None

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
            return f"From {rows.source}: {rows.columns}. {account}" if rows.source else account
        if settings.upload and settings.upload.sample.kind == self.kind:
            return f"These are no longer the totals of {settings.upload.source}."
        if settings.upload:
            return (
                f"{strong('These are example numbers')}, not those of {settings.upload.source}."
                " Open “Your data” to read it as this kind of data."
            )
        if not settings.whose("rows").isdisjoint(flatten(self.summary, settings)):
            return (
                f"{strong('The rows are gone')}, and with them their charts and checks. Only a"
                " file's totals, and how much its rows varied, outlast a link, a reload or another"
                " file."
            )
        return ""
