"""From a user's rows to lots, oldest first, by the file's own names."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd

from bayeslab.core.charts import Axis
from bayeslab.core.controls import fitted
from bayeslab.core.formats import capital, counted, listed
from bayeslab.data.sample import Ids, Sample
from bayeslab.inference.numerics.arrays import Floats, Indices, floats

LONGEST_NAME = 30
_RUNS = 30
# The letters that the labels of an axis have room for on a phone.
_AXIS_LETTERS = 36
# The share of steps that must go one way for a file to be in order.
_IN_ORDER = 0.75
# The most by which serial numbers step on average.
_WIDEST_GAP = 3


@dataclass(frozen=True, eq=False)
class Order:
    # The place of each row's lot.
    places: Indices
    # What they are, in the plural: "lots", "batches", "days", or "runs" of consecutive rows.
    noun: str
    name: Callable[[int], str]
    # What stands before one name, and before several.
    one: str
    many: str

    def named(self, places: Indices, most: int = 4) -> str:
        """ "lot 12", or "lots 12 and 43"."""
        names = [self.name(int(place)) for place in places[-most:]]
        names += [f"{len(places) - most:,} earlier"] * (len(places) > most)
        return (self.one if len(places) == 1 else self.many) + listed(names) if names else ""

    def axis(self, count: int, title: str) -> Axis:
        room = max(_AXIS_LETTERS // (len(self.name(count - 1)) + 2), 2)
        marked = range(count - 1, -1, -count // room)[::-1]
        names, places = [self.name(at) for at in marked], [at + 1 for at in marked]
        return Axis(f"{capital(title)}, oldest first", 0, count + 1, names=names, places=places)

    def span(self, start: int, stop: int) -> str:
        """ "lots 26 to 40"."""
        if stop - start == 1:
            return self.one + self.name(start)
        first, last = self.name(start), self.name(stop - 1)
        if self.noun == "runs":
            first, last = first.partition("–")[0], last.partition("–")[2]
        return f"{self.many}{first} to {last}"


def order_of(sample: Sample) -> Order:
    """Rows with totals are lots. Pass/fail rows go by lot, else by day, else in runs."""
    rows, ids, days = len(sample.values), sample.ids, sample.days
    summary = sample.tallied or not sample.in_order
    items = summary or (sample.kind == "rate" and sample.sizes.max() == 1)
    # An id that most items have to themselves is a serial number.
    if ids and not (items and not summary and len(ids.names) > rows / 2):
        return _by_name(sample, ids)
    if not items:
        places = _inverse(_in_time(sample, np.arange(rows)))
        if days is not None and len(np.unique(days)) == rows:
            dates = np.sort(days)
            return Order(places, "lots", lambda at: str(dates[at]), "the lot of ", "the lots of ")
        return Order(places, "lots", _counting, "lot ", "lots ")
    if days is not None and days.min() < days.max():
        dates, places = np.unique(days, return_inverse=True)
        return Order(places, "days", lambda at: str(dates[at]), "", "")
    length = rows if summary or _is_sorted(sample.values) else max(-(-rows // _RUNS), 2)

    def run(at: int) -> str:
        return f"{sample.rows[at * length]:,}–{sample.rows[min((at + 1) * length, rows) - 1]:,}"

    return Order(np.arange(rows) // length, "runs", run, "rows ", "rows ")


def _counting(place: int) -> str:
    return f"{place + 1:,}"


def _is_sorted(outcomes: Floats) -> bool:
    """Whether the rarer outcome comes in solid blocks, which says nothing about time."""
    starts = np.append(0, np.flatnonzero(np.diff(outcomes)) + 1)
    lengths = np.diff(starts, append=len(outcomes))
    rarer = outcomes[starts] == (outcomes.mean() < 0.5)
    return len(starts) <= 2 or bool(np.median(lengths[rarer]) >= 4)


def _inverse(order: Indices) -> Indices:
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places


def _falls(values: Floats) -> float:
    """The share of the steps between unequal neighbours that go down."""
    steps = np.diff(values[~np.isnan(values)])
    return float((steps < 0).sum() / max(np.count_nonzero(steps), 1))


def _in_time(sample: Sample, rows: Indices, numbers: Floats | None = None) -> Indices:
    """These rows by date and then by number. Where neither tells, a newest-first file is turned."""
    keys = [] if numbers is None else [numbers]
    if sample.days is not None:
        keys.append(floats(sample.days[rows].view(np.int64)))
    if keys and _falls(keys[-1]) >= _IN_ORDER:
        rows, keys = rows[::-1], [key[::-1] for key in keys]
    return rows[np.lexsort(keys)] if keys else rows


def _numbers(ids: Ids) -> tuple[Floats, bool]:
    """The last number in each name, and whether the names are otherwise alike."""
    names: pd.Series = pd.Series(cast(Any, ids.names))
    if pd.api.types.is_numeric_dtype(names):
        return floats(names), True
    names = names.astype("str")
    digits = names.str.replace(r"^.*?([0-9]*)[^0-9]*$", r"\1", regex=True)
    numbers = digits.where(digits != "").astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
    return floats(numbers), names.str.rstrip("0123456789").nunique() == 1


def _by_name(sample: Sample, ids: Ids) -> Order:
    days, (numbers, alike) = sample.days, _numbers(ids)
    # A spell is a name on one day or, with no dates, on consecutive rows.
    if days is None:
        spells = np.cumsum(np.diff(ids.codes, prepend=ids.codes[0]) != 0)
    else:
        spells = pd.factorize(days.view(np.int64) * len(ids.names) + ids.codes)[0]
    firsts = _firsts(spells)
    # A row with no name stays beside the row before it.
    numbers = floats(pd.Series(numbers[ids.codes[firsts]]).ffill().bfill())
    timed = days is not None and days.min() < days.max()
    # Numbers with wide gaps, such as a supplier's, are no reason to reorder the file.
    serial = alike and np.ptp(numbers) < _WIDEST_GAP * len(ids.names)
    if timed:
        rows = _in_time(sample, firsts, numbers if alike else None)
    else:
        rows = firsts[::-1] if _falls(numbers) >= _IN_ORDER else firsts
    numbers, codes = numbers[spells[rows]], ids.codes[rows]
    new = np.diff(codes, prepend=-1) != 0
    restarts = _restarts(numbers[new], len(ids.names), timed)
    if serial and not timed and not restarts:
        rows = rows[np.argsort(numbers, kind="stable")]
    lots = np.cumsum(new) - 1 if restarts else pd.factorize(ids.codes[rows])[0]
    lot_of_spell, named_by = np.empty_like(lots), rows[_firsts(lots)]
    lot_of_spell[spells[rows]] = lots
    word, repeated = counted(1, ids.noun)[2:], len(named_by) > len(ids.names)

    def name(place: int) -> str:
        row = named_by[place]
        typed = ids.names[ids.codes[row]]
        if pd.isna([typed])[0]:
            return f"in row {sample.rows[row]:,}"
        text = f"{typed:.15g}" if isinstance(typed, float) else str(typed)
        if text.lower().startswith(f"{word} "):
            text = text[len(word) + 1 :]
        where = f" in row {sample.rows[row]:,}" if days is None else f" of {days[row]}"
        return fitted(text, LONGEST_NAME) + where * repeated

    return Order(lot_of_spell[spells], ids.noun, name, f"{word} ", f"{ids.noun} ")


def _firsts(codes: Indices) -> Indices:
    """Where each code first appears, for codes numbered in order of appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def _restarts(numbers: Floats, names: int, timed: bool) -> bool:
    """Whether the numbering starts again, so that a name which comes back is another lot."""
    landings = numbers[1:][np.diff(numbers) < 0]
    from_the_start = landings.size > 0 and bool((landings == numbers.min()).all())
    # A last row that goes back is a lot entered late, unless its date says otherwise.
    if landings.size == 1 and numbers[-1] < numbers[-2] and not timed:
        return False
    most_return = len(numbers) >= 1.5 * names
    return from_the_start or (most_return and (timed or 0 < _falls(numbers) <= 1 - _IN_ORDER))
