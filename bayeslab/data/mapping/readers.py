"""The numbers of each kind of data, read from their columns and checked."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.estimates import standard_errors
from bayeslab.data.mapping.outcomes import (
    are_usual,
    counted_label,
    main_two,
    opposite,
    without_placeholders,
)
from bayeslab.data.mapping.profile import whole_of
from bayeslab.data.mapping.source import Source
from bayeslab.data.reading.cells import keys_of, numbers_of, rows_labelled
from bayeslab.data.reading.numerals import is_number
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.numerics.arrays import Floats, Mask, floats

# A few gaps among readings are readings not taken. From this share on they may be zeros.
_MANY_GAPS = 0.2
_MOST_OUTCOMES = 5


@dataclass(frozen=True)
class Read:
    values: Floats
    sizes: Floats | None = None
    sds: Floats | None = None
    tallied: bool = False
    errors: Floats | None = None
    # Where a row has several readings, a column for each.
    block: Floats | None = None

    @classmethod
    def of_block(cls, block: Floats) -> "Read":
        """Each row's value is the mean of its readings."""
        counts = np.maximum(np.isfinite(block).sum(axis=1), 1)
        return cls(np.nansum(block, axis=1) / counts, block=block)


def _zeros(source: Source, columns: Columns, likely_from: float | None = 0) -> Mask:
    """The empty values to read as zero. A column that spells its zeros out means none by them."""
    spelled = (numbers_of(source.cells(columns.value))[0] == 0).any()
    return source.empty_is_zero(columns.value, "zero", likely_from=None if spelled else likely_from)


def _counted(source: Source, columns: Columns, *, whole: bool = True) -> Floats:
    read = source.counts if whole else source.amounts
    first = read(columns.value, "count", optional=_zeros(source, columns))
    return first + _further(source, columns.plus)


def _further(source: Source, names: tuple[str, ...]) -> Floats:
    """The sum of further classes, in which an empty cell says that there were none."""
    everywhere = np.ones_like(source.account.used)
    return floats(sum(source.counts(name, "count", optional=everywhere) for name in names))


def _rates(source: Source, columns: Columns) -> Read:
    if columns.others:
        others = source.counts(columns.others, "count") + _further(source, columns.besides)
        successes = _counted(source, columns)
        source.account.leave_out_empty(successes + others == 0, "trials")
        return Read(successes, successes + others)
    if not columns.size:
        each = (replace(columns, value=name) for name in (columns.value, *columns.plus))
        return Read(floats(np.max([_outcomes(source, one) for one in each], axis=0)))
    values, worded = numbers_of(source.cells(columns.value).iloc[:1000])
    if columns.positive or (worded.any() and np.isnan(values).all()):
        # Rows such as "B, yes, 61": an outcome, and how many had it.
        counted = _outcomes(source, columns)
        trials = source.counts(columns.size, "count")
        source.account.leave_out_empty(trials == 0, "trials")
        return Read(counted * trials, trials, tallied=True)
    trials = source.counts(columns.size, "total")
    has_some = numbers_of(source.cells(columns.value))[0] > 0
    source.account.leave_out_empty((trials == 0) & ~has_some, "trials")
    if whole := _whole_of_rates(source, columns):
        successes = np.rint(source.amounts(columns.value, "rate") / whole * trials)
    else:
        successes = _counted(source, columns, whole=not known.fit(columns.value, known.SPLIT_UP))
    source.account.refuse(
        successes > trials,
        lambda at: (
            f"has {successes[at]:,.0f} under {quoted(columns.value)} but only "
            f"{trials[at]:,.0f} under {quoted(columns.size)}. Correct it, swap the two columns, or"
            " count them per unit."
        ),
    )
    source.account.leave_out_empty(trials == 0, "trials")
    return Read(successes, trials)


def _whole_of_rates(source: Source, columns: Columns) -> int | None:
    rates = numbers_of(source.cells(columns.value))[0]
    whole = whole_of(rates, columns.value)
    if whole is None and columns.percent:
        source.account.remark(f"{quoted(columns.value)} is taken to be in percent")
        return 100
    if whole != 1 or not known.fit(columns.value, known.PERCENTS):
        return whole
    if "%" in str(source.cells(columns.value, typed=True).iloc[int(np.nanargmax(rates))]):
        return 1
    if columns.percent is None:
        most = np.nanmax(rates)
        raise Question(
            f"What does {most:g} under {quoted(columns.value)} mean?",
            "percent",
            {True: f"{most:g}%", False: f"{100 * most:g}%"},
        )
    return 100 if columns.percent else 1


def _outcomes(source: Source, columns: Columns) -> Floats:
    account = source.account
    labels = without_placeholders(source.outcomes(columns.value))
    # A column that says only "yes" may say "no" by staying empty.
    only = len(labels.names) == 1
    meaning = opposite(labels.names[0]) if only else "no"
    blank = source.empty_is_zero(columns.value, meaning, likely_from=0 if only else None)
    account.leave_out_empty((labels.codes < 0) & ~blank, "outcome")
    counts = np.bincount(labels.codes[account.used & ~blank], minlength=len(labels.names))
    commonest = main_two(labels.names, counts)
    names = tuple(labels.names[at] for at in commonest)
    # Beside yes and no a third label is a slip, but "purchase" can be one of many events.
    among_many = bool(columns.positive) and not are_usual([columns.positive or ""])
    if among_many:
        names = tuple(name for name, count in zip(labels.names, counts, strict=True) if count)
    third = account.used & ~(np.isin(labels.codes, commonest) | blank | among_many)
    has_a_few_more = np.count_nonzero(counts) <= _MOST_OUTCOMES and not any(map(is_number, names))
    account.refuse(
        third & (not has_a_few_more),
        lambda at: (
            f"has {quoted(labels.names[labels.codes[at]])} under {quoted(columns.value)}, "
            f"a third outcome beside {' and '.join(map(quoted, names))}. Correct it, or if the "
            "column holds counts, choose the column of totals too."
        ),
    )
    if not names:
        return np.zeros(len(labels.codes))
    if not columns.positive and all(map(is_number, names)) and not are_usual(names):
        raise InputError(
            f"{quoted(columns.value)} holds {' and '.join(names)}, not 1 and 0. "
            "Choose the column of totals, or the outcome that counts."
        )
    if not columns.positive and not are_usual(names) and not blank.any():
        if len(names) == 1:
            raise InputError(
                f"Every row says {quoted(names[0])}, which is no outcome such as yes or no. Type"
                " totals under “Summary figures”, or choose the outcome that counts."
            )
        raise Question("Which outcome counts as a success?", "positive", {n: n for n in names})
    positive = columns.positive or counted_label(names, columns.value, defects=False)
    if len(names) > 1 and keys_of((positive,))[0] not in keys_of(names):
        raise InputError(
            f"No row has {quoted(positive)} under {quoted(columns.value)}. "
            f"Choose {' or '.join(map(quoted, names[:8]))} as the outcome that counts."
        )
    counted = rows_labelled(labels, (positive,))
    if third.any():
        at = int(third.argmax())
        label = " or ".join(quoted(labels.names[code]) for code in pd.unique(labels.codes[third]))
        if columns.third is None:
            (other,) = (name for name in names if keys_of((name,)) != keys_of((positive,)))
            raise Question(
                f"Row {account.rows[at]} has {label} under {quoted(columns.value)}, a third outcome"
                f" ({third.sum():,} in all). What does it count as?",
                "third",
                {"counted": f"As {positive}", "other": f"As {other}", "skip": "Leave it out"},
            )
        if columns.third == "skip":
            account.leave_out(third, f"says {label}", f"say {label}")
        else:
            negation = "" if columns.third == "counted" else "not "
            account.remark(f"{label} is {negation}counted with {quoted(positive)}")
        counted = counted | (third & (columns.third == "counted"))
    # Where only the other outcome is spelled out, the empty cells are the ones that count.
    return (counted if counted.any() or not only else blank).astype(np.float64)


def _events(source: Source, columns: Columns) -> Read:
    exposure = source.amounts(columns.size, "exposure") if columns.size else None
    events = _counted(source, columns)
    if columns.size and exposure is not None:
        source.refuse((exposure == 0) & (events > 0), exposure, columns.size, "yet it has events")
        source.account.leave_out_empty(exposure == 0, "exposure")
    return Read(events, exposure)


def _waits(source: Source, columns: Columns) -> Read:
    return Read(source.amounts(columns.value, "value", optional=_zeros(source, columns, None)))


def _measurements(source: Source, columns: Columns) -> Read:
    if columns.across:
        if other := columns.size or columns.sd or columns.error or columns.frequency:
            raise InputError(
                f"Columns of single readings have no use for {quoted(other)}. Choose one or the"
                " other."
            )
        return Read.of_block(source.block((columns.value, *columns.across)))
    money = known.fit(columns.value, known.MONEY_WORDS)
    zeros = _zeros(source, columns, 0 if money else _MANY_GAPS)
    what = quoted(columns.value) if columns.predictor else "value"
    values = source.numbers(columns.value, what, optional=zeros)
    if (errors := standard_errors(source, columns, values)) is not None:
        return Read(values, errors=errors)
    if not columns.size and not columns.sd:
        return Read(values)
    if not columns.size or not columns.sd:
        raise InputError(
            "Rows of means need both a column of counts and a column of standard deviations. "
            "Choose both, or neither for one measurement in each row."
        )
    sizes = source.counts(columns.size, "count")
    source.account.leave_out_empty(sizes == 0, "observations")
    sds = source.amounts(columns.sd, "standard deviation", optional=sizes == 1)
    if known.is_standard_error(columns.sd):
        source.account.remark(f"{quoted(columns.sd)} is the standard error of the mean")
        return Read(values, sizes, sds * np.sqrt(sizes))
    return Read(values, sizes, np.sqrt(sds) if known.fit(columns.sd, known.VARIANCES) else sds)


def _categories(source: Source, columns: Columns) -> Read:
    if not columns.size:
        return Read(np.ones(len(source.account.rows)))
    shares = source.amounts(columns.size, "count")
    whole = whole_of(shares[source.account.used], columns.size)
    if whole is None:
        return Read(source.counts(columns.size, "count"))
    if columns.total is None:
        raise Question(
            f"{quoted(columns.size)} holds shares, and how sure they are depends on their total."
            " How many were counted in all?",
            "total",
            {},
        )
    source.account.remark(f"the shares are of {columns.total:,} in all")
    return Read(np.rint(shares / whole * columns.total))


READERS = {
    "rate": _rates,
    "count": _events,
    "wait": _waits,
    "measurement": _measurements,
    "category": _categories,
}
