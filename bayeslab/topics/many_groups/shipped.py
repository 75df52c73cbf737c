"""The page's examples. Of real data only the bare measurements are taken, with their credit."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayeslab.core.formats import Noun
from bayeslab.core.rows import Rows
from bayeslab.core.wording import Wording
from bayeslab.data.classics import shipped
from bayeslab.data.sample import Labels, Sample
from bayeslab.inference.numerics.arrays import floats
from bayeslab.topics.many_groups.uploads import figures_of


class Story(NamedTuple):
    rows: Rows
    words: Wording
    # What the groups are.
    noun: str

    @property
    def text(self) -> str:
        return str(self.rows.once(figures_of))


def _named(sample: Sample, names: Sequence[str]) -> Rows:
    """Each name has the same number of rows, which stand together."""
    codes = np.repeat(np.arange(len(names)), len(sample.values) // len(names))
    return Rows(replace(sample, groups=Labels(codes, tuple(names))))


def _rates(credit: str, names: Sequence[str], seen: Sequence[int], of: Sequence[int]) -> Rows:
    return _named(replace(shipped("rate", credit, seen), sizes=floats(of)), names)


# fmt: off
STORES = Story(
    _rates(
        "",
        ["Kiosk", "Pier", "Campus", "Old Town", "Harbour", "Park", "Market", "Riverside", "Station",
         "Airport", "High Street", "Mall"],
        [4, 1, 8, 4, 15, 13, 32, 36, 104, 108, 203, 255],
        [10, 16, 25, 40, 60, 90, 150, 240, 400, 600, 1000, 1500],
    ),
    Wording("rate", "the share who buy", "sales", "shoppers"),
    "stores",
)
BATTERS = Story(
    _rates(
        "Data: Efron and Morris, 1975; 45 turns at bat each.",
        ["Clemente", "Robinson", "Howard", "Johnstone", "Berry", "Spencer", "Kessinger", "Alvarado",
         "Santo", "Swoboda", "Unser", "Williams", "Scott", "Petrocelli", "Rodriguez", "Campaneris",
         "Munson", "Alvis"],
        [18, 17, 16, 15, 14, 14, 13, 12, 11, 11, 10, 10, 10, 10, 10, 9, 8, 7],
        [45] * 18,
    ),
    Wording("rate", "the batting average", "hits", Noun("turns at bat", "turn at bat")),
    "players",
)
REST_OF_THE_SEASON = floats(
    [0.346, 0.298, 0.276, 0.222, 0.273, 0.270, 0.263, 0.210, 0.269, 0.230, 0.264, 0.256, 0.303,
     0.264, 0.226, 0.285, 0.316, 0.200]
)
RATS = Story(
    _rates(
        "Data: Tarone, 1982, as given by Gelman et al., Bayesian Data Analysis, 2013.",
        [f"Group {number}" for number in range(1, 72)],
        [0] * 14 + [1] * 8 + [2] * 9 + [
            1, 5, 2, 5, 3, 2, 7, 7, 3, 3, 2, 9, 10, 4, 4, 4, 4, 4, 4, 4, 10, 4, 4, 4, 5, 11, 12, 5,
            5, 6, 5, 6, 6, 6, 6, 16, 15, 15, 9, 4],
        [20] * 7 + [19, 19, 19, 19, 18, 18, 17, 20, 20, 20, 20, 19, 19, 18, 18, 25, 24, 23] + [
            20, 20, 20, 20, 20, 20, 10, 49, 19, 46, 27, 17, 49, 47, 20, 20, 13, 48, 50, 20, 20, 20,
            20, 20, 20, 20, 48, 19, 19, 19, 22, 46, 49, 20, 20, 23, 19, 22, 20, 20, 20, 52, 47, 46,
            24, 14],
    ),
    Wording("rate", "the share with a tumour", "tumours", "rats"),
    "groups",
)
SCHOOLS = Story(
    _named(
        replace(
            shipped("measurement", "Data: Rubin, 1981.", [28, 8, -3, 7, -1, 1, 18, 12]),
            errors=floats([15, 10, 16, 11, 9, 11, 10, 18]),
        ),
        [f"School {letter}" for letter in "ABCDEFGH"],
    ),
    Wording("measurement", "the effect of coaching", "", "estimates", " points"),
    "schools",
)
MACHINES = Story(
    _named(
        shipped(
            "measurement",
            "Data: Gelman et al., Bayesian Data Analysis, 2013, table 11.4.",
            [83, 92, 92, 46, 67, 117, 109, 114, 104, 87, 101, 93, 92, 86, 67, 105, 119, 116, 102,
             116, 79, 97, 103, 79, 92, 57, 92, 104, 77, 100],
        ),
        [f"Machine {number}" for number in range(1, 7)],
    ),
    Wording("measurement", "the mean quality", "", "readings"),
    "machines",
)
# fmt: on
BY_TEXT = {story.text: story for story in (STORES, BATTERS, RATS, SCHOOLS, MACHINES)}
