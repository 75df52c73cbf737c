"""Tables that give each arm of a test a column of its own."""

import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.outcomes import are_usual
from bayeslab.data.mapping.profile import Profile

_ARM_WORDS = frozenset((*known.CONTROLS, *known.GROUPS, "new", "after", "post", *"abcdefghij"))


def arms_into_rows(table: pd.DataFrame, columns: list[Profile]) -> pd.DataFrame | None:
    """The table with its arms named in a column, if its headers are names of arms."""
    arms = [
        column.name
        for column in columns
        if (column.is_numeric or are_usual(column.outcomes))
        and set(known.words(column.name) or "?") <= _ARM_WORDS
    ]
    # "c1" and "c2" are columns that nobody named, unlike "variant 1" and "variant 2".
    said = {word for name in arms for word in known.words(name)}
    if len(said) == 1 and not said <= set(known.GROUPS):
        return None
    others = [column for column in columns if column.name not in arms]
    if len(arms) < 2 or any(column.fit((*known.GROUPS, "value")) for column in others):
        return None
    plain = table.copy(deep=False)
    plain.attrs = {}
    for column in others:
        figures = column.labels.names
        if len(figures) == len(table) and any(known.fit(name, known.TRIALS) for name in figures):
            # A row for each figure, such as the visitors and the orders.
            turned = plain[arms].set_axis(figures).T.rename_axis("Arm").reset_index()
            return turned.set_axis(range(1, len(arms) + 1))
    names = [column.name for column in others]
    return plain.melt(names, arms, "Arm", "Value", ignore_index=False).dropna(subset="Value")
