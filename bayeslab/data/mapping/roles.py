"""Guesses at the role of each column, from its name and a sample of its cells."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.outcomes import Preference, are_usual, without_placeholders
from bayeslab.data.reading.cells import labels_of, numbers_of
from bayeslab.data.reading.dates import are_dates
from bayeslab.data.reading.text import spread
from bayeslab.data.sample import Kind, Labels
from bayeslab.data.vocabulary import fit

_SAMPLE = 2000
_MISSING_CODES = (-99, -99.9, -99.99, -200, -999, -999.9, -999.99, -9999, -99999, 999, 9999, 99999)
#: Bounds the search for a pair of successes and trials in a very wide table.
_PAIRED = 30


class Profile:
    """What a sample of one column shows."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        self.name, self.cells = name, cells
        values, words = numbers_of(cells)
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
        names = [labels.names[at] for at in np.sort(np.argsort(-counts, kind="stable")[:2])]
        share = np.sort(counts)[-2:].sum() / max(counts.sum(), 1)
        enough = 0.95 if self.is_numeric else 0.7
        if are_usual(names):
            return names if share >= enough else []
        counted = self.is_numeric and known.counts_things(self.name)
        return names if share == 1 and not counted else []

    @cached_property
    def is_count(self) -> bool:
        if not self.is_numeric or self.fit(known.DERIVED):
            return False
        counts = (self.numbers >= 0) & (self.numbers == np.rint(self.numbers))
        return bool(counts.mean() >= (0.5 if known.counts_things(self.name) else 0.95))

    @cached_property
    def is_id(self) -> bool:
        said = known.words(self.name)
        if said and (said[-1] in ("id", "userid", "uid", "uuid") or set(said) <= known.IDENTIFIERS):
            # "Number" and "No." can also head counts, which are not in rising order.
            return said not in (["number"], ["no"], ["num"]) or self._rises(by_one=False)
        if known.counts_things(self.name) or self.fit(known.MEASUREMENTS + known.EXPOSURES):
            return False
        return len(self.numbers) >= 4 and self._rises(by_one=len(self.numbers) < 30)

    def fit(self, vocabulary: Sequence[str]) -> float:
        return fit(self.name, vocabulary)

    def _rises(self, *, by_one: bool) -> bool:
        before, after = self.numbers[:-1], self.numbers[1:]
        rises = after == before + 1 if by_one else after > before
        return bool(rises.all() and (self.numbers == np.rint(self.numbers)).all())


Choice = tuple[Profile, Profile | None, Profile | None]


def profiles(table: pd.DataFrame) -> list[Profile]:
    sample = table.iloc[spread(len(table), min(_SAMPLE, 200_000 // table.shape[1]))]
    return [Profile(name, sample[name]) for name in table.columns]


def measured(columns: list[Profile], kind: Kind, prefer: Preference) -> Choice:
    """The columns of values, sizes and standard deviations."""
    filled = [column for column in columns if column.cells.count()] or columns
    usable = [column for column in filled if not column.is_id] or filled
    numeric = [column for column in usable if column.is_numeric]
    counts = [column for column in numeric if column.is_count]
    wanted = known.SUCCESSES + known.DEFECTS
    if prefer == "defect":
        wanted = known.DEFECTS + known.SUCCESSES
    if kind == "rate":
        return _rate(usable, counts, wanted)
    if kind == "category":
        return _category(usable, counts)
    if not numeric:
        return usable[0], None, None
    if kind == "count":
        return _count(numeric, counts, wanted)
    if kind == "measurement":
        mean, sd = _named(numeric, known.MEANS), _named(numeric, known.SPREADS)
        size = _named(counts, known.FREQUENCIES + known.TRIALS)
        if mean and sd and size and mean is not sd:
            return mean, size, sd
    names = known.WAITS if kind == "wait" else known.MEASUREMENTS

    def merit(column: Profile) -> tuple[bool, float, bool]:
        possible = kind != "wait" or (column.numbers >= 0).mean() > 0.7
        return possible and not are_usual(column.outcomes), column.fit(names), not column.is_count

    return max(numeric, key=merit), None, None


def _rate(usable: list[Profile], counts: list[Profile], wanted: Sequence[str]) -> Choice:
    outcomes = [column for column in usable if are_usual(column.outcomes)]
    outcome = _best(outcomes, lambda column: (column.fit(wanted) > 0, len(column.outcomes)))
    sizes = [c for c in usable if c in counts or (c.is_numeric and c.fit(known.TRIALS[:1]))]
    pairs = [
        (value, size)
        for value in counts[:_PAIRED]
        for size in sizes[:_PAIRED]
        if value is not size and _can_be_out_of(value, size)
    ]
    named = [(value, size) for value, size in pairs if value.fit(wanted) and size.fit(known.TRIALS)]
    if outcome and not outcome.is_numeric:
        weight = _named(counts, known.FREQUENCIES[:4])
        if weight and len(known.words(weight.name)) == 1 and not named:
            return outcome, weight, None
    if named or (pairs and not outcome):
        value, size = max(
            named or pairs, key=lambda pair: (pair[0].fit(wanted), pair[1].fit(known.TRIALS))
        )
        return value, size, None
    two = [column for column in usable if len(column.outcomes) == 2]
    other = _best(two[::-1], lambda column: (column.fit(wanted), -column.fit(known.GROUPS)))
    return outcome or other or _named(counts, wanted) or (counts or usable)[-1], None, None


def _can_be_out_of(value: Profile, size: Profile) -> bool:
    """A wrong row must not hide an obvious pair: it is for extraction to name that row."""
    if are_usual(value.outcomes) and np.median(size.numbers) < 10:
        return False  # Whether each customer bought, beside their number of visits.
    obvious = value.fit(known.SUCCESSES + known.DEFECTS) and size.fit(known.TRIALS)
    over = np.count_nonzero(value.values > size.values)
    return bool(over <= (0.5 if obvious else 0.1) * len(value.numbers))


def _count(numeric: list[Profile], counts: list[Profile], wanted: Sequence[str]) -> Choice:
    def merit(column: Profile) -> tuple[bool, float, bool]:
        exposure = column.fit(known.EXPOSURES + known.TRIALS[:9]) > 0
        return not exposure, column.fit((*known.EVENTS, *wanted)), not are_usual(column.outcomes)

    value = max(counts or numeric, key=merit)
    others = [column for column in numeric if column is not value and not column.fit(known.DERIVED)]
    return value, _named(others, known.EXPOSURES + known.TRIALS), None


def _category(usable: list[Profile], counts: list[Profile]) -> Choice:
    def merit(column: Profile) -> tuple[bool, bool, float]:
        few = 2 <= len(column.labels.names) <= 50 and not _holds_dates(column)
        return few, not column.is_numeric, column.fit(known.CATEGORIES)

    value = max(usable, key=lambda column: (*merit(column), -column.fit(known.FREQUENCIES)))
    others = [column for column in counts if column is not value]
    if len(value.labels.names) == value.cells.count() and others:
        return value, _named(others, known.FREQUENCIES) or others[0], None
    return value, _named(others, known.FREQUENCIES[:3]), None


def date(columns: list[Profile], table: pd.DataFrame) -> Profile | None:
    """A column with a date in every row: one with gaps would cost the user rows."""
    dated = [c for c in columns if _holds_dates(c) and not table[c.name].hasnans]
    return _best(dated, lambda column: column.fit(known.DATES))


def group(columns: list[Profile]) -> Profile | None:
    def merit(column: Profile) -> tuple[bool, float, bool, int]:
        names = column.labels.names
        control = any(fit(name, known.CONTROLS[:6]) for name in names)
        return control, column.fit(known.GROUPS), not are_usual(column.outcomes), -len(names)

    return _best(
        (
            column
            for column in columns
            if 2 <= len(column.labels.names) <= (50 if column.fit(known.GROUPS) else 10)
            and (column.fit(known.GROUPS) or not (column.is_numeric or _holds_dates(column)))
        ),
        merit,
    )


def segment(columns: list[Profile], arms: Profile) -> Profile | None:
    """A column of a few labels, each of which is found in more than one arm."""

    def crosses(column: Profile) -> bool:
        count = len(column.labels.names)
        if column.is_numeric or are_usual(column.outcomes) or not 2 <= count <= 20:
            return False
        met = set(zip(column.labels.codes.tolist(), arms.labels.codes.tolist(), strict=True))
        return len(met) >= 2 * count and not _holds_dates(column)

    return _best(filter(crosses, columns), lambda column: column.fit(known.SEGMENTS))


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


def _holds_dates(column: Profile) -> bool:
    if column.is_numeric and not column.fit(known.DATES[:5]):
        return False
    return are_dates(column.cells.iloc[:3]) and are_dates(column.cells)


def _named(columns: Iterable[Profile], vocabulary: Sequence[str]) -> Profile | None:
    return _best((c for c in columns if c.fit(vocabulary)), lambda column: column.fit(vocabulary))


def _best(
    columns: Iterable[Profile], merit: Callable[[Profile], float | tuple[float, ...]]
) -> Profile | None:
    """The first of the best."""
    return max(columns, key=merit, default=None)
