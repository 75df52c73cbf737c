"""A first reading of a table of points: which column is x, and which is y."""

from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.many import numbers_members
from bayeslab.data.mapping.outcomes import are_usual
from bayeslab.data.mapping.predictor import gives_places
from bayeslab.data.mapping.profile import Profile, missing_code, named
from bayeslab.data.mapping.proposal import Survey
from bayeslab.data.mapping.roles import Sign
from bayeslab.data.mapping.shorthand import year_and_month
from bayeslab.data.mapping.wide import ALONG_A_LINE, like_columns, row_into_column
from bayeslab.data.reading.layout import is_value
from bayeslab.data.reading.limits import MAX_COLUMNS
from bayeslab.data.reading.table import REMARKS
from bayeslab.data.sample import Purpose
from bayeslab.errors import InputError
from bayeslab.inference.kinds import Kind


class Use(IntEnum):
    """What a column is good for on an axis, from the last resort to the first choice."""

    CONSTANT = 0
    ID = 1
    YES_OR_NO = 2
    TIME = 3
    FIGURE = 4


def _lines_into_columns(
    table: pd.DataFrame, columns: list[Profile], _: Purpose
) -> pd.DataFrame | None:
    """x along one line, and y along the next. The first may have been taken for a header."""
    header = [column.name for column in columns]
    has_header = not all(name.startswith("Column ") for name in header)
    titled = not columns[0].is_numeric
    along = pd.Series(header[1:])
    is_axis = titled and has_header and (all(map(is_value, along)) or gives_places(along))
    if len(columns) < 3 + titled or not (len(table) + has_header == 2 or is_axis):
        return None
    lines = [header] * has_header + table.iloc[:MAX_COLUMNS].to_numpy().tolist()
    names = [str(line[0]) for line in lines] if titled else ["x", "y"]
    cells = {name: line[titled:] for name, line in zip(names, lines, strict=True)}
    turned = pd.DataFrame(cells, np.arange(len(columns) - titled) + 1)
    turned.attrs[REMARKS] = (ALONG_A_LINE,)
    return turned


class LineSurvey(Survey):
    """Two columns of figures if there are two; or else one, against the time."""

    reshapes = (_lines_into_columns, row_into_column, year_and_month)

    def _look_over(self) -> None:
        placed = (c for c in self._filled if c.is_numeric or c.holds_dates or gives_places(c.cells))
        self.uses = {column: _use(column) for column in placed}

    def sign(self, kind: Kind, value: str | None = None) -> Sign:
        return Sign.SHAPE if kind == "measurement" and len(self.uses) > 1 else Sign.NONE

    def columns(self, kind: Kind, chosen: Mapping[str, Any]) -> Columns:
        y, x = (chosen.get(role) and self.profile(chosen[role]) for role in ("value", "predictor"))
        uses = self.uses
        # Of columns that are otherwise alike, x is the first and y the last.
        numbers = [c for c in reversed(uses) if c.is_numeric and c is not x]
        y = y or max(numbers, key=lambda c: (uses[c], -leaning(c)), default=self._filled[-1])

        def merit(column: Profile) -> tuple[float, bool, float]:
            # Sales and profit by year are two results, and neither explains the other.
            is_result = uses[column] == Use.FIGURE and max(leaning(column), leaning(y)) < 0
            return uses[column] - 1.5 * is_result, column.holds_dates, leaning(column)

        x = x or max((c for c in uses if c is not y), key=merit, default=None)
        codes = (missing_code(self.table[c.name]) for c in (y, x) if c and c.is_numeric)
        guess = Columns(y.name, missing=next(filter(None, codes), ""), empty="skip")
        return replace(guess, **{**chosen, "value": y.name, "predictor": x.name if x else None})

    def doubt(self, columns: Columns, kind: Kind, chosen: Mapping[str, Any]) -> InputError | None:
        if "value" in chosen or self.profile(columns.value).is_numeric:
            return None
        return InputError("No column holds numbers to plot. A line needs a column of them for y.")

    def pooled(self, columns: Columns) -> str:
        return ""

    def holds_totals(self) -> bool:
        """Whether its figures are counts and their totals, or estimates and their spread."""
        figures = [column for column, use in self.uses.items() if use == Use.FIGURE]
        rate = self._measured("rate", None)
        is_a_rate = (rate.size or rate.others) and rate.sign >= Sign.ONE_OF_TWO_NAMED
        beside = (
            *known.SDS,
            *known.TALLIES,
            *known.SAMPLE_SIZES,
            *known.LOWER_ENDS,
            *known.SPECIFICATION,
        )
        return bool(is_a_rate or named(figures, beside) or len(like_columns(figures)) > 2)

    def _frequencies(self) -> None:
        return None


def leaning(column: Profile) -> float:
    """Above zero for a name that is usually x, and below for one that is usually y."""
    return column.fit(known.CAUSES) - column.fit(known.EFFECTS)


def _use(column: Profile) -> Use:
    said = set(known.words(column.name))
    if len(column.labels.names) < 2:
        return Use.CONSTANT
    stem = said - known.ID_WORDS
    if not column.is_numeric:
        return Use.TIME if column.holds_dates or not (column.identifies or column.is_id) else Use.ID
    if column.holds_dates or (stem and stem <= known.CALENDAR):
        return Use.TIME
    is_label = column.identifies or (said and said <= known.IDENTIFIERS | known.CONTACTS)
    tells_apart = column.counts_off or numbers_members(column)
    if (is_label and column.is_id) or (tells_apart and leaning(column) <= 0):
        return Use.ID
    return Use.YES_OR_NO if are_usual(column.outcomes) else Use.FIGURE
