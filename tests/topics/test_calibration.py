"""Error rates on seeded files with a known truth. `python run.py bench calibration` runs more."""

import pytest

from benchmarks.calibration import updates


@pytest.mark.parametrize(
    "name",
    [
        "8 batches that differ",
        "30 batches of very unequal size",
        "pass/fail rows in 20 batches",
        "8 counts that swing",
        "100 waits with a long tail",
        "readings on 10 days that differ",
    ],
)
def test_the_range_holds_the_truth(name):
    assert updates.RANGES[name].share(50) >= 0.88


@pytest.mark.parametrize("name", updates.EQUAL_ARMS)
def test_equal_arms_seldom_get_a_winner(name):
    assert updates.EQUAL_ARMS[name].share(30) <= 0.1


@pytest.mark.parametrize("name", updates.REAL_LIFTS)
def test_a_real_lift_is_found(name):
    assert updates.REAL_LIFTS[name].share(20) >= 0.8


@pytest.mark.parametrize("name", updates.CLEAN)
def test_clean_data_are_mostly_left_as_they_are(name):
    assert updates.CLEAN[name].share(30) >= 0.75
