"""Columns that hold one of two outcomes in each row, and which of the two counts."""

from collections.abc import Sequence

import numpy as np

from bayeslab.data.reading.cells import keys_of
from bayeslab.data.sample import Labels
from bayeslab.data.vocabulary import (
    CONVERSIONS,
    DEFECTS,
    DENIALS,
    GOOD,
    GOOD_BAD,
    NO_NUMBER,
    OUTCOME_WORDS,
    UNWANTED,
    YES_NO,
    denies,
    fit,
    words,
)
from bayeslab.errors import quoted
from bayeslab.inference.numerics.arrays import Indices


def without_placeholders(labels: Labels) -> Labels:
    """NA beside yes and no is an empty cell; None beside Scratch is an outcome."""
    keys = keys_of(labels.names[:20])
    real = [key for key in keys if key not in NO_NUMBER and key]
    if len(labels.names) > 20 or "+" in keys or (len(real) < 2 and not set(real) <= OUTCOME_WORDS):
        return labels
    kept = np.array([*(key in real for key in keys), False])
    codes = np.where(kept, np.cumsum(kept) - 1, -1)[labels.codes]
    return Labels(
        codes, tuple(name for name, keep in zip(labels.names, kept, strict=False) if keep)
    )


def are_usual(names: Sequence[str]) -> bool:
    """Whether these are labels such as 1 and 0 or pass and fail, and not, say, two arms."""
    return bool(names) and set(keys_of(tuple(names))) <= OUTCOME_WORDS


def main_two(names: Sequence[str], counts: Indices) -> list[int]:
    """The places of the two commonest labels, or of a pair such as pass and fail among more."""
    common = [int(at) for at in np.argsort(-counts, kind="stable")[:6] if counts[at]]
    keys = dict(zip(keys_of(tuple(names[at] for at in common)), common, strict=True))
    pairs = ([keys[a], keys[b]] for a, b in GOOD_BAD + YES_NO if {a, b} <= keys.keys())
    return sorted(next((pair for pair in pairs if common[0] in pair), common[:2]))


def is_telling(label: str) -> bool:
    """Whether a label such as "purchase" or "not cured" shows which of two outcomes counts."""
    said = set(words(label))
    return bool(fit(label, CONVERSIONS + UNWANTED) or said & (DENIALS | set(GOOD)))


def opposite(label: str) -> str:
    """The other outcome, in words."""
    key = keys_of((label,))[0]
    others = [pair[1 - pair.index(key)] for pair in YES_NO + GOOD_BAD if key in pair]
    return quoted(others[0]) if others else f"not {quoted(label)}"


def names_the_good(column: str) -> bool:
    """Whether a column counts what passed, as "OK" and "not faulty" do."""
    good, bad = fit(column, GOOD) > 0, fit(column, DEFECTS) > 0
    return bad if denies(column) else good and not bad


def names_the_bad(column: str) -> bool:
    return fit(column, GOOD if denies(column) else DEFECTS) > 0


def counted_label(names: Sequence[str], column: str, *, defects: bool) -> str:
    """The label that counts. Where every row passed and defects count, it is not in `names`."""
    spelled = dict(zip(keys_of(tuple(names)), names, strict=True))
    for yes, no in YES_NO:
        if spelled.keys() <= {yes, no}:
            # A yes under "Passed" is no defect, but "Pass/Fail" does not say which 1 is.
            turned = defects and names_the_good(column)
            return spelled.get(no, no) if turned else spelled.get(yes, yes)
    wanted = [pair[defects] for pair in GOOD_BAD]
    unwanted = [pair[not defects] for pair in GOOD_BAD]
    if len(spelled) == 1 and (only := next(iter(spelled))) in unwanted:
        return wanted[unwanted.index(only)]

    def merit(key: str) -> tuple[bool, bool, bool, float]:
        telling = fit(key, DEFECTS if defects else CONVERSIONS + UNWANTED)
        return key in wanted, key not in unwanted, not DENIALS & set(words(key)), telling

    return spelled[max(spelled, key=merit)]
