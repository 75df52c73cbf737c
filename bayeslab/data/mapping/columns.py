"""Which column is what, and the answers to what a file does not settle."""

from dataclasses import dataclass
from typing import Literal

from bayeslab.errors import InputError, quoted
from bayeslab.inference.numerics.validation import store, whole


@dataclass(frozen=True)
class Columns:
    """Each field is also a keyword of `bayeslab.ask`, and docs/api.md describes them."""

    value: str
    # Trials, exposure, the number behind a mean, or a category's count.
    size: str | None = None
    # How many had the other outcome, in place of `size`.
    others: str | None = None
    sd: str | None = None
    # The label that counts, where `value` holds outcomes.
    positive: str | None = None
    group: str | None = None
    control: str | None = None
    unit: str | None = None
    date: str | None = None
    segment: str | None = None
    filter_column: str | None = None
    # Empty for all rows. With None they are all used unless the column's groups of lots differ.
    filter_values: tuple[str, ...] | None = None
    # A code such as -999, or several with semicolons between them.
    missing: str = ""
    # Further counts that are added to `value`, such as other classes of defect.
    plus: tuple[str, ...] = ()
    # Further counts that are added to `others`.
    besides: tuple[str, ...] = ()
    # How many times each row's value came up.
    frequency: str | None = None
    # Further columns of readings. A row is then a subgroup or a `group`, or else a column is one.
    across: tuple[str, ...] = ()
    # The standard error of each estimate.
    error: str | None = None
    # The ends of each estimate's interval; for measured parts, the specification limits.
    lower: str | None = None
    upper: str | None = None
    nominal: str | None = None
    tolerance: str | None = None
    # For a line, x.
    predictor: str | None = None

    # Left at None, each of these is asked about where it would change the answer.
    day_first: bool | None = None
    empty: Literal["zero", "skip"] | None = None
    counts: Literal["defects", "good"] | None = None
    # What a third label beside two outcomes, such as "rework", is.
    third: Literal["counted", "other", "skip"] | None = None
    shared_ids: Literal["separate", "paired", "skip"] | None = None
    running_totals: bool | None = None
    # Whether a lot's rows, one for each class of defect, are about the same items.
    same_items: bool | None = None
    # Whether a unit counts once, as a success if any of its rows is one.
    any_row: bool | None = None
    # Whether rates are percentages, where their name and their size leave it open.
    percent: bool | None = None
    # What becomes of a part's reading that lies far beyond all the rest.
    slips: Literal["skip", "keep"] | None = None
    # How many the shares of categories are out of.
    total: int | None = None

    def __post_init__(self) -> None:
        for keyword, options in _ANSWERS.items():
            if (answer := getattr(self, keyword)) not in (None, *options):
                wanted = " or ".join(map(repr, options))
                raise InputError(f"{quoted(answer)} is no answer for {keyword}: give {wanted}.")
        if self.total is not None:
            whole("total", self.total, least=1)
        for keyword in ("plus", "besides", "across", "filter_values"):
            if (names := getattr(self, keyword)) is not None:
                listed = [names] if isinstance(names, str) else names
                store(self, **{keyword: tuple(map(str, listed))})
        if self.filter_values and not self.filter_column:
            raise InputError("filter_values needs a filter_column: name the column that has them.")
        store(self, missing="" if self.missing is None else str(self.missing))
        for keyword in ("positive", "control"):
            if (label := getattr(self, keyword)) is not None:
                store(self, **{keyword: str(label)})

    @property
    def result(self) -> str:
        """What is measured or counted, in words."""
        if self.across:
            return f"{quoted(self.value)} to {quoted(self.across[-1])}"
        summed = " + ".join(map(quoted, (self.value, *self.plus)))
        return summed + (f" = {quoted(self.positive)}" if self.positive else "")


#: The keywords that only some pages, or some kinds of data, have a use for.
PARTICULAR = ("across", "error", "lower", "upper", "nominal", "tolerance", "predictor")
_GENERAL = ("value", "size", "others", "sd", "frequency", "group", "unit", "date", "segment")
#: The keywords that name columns.
ROLES = _GENERAL + PARTICULAR
_ABOUT_THE_VALUE = (
    "positive",
    "missing",
    "counts",
    "empty",
    "any_row",
    "running_totals",
    "percent",
    "third",
    "slips",
)
#: What was chosen about a column lapses when another takes its place.
LAPSE_WITH = {
    "kind": (*_ABOUT_THE_VALUE, "size", "others", "sd", *PARTICULAR),
    "value": (*_ABOUT_THE_VALUE, "size", "others", "across"),
    "predictor": ("day_first",),
    "error": ("size", "sd", "lower", "upper"),
    "frequency": ("kind", "value", "size", "others"),
    "positive": ("counts", "third"),
    "size": ("others", "positive", "total", "running_totals", "same_items"),
    "others": ("size",),
    "group": ("control", "shared_ids"),
    "unit": ("shared_ids", "any_row"),
    "date": ("day_first",),
    "filter_column": ("filter_values",),
    "filter_values": ("slips",),
}
_ANSWERS = {
    "day_first": (True, False),
    "running_totals": (True, False),
    "any_row": (True, False),
    "same_items": (True, False),
    "percent": (True, False),
    "empty": ("zero", "skip"),
    "counts": ("defects", "good"),
    "third": ("counted", "other", "skip"),
    "slips": ("skip", "keep"),
    "shared_ids": ("separate", "paired", "skip"),
}
