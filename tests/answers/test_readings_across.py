"""An average of readings that run across numbered columns."""

import numpy as np
import pandas as pd
import pytest

from bayeslab import ask

CELLS = np.random.default_rng(2).normal(25, 0.01, (25, 5)).round(3)


def wide(stem="x", **others):
    return pd.DataFrame(CELLS, columns=[f"{stem}{i}" for i in range(1, 6)]).assign(**others)


@pytest.mark.parametrize(
    "table",
    [
        wide(),
        wide(Subgroup=range(1, 26), LSL=24.95, USL=25.05),
        wide("Sample ", Mean=CELLS.mean(axis=1), Range=np.ptp(CELLS, axis=1)),
    ],
)
def test_all_the_readings_count(table):
    answer = ask("conjugate_models", table)
    assert answer.text.startswith("After 125 readings")
    assert answer.posteriors[0].median == pytest.approx(CELLS.mean(), abs=1e-6)
    assert '4" being one' not in str(answer)


def test_one_column_can_still_be_chosen():
    assert ask("conjugate_models", wide(), value="x2").text.startswith("After 25 readings")


def test_a_result_beside_numbered_columns_is_read_alone():
    answer = ask("conjugate_models", wide(weight=CELLS[:, 0] + 50.5))
    assert answer.posteriors[0].median == pytest.approx(CELLS[:, 0].mean() + 50.5, abs=1e-6)


def test_columns_of_different_things_are_not_pooled():
    assert ask("conjugate_models", wide() * [1, 2, 3, 4, 5]).text.startswith("After 25 readings")
