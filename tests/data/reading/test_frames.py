import numpy as np
import pandas as pd
import pytest

from bayeslab.data import read_table
from bayeslab.data.reading import limits
from bayeslab.data.reading.cells import as_typed
from bayeslab.data.reading.frames import from_frame
from bayeslab.errors import InputError


def test_a_frame_is_read_as_its_csv_file_is():
    frame = pd.DataFrame(
        {
            "flag": [True, False, True],
            "maybe": pd.array([True, None, False]),
            "arm": pd.Categorical(["B", None, " A"]),
            "day": pd.to_datetime(["2024-03-01", None, "2024-03-02"]),
            "moment": pd.to_datetime(["2024-03-01 23:30", None, "2024-03-02 01:00"]),
            "n": pd.array([1, None, 3]),
            "small": np.array([0.1, 0.2, np.nan], np.float32),
            "mixed": [1.5, "2", None],
            "share": ["12%", "7.5%", ""],
            "lists": [[1], [2], None],
            7: [1, 2, 3],
        }
    )
    before = frame.copy()
    expected = read_table(frame.to_csv(index=False).encode()).set_axis([1, 2, 3])
    pd.testing.assert_frame_equal(from_frame(frame), expected)
    pd.testing.assert_frame_equal(frame, before)
    assert frame.attrs == {}


def test_groups_become_columns_with_unique_names():
    frame = pd.DataFrame({"arm": list("AAB"), "won": [1, 0, 1]})
    table = from_frame(frame.groupby("arm").agg(["sum", "size"]))
    assert table.to_dict("list") == {"arm": ["A", "B"], "won sum": [1, 1], "won size": [2, 1]}
    assert list(from_frame(frame.set_index("arm", drop=False))) == ["arm", "arm (2)", "won"]


def test_durations_are_in_seconds_and_moments_in_their_own_zone():
    moments = pd.to_datetime(["2024-03-01 23:30"] * 2).tz_localize("America/Denver")
    table = from_frame(pd.DataFrame({"wait": pd.to_timedelta(["90s", None]), "at": moments}))
    assert table.loc[1].tolist() == [90, "2024-03-01 23:30:00"]
    assert table["wait"].count() == 1
    assert table.attrs["remarks"] == ('"wait" is in seconds',)


def test_a_table_that_was_read_keeps_its_rows_and_spellings_until_it_is_changed():
    table = read_table(b"arm,n\n2.1,5\n2.10,6\n3,7\n")
    assert as_typed(from_frame(table[table["n"] > 5]), "arm").to_dict() == {3: "2.10", 4: "3"}
    table.loc[2, "arm"] = 9
    assert list(as_typed(from_frame(table), "arm")) == [9, 2.1, 3]


@pytest.mark.parametrize("shape", [(0, 2), (2, 0), (limits.MAX_ROWS + 1, 1)])
def test_an_empty_or_oversized_frame_is_refused(shape):
    with pytest.raises(InputError):
        from_frame(pd.DataFrame(np.zeros(shape)))
