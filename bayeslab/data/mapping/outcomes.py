"""Columns that hold one of two outcomes in each row, and which of the two counts."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from bayeslab.data.reading.cells import keys_of
from bayeslab.data.sample import Labels
from bayeslab.data.vocabulary import DEFECTS, GOOD_BAD, NO_NUMBER, OUTCOME_WORDS, YES_NO, fit, words

Preference = Literal["success", "defect"]

_GOOD_NAMES = ("pass", "passed", "ok", "good", "accepted", "conforming", "success")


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


def counted_label(names: Sequence[str], column: str, prefer: Preference) -> str:
    """The label that counts. Where every row passed and defects count, it is not in `names`."""
    spelled = dict(zip(keys_of(tuple(names)), names, strict=True))
    for yes, no in YES_NO:
        if spelled.keys() <= {yes, no}:
            # A yes under "Passed" is no defect, but "Pass/Fail" does not say which 1 is.
            turned = prefer == "defect" and fit(column, _GOOD_NAMES) and not fit(column, DEFECTS)
            return spelled.get(no, no) if turned else spelled.get(yes, yes)
    wanted = [pair[prefer == "defect"] for pair in GOOD_BAD]
    unwanted = [pair[prefer != "defect"] for pair in GOOD_BAD]
    if len(spelled) == 1 and (only := next(iter(spelled))) in unwanted:
        return wanted[unwanted.index(only)]

    def merit(key: str) -> tuple[bool, bool, bool]:
        denies = bool({"no", "not", "non", "none"} & set(words(key)))
        return key in wanted, key not in unwanted, not denies

    return spelled[max(spelled, key=merit)]
