"""A first reading of a table for one estimate, whose readings may run across numbered columns."""

import re
from collections.abc import Mapping
from typing import Any

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.parts import figures_among, readings_across
from bayeslab.data.mapping.proposal import Survey
from bayeslab.errors import InputError
from bayeslab.inference.kinds import Kind

# Two columns are as likely a before and an after.
_FEWEST = 3


class EstimateSurvey(Survey):
    """Columns such as x1 to x5 are read together, if the table has no other result."""

    def _look_over(self) -> None:
        figures = figures_among(self._filled)
        names = [column.name for column in readings_across(figures)]
        results = [c for c in figures if not c.fit(known.SUMMARIES) and len(c.labels.names) > 1]
        numbers = [int(re.findall(r"\d+", name)[0]) for name in names]
        count_off = len(names) >= _FEWEST and numbers == list(range(1, len(names) + 1))
        are_all = all(column.name in names for column in results)
        is_headed = not any(name.startswith("Column ") for name in names)
        self._repeats = names if count_off and are_all and is_headed else []

    def columns(self, kind: Kind, chosen: Mapping[str, Any]) -> Columns:
        is_open = not any(map(chosen.get, ("value", "size", "sd", "frequency")))
        if kind == "measurement" and self._repeats and is_open:
            first, *rest = self._repeats
            chosen = {"value": first, "across": tuple(rest), "size": None, "sd": None, **chosen}
        return super().columns(kind, chosen)

    def doubt(self, columns: Columns, kind: Kind, chosen: Mapping[str, Any]) -> InputError | None:
        return None if columns.across else super().doubt(columns, kind, chosen)
