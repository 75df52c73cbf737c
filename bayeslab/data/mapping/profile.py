"""What a column looks like, from its name and a sample of its cells."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.outcomes import are_usual, main_two, without_placeholders
from bayeslab.data.reading.cells import labels_of, numbers_of
from bayeslab.data.reading.dates import are_dates
from bayeslab.data.reading.text import sample_positions
from bayeslab.data.reading.totals import total_rows
from bayeslab.data.sample import Labels
from bayeslab.data.vocabulary import fit
from bayeslab.inference.numerics.arrays import Floats

_SAMPLE = 2000
_MISSING_CODES = (-99, -99.9, -99.99, -200, -999, -999.9, -999.99, -9999, -99999, 999, 9999, 99999)


class Profile:
    """What a sample of one column shows."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        self.name, self.cells = name, cells
        values, words = numbers_of(cells)
        values = np.clip(values, -1e100, 1e100)  # So that their squares stay finite.
        self.values = np.where(
            np.isin(values, [c for c in _MISSING_CODES if c < 0]), np.nan, values
        )
        self.numbers = self.values[~np.isnan(self.values)]
        self.is_numeric = len(self.numbers) >= max(1, words.sum())

    @cached_property
    def labels(self) -> Labels:
        return labels_of(self.cells)

    @cached_property
    def outcomes(self) -> list[str]:
        """Its labels if they are outcomes, but for a few wrong ones that extraction will name."""
        labels = without_placeholders(self.labels)
        counts = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.names))
        main = main_two(labels.names, counts)
        names, share = [labels.names[at] for at in main], counts[main].sum() / max(counts.sum(), 1)
        enough = 0.95 if self.is_numeric else 0.7
        if are_usual(names):
            return names if share >= enough else []
        counted = self.is_numeric and (known.counts_things(self.name) or not self.is_count)
        return names if share == 1 and not counted else []

    @cached_property
    def is_count(self) -> bool:
        if not self.is_numeric or self.fit(known.DERIVED):
            return False
        split_up = self.fit(known.SPLIT_UP) and self.numbers.max() > 1
        counts = (self.numbers >= 0) & ((self.numbers == np.rint(self.numbers)) | bool(split_up))
        return bool(counts.mean() >= (0.5 if known.counts_things(self.name) else 0.95))

    @cached_property
    def is_share(self) -> bool:
        return self.is_numeric and whole_of(self.numbers, self.name) is not None

    @cached_property
    def identifies(self) -> str:
        """What a column such as "user_id" or "Lot no." tells apart, or nothing."""
        said = known.words(self.name)
        stem = [word for word in said if word not in known.ID_WORDS]
        if said == ["id"]:
            return "id"
        if said == ["sample"] and self._holds_sizes():
            return ""
        # "Number of user" would be a count.
        named = len(stem) == 1 and stem[0] in known.PEOPLE + known.PLACES and said[0] != "#"
        return stem[-1] if named or (stem and said[-1] == "id") else ""

    @cached_property
    def holds_dates(self) -> bool:
        # "machine_days" holds numbers that a spreadsheet could take for dates.
        if self.is_numeric and not set(known.words(self.name)) & set(known.DATES):
            return False
        cells = self.cells.dropna()
        return len(cells) > 0 and are_dates(cells.iloc[:3]) and are_dates(cells)

    @cached_property
    def is_id(self) -> bool:
        said = known.words(self.name)
        if self.identifies:
            return True
        # "Week 8" heads what was measured in that week.
        numbered = any(map(str.isdigit, self.name)) and said != ["unnamed"]
        if said and said != ["sample"] and set(said) <= known.IDENTIFIERS and not numbered:
            # "Number" and "No." can also head counts, which are not in rising order.
            return said not in (["number"], ["no"], ["num"]) or self._rises(by_one=False)
        if known.counts_things(self.name) or self.fit(known.MEASUREMENTS + known.EXPOSURES):
            return False
        return len(self.numbers) >= 4 and self._rises(by_one=len(self.numbers) < 30)

    @cached_property
    def counts_off(self) -> bool:
        """Whether it only numbers the rows. A sample of a long table skips with them."""
        if len(self.numbers) != len(self.cells) or len(self.numbers) < 3:
            return False
        steps, rows = np.diff(self.numbers), np.diff(self.cells.index)
        return self.numbers[0] in (0, 1) and bool(((steps == rows) | (steps == 1)).all())

    @cached_property
    def repeats(self) -> bool:
        return bool(len(self.labels.names) < self.cells.count())

    def fit(self, vocabulary: Sequence[str]) -> float:
        return fit(self.name, vocabulary)

    def _holds_sizes(self) -> bool:
        """Whether its numbers recur like the sizes in a sampling table, and do not count off."""
        distinct = len(np.unique(self.numbers))
        counts_off = distinct > 1 and bool(np.isin(np.diff(self.numbers), (0, 1)).all())
        return (
            self.is_count
            and 2 * distinct <= len(self.numbers)
            and self.numbers.min() > 1
            and not counts_off
        )

    def _rises(self, *, by_one: bool) -> bool:
        before, after = self.numbers[:-1], self.numbers[1:]
        rises = after == before + 1 if by_one else after > before
        return bool(rises.size and rises.all() and (self.numbers == np.rint(self.numbers)).all())


def profiles(table: pd.DataFrame) -> list[Profile]:
    sample = table.iloc[sample_positions(len(table), min(_SAMPLE, 200_000 // table.shape[1]))]
    totals = total_rows(sample)
    if totals.any() and not totals.all():
        sample = sample[~totals]
    return [Profile(name, sample[name]) for name in table.columns]


def whole_of(numbers: Floats, name: str) -> int | None:
    """What a column of shares is out of: 1, or by its name 100 or a million. Else None."""
    numbers = numbers[~np.isnan(numbers)]
    if not numbers.size or numbers.min() < 0:
        return None
    if numbers.max() <= 1 and (numbers % 1).any():
        return 1
    if fit(name, ("ppm",)):
        return 10**6
    return 100 if numbers.max() <= 100 and fit(name, known.PERCENTS) else None


def named(columns: Iterable[Profile], vocabulary: Sequence[str]) -> Profile | None:
    """The first of the columns whose names are most surely in the vocabulary."""
    fitting = (column for column in columns if column.fit(vocabulary))
    return max(fitting, key=lambda column: column.fit(vocabulary), default=None)


def name_of(column: Profile | None) -> str | None:
    return column.name if column else None


def missing_code(cells: pd.Series) -> str:
    """A customary code such as -999, where it lies far outside all the other values."""
    values, _ = numbers_of(cells)
    values = np.clip(values[~np.isnan(values)], -1e100, 1e100)
    for code in (values.min(), values.max()) if values.size else ():
        if code not in _MISSING_CODES or not (rest := values[values != code]).size:
            continue
        gap, span = np.abs(rest - code).min(), np.ptp(rest)
        if code < 0 and (rest.min() >= 0 or (rest.size > 1 and gap > 2 * span)):
            return f"{code:g}"
        if rest.size > 3 and gap > 5 * max(span, np.abs(rest).max()):
            return f"{code:g}"
    return ""
