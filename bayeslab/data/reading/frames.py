"""A user's own DataFrame, in the form that its CSV file would be read in."""

import numpy as np
import pandas as pd
import pyarrow as pa

from bayeslab.data.reading.cells import as_typed, text_of
from bayeslab.data.reading.durations import in_one_unit
from bayeslab.data.reading.layout import Layout
from bayeslab.data.reading.limits import check_shape
from bayeslab.data.reading.table import LEFT_OUT, REMARKS, Grid, tidied, typed_table
from bayeslab.data.reading.text import Text
from bayeslab.errors import InputError


def from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """A copy with rows numbered from 1. A table from `read_table` keeps the file's numbers."""
    check_shape(*frame.shape)
    index = frame.index
    only_numbers_rows = index.name is None and pd.api.types.is_integer_dtype(index)
    levels = [] if only_numbers_rows else map(index.get_level_values, range(index.nlevels))
    named = [(level.name, level.to_series()) for level in levels]
    named += [(name, as_typed(frame.iloc[:, [at]], name)) for at, name in enumerate(frame.columns)]
    if not len(frame) or not named:
        raise InputError("The table is empty. Add its rows and columns.")
    layout = Layout(tuple(_name(name) for name, _ in named), 0)
    grid = Grid([], np.arange(len(frame)) + 1, layout, ",")
    read_before = only_numbers_rows and LEFT_OUT in frame.attrs and index.is_unique
    if read_before:
        grid.rows, grid.remarks = index.to_numpy(), list(frame.attrs.get(REMARKS, ()))
    for name, (_, cells) in zip(layout.names(len(named)), named, strict=True):
        grid.columns.append(_column(cells.infer_objects(), name, grid.remarks))
    return typed_table(grid, None, frame.attrs[LEFT_OUT] if read_before else {})


def _name(name: object) -> str:
    """The levels of a name such as ("sales", "sum") are joined."""
    parts = name if isinstance(name, tuple) else (name,)
    return " ".join(str(part) for part in parts if part is not None).strip()


def _column(cells: pd.Series, name: str, remarks: list[str]) -> Text:
    """Plain numbers stay as they are, durations become numbers, and anything else becomes text."""
    if cells.dtype.kind == "m":
        return in_one_unit(cells.dt.total_seconds().to_numpy(np.float64), name, remarks)
    if cells.dtype in (np.int64, np.float64) and not (cells.abs() >= 2**53).any():
        return cells.to_numpy(copy=True)
    if cells.dtype.kind == "M":
        moments = pa.array(cells.dt.tz_localize(None).to_numpy("datetime64[s]"))
        timed = (cells.dt.normalize() < cells).any()
        return (moments if timed else moments.cast(pa.date32())).cast(pa.string())
    if cells.dtype.name.lower().startswith(("int", "uint", "float", "str")):
        return tidied(text_of(cells))
    try:
        codes, distinct = cells.factorize()
    except TypeError:  # Cells such as lists cannot be hashed.
        codes, distinct = cells.astype("str").factorize()
    return tidied(
        pa.array(map(str, distinct.tolist()), "string").take(pa.array(codes, mask=codes < 0))
    )
