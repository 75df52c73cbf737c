"""A visitor's files and rows, packed so that the server can hold many."""

import pickle
from dataclasses import dataclass
from typing import Self, cast

from streamlit.runtime.scriptrunner import get_script_run_ctx

from bayeslab.core.rows import Rows
from bayeslab.data.reading.footprint import Footprint, footprint
from bayeslab.data.sample import Sample
from bayeslab.ui.upload.memory import BUDGET, Account, Claim, Packed

# The most that the pages' checks and charts keep for each row, and take while they are worked out.
_KEPT_PER_ROW, _PEAK_PER_ROW = 65, 200


@dataclass(frozen=True, eq=False)
class KeptFile:
    name: str
    content: Packed
    footprint: Footprint

    @classmethod
    def of(cls, account: Account, name: str, content: bytes, pasted: bool = False) -> Self:
        return cls(name, BUDGET.keep(account, content), footprint(content, pasted))


class KeptRows(Rows):
    """Rows that unpack themselves when they are looked at, once there is room."""

    def __init__(self, rows: Rows, account: Account) -> None:
        self._account = account
        self._packed = BUDGET.keep(account, pickle.dumps(rows.sample, protocol=5))
        size, count = self._packed.size, len(rows.sample.values)
        results = {**rows._results, Sample: rows.sample}
        self._claim = Claim(size + _KEPT_PER_ROW * count, size + _PEAK_PER_ROW * count, results)
        vars(self).update(vars(rows), _results=results)
        del vars(self)["sample"]
        BUDGET.hold(account, self._claim)

    @property
    def sample(self) -> Sample:
        # A download is made on a thread that never ends, and would hold its room for good.
        if get_script_run_ctx(suppress_warning=True):
            BUDGET.work_on(self._account, self._claim)
        else:
            BUDGET.hold(self._account, self._claim)
        if (sample := self._results.get(Sample)) is None:
            sample = self._results[Sample] = pickle.loads(self._packed.unpacked())
        return cast(Sample, sample)
