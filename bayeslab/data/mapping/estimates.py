"""How sure each row's estimate is, as a standard error, however the table states it."""

import re

import numpy as np
from scipy import special

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.profile import Profile, named
from bayeslab.data.mapping.source import Source
from bayeslab.errors import InputError, quoted
from bayeslab.inference.numerics.arrays import Floats, floats

# An interval's longer side may be this many times its shorter one, for rounding.
_LOPSIDED = 1.5
_VAGUE = (["low"], ["high"], ["l"], ["u"])


def doubt_columns(columns: list[Profile]) -> tuple[Profile | None, Profile | None, Profile | None]:
    """The columns that give a spread or an error, and the two ends of an interval.

    "Errors", "margin", "low" and "high" mean other things too, unless an estimate is beside them.
    """
    has_estimate = named(columns, known.ESTIMATES) is not None
    sure = [c for c in columns if has_estimate or known.words(c.name) not in _VAGUE]
    by_name = {column.name.replace(" ", ""): column for column in columns}
    lower = named(sure, known.LOWER_ENDS) or by_name.get(known.QUANTILES[0])
    upper = named(sure, known.UPPER_ENDS) or by_name.get(known.QUANTILES[1])
    # Ends that never change are the limits of a specification.
    if not (lower and upper) or lower is upper or len(lower.labels.names) == 1:
        lower = upper = None
    rest = [c for c in sure if c not in (lower, upper) and (has_estimate or _is_a_spread(c))]
    return named(rest, known.SDS + known.ERRORS) if len(columns) > 1 else None, lower, upper


def _is_a_spread(column: Profile) -> bool:
    said = set(known.words(column.name))
    return len(said & {"standard", "margin", "error", "deviation"}) > 1 or bool(
        column.fit(known.SURE_SPREADS)
    )


def standard_errors(source: Source, columns: Columns, values: Floats) -> Floats | None:
    """From a standard error, its square, a margin of error, or the ends of an interval."""
    if name := columns.error:
        errors = source.amounts(name, "standard error")
        source.refuse(errors == 0, errors, name, "but no estimate is exact")
        if known.fit(name, known.MARGINS):
            return _from_margins(source, errors, name, f"{quoted(name)} is the margin of")
        is_variance = known.fit(name, (*known.VARIANCES, "vi"))
        if is_variance or not known.is_standard_error(name):
            what = "squared standard error" if is_variance else "standard error"
            source.account.remark(f"{quoted(name)} is taken as each estimate's {what}")
        return np.sqrt(errors) if is_variance else errors
    if not (columns.lower or columns.upper):
        return None
    if not (columns.lower and columns.upper):
        raise InputError("An interval needs both its ends. Choose a column for each, or neither.")
    lower, upper = (source.numbers(end, "interval") for end in (columns.lower, columns.upper))
    source.account.refuse(
        (values < lower) | (values > upper) | (lower == upper),
        lambda at: (
            f"has {values[at]:g} under {quoted(columns.value)}, which is not inside its interval"
            f" of {lower[at]:g} to {upper[at]:g}. Correct it, or choose other columns."
        ),
    )
    used = source.account.used
    below, above = (values - lower)[used], (upper - values)[used]
    if used.any() and (lower[used] > 0).all() and np.mean(above > _LOPSIDED * below) > 0.5:
        raise InputError(
            f"The intervals reach much further above {quoted(columns.value)} than below it, as"
            " those of ratios do. Give the logarithms of all three columns; or, for rates, the"
            " counts and their totals."
        )
    return _from_margins(source, (upper - lower) / 2, columns.lower, "the ends are those of")


def _from_margins(source: Source, margins: Floats, name: str, remark: str) -> Floats:
    level = (
        int(found[0]) if (found := re.search(r"(?<![\d.])(50|68|80|89|9\d)(?![\d.])", name)) else 95
    )
    source.account.remark(f"{remark} a {level}% interval")
    return floats(margins / special.ndtri(0.5 + level / 200))
