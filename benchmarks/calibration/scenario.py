"""A kind of simulated file, and how often something happens to it.

Every file goes through `bayeslab.ask` with the proposed columns and the default settings.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from bayeslab import ask
from bayeslab.answers import Answer

Columns = dict[str, Any]


@dataclass(frozen=True)
class Scenario:
    link: str
    columns: Callable[[Generator], Columns]
    happens: Callable[[Answer], bool]
    answers: Mapping[str, str] = field(default_factory=dict)

    def share(self, runs: int, seed: int = 0) -> float:
        random = np.random.default_rng(seed)
        files = (pd.DataFrame(self.columns(random)) for _ in range(runs))
        # A few rows can rise by chance, and their owner would say that each stands alone.
        answers = (ask(self.link, file, running_totals=False, **self.answers) for file in files)
        return float(np.mean([self.happens(answer) for answer in answers]))
