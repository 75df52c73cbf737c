"""Whatever comes in, the outcome is a result or an `InputError`, in little memory."""

import math
import tracemalloc
from contextlib import contextmanager, suppress
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.data import read_pasted, read_table, sheet_names
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.mapping.extract import extract
from bayeslab.data.mapping.proposal import Survey, labels, outcome_labels
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError
from bayeslab.inference.kinds import Kind

quick = settings(derandomize=True, deadline=None, database=None, max_examples=100)

CELLS = [
    "", "0", "1", "7", "50", "-1", "2.5", "1,234", "1.234", "0,5", "5%", "$3", "(4)", "1e308",
    "-1e308", "1e999", "-999", "NA", "--", "-", ".", "yes", "no", "A", "B", "Total", "Average",
    "arm", "n", "date", "id", "mean", "sd", "3/4/24", "2024-01-31", "5 Jan 2024", '"', '"a\nb"',
    "é", "²", "１", "5 kg", "#", "\0", " ", "HTT",
]  # fmt: skip
cells = st.sampled_from(CELLS) | st.text(max_size=3)
tables = st.builds(
    lambda rows, gap, end: end.join(gap.join(row) for row in rows),
    st.lists(st.lists(cells, max_size=5), max_size=8),
    st.sampled_from([",", ";", "\t", " ", ", ", "|"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)


@pytest.fixture(scope="module", autouse=True)
def libraries_are_loaded():
    """The parsers load on first use, which is not the input's memory."""
    read_table(b"a,b;c\nx,y;z\nu,v;w\n", "data.csv")


@contextmanager
def refusal_allowed():
    tracemalloc.start()
    try:
        with suppress(InputError):
            yield
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()


def check(table, kind, columns):
    with suppress(InputError):
        sample = extract({"table": table}, kind, columns, "arms")
        assert np.isfinite(sample.values).all() and (sample.sizes > 0).all()
        assert len(sample.values) == len(sample.rows) > 0


def use(table, kind):
    assert table.columns.is_unique and table.index.is_monotonic_increasing
    try:
        columns = Survey(table, "arms").columns(kind, {})
    except InputError as error:
        raise AssertionError("A proposal is never refused.") from error
    labels(table, columns.value)
    outcome_labels(table, columns.value)
    check(table, kind, columns)
    first, last = table.columns[[0, -1]]
    check(
        table,
        kind,
        Columns(first, last, sd=last, unit=first, date=last, segment=first, missing="-999"),
    )


kinds = st.sampled_from(get_args(Kind))


@quick
@given(st.binary(max_size=200) | st.binary(max_size=60).map(b"PK\x03\x04".__add__), kinds)
def test_any_bytes(content, kind):
    with refusal_allowed():
        sheet_names(content, "file")
        use(read_table(content, "file"), kind)


@quick
@given(tables, st.sampled_from([None, ",", "."]), kinds)
def test_any_table(text, decimal, kind):
    with refusal_allowed():
        use(read_table(text.encode(), "file", decimal=decimal), kind)


@quick
@given(tables | st.text(st.characters(), max_size=40), kinds)
def test_any_pasted_text(text, kind):
    with refusal_allowed():
        use(read_pasted(text), kind)


@quick
@given(st.lists(cells | st.sampled_from(["/", " in ", "k", "e9"]), max_size=4), st.booleans())
def test_any_typed_answer(parts, whole):
    with refusal_allowed():
        assert math.isfinite(parse_number("".join(parts), whole=whole))
