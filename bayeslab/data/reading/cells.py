"""A table's column as text, as numbers or as labels."""

from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bayeslab.data.reading.numerals import to_numbers
from bayeslab.data.reading.text import Text
from bayeslab.data.sample import Labels
from bayeslab.errors import InputError, quoted
from bayeslab.inference.numerics.arrays import Floats, Mask

#: The key in a table's `attrs` of its `Spellings`.
SPELLINGS = "spellings"


class Spellings(list[str]):
    """The names of the columns whose numbers alone do not tell how the file spelled them.

    pandas copies `attrs` at every step, and writes them as JSON when it saves a table. So this
    is a list of names to JSON, and its copies share the columns.
    """

    def __init__(self, table: pd.DataFrame, texts: dict[str, Text]) -> None:
        super().__init__(texts)
        self.columns = {name: (table[name], text) for name, text in texts.items()}

    def __deepcopy__(self, memo: object) -> Self:
        return self


def as_typed(table: pd.DataFrame, name: Any) -> pd.Series:
    """A column to use as labels or ids, in which 2.10, 007 and 20% are spelled as in the file."""
    cells, spellings = column_of(table, name), table.attrs.get(SPELLINGS)
    if not isinstance(spellings, Spellings) or cells.name not in spellings:
        return cells
    numbers, text = spellings.columns[str(cells.name)]
    if not numbers.reindex(table.index).equals(cells):  # The column was changed after reading.
        return cells
    typed = pd.array(text.cast(pa.large_string()), dtype="str")
    return pd.Series(typed, numbers.index, name=cells.name).reindex(table.index)


def column_of(table: pd.DataFrame, name: str) -> pd.Series:
    """The column of that name. Files of different arms may differ in its letter case."""
    if name in table.columns:
        return table[name]
    for other in table.columns:
        if other.casefold() == name.casefold():
            return table[other]
    raise InputError(
        f"There is no column {quoted(name)}. Choose another, or rename it in the file."
    )


def text_of(cells: pd.Series) -> Text:
    array = pa.array(cells.astype("str") if cells.dtype == object else cells, from_pandas=True)
    if isinstance(array, pa.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    return array.cast(pa.large_string())


def numbers_of(cells: pd.Series) -> tuple[Floats, Mask]:
    """Each cell's number or else NaN, and which cells hold a word in place of a number."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells.to_numpy(np.float64, na_value=np.nan), np.zeros(len(cells), dtype=np.bool_)
    return to_numbers(text_of(cells))


def labels_of(cells: pd.Series) -> Labels:
    """The labels in order of appearance, each as first spelled. An empty cell has the code -1."""
    codes, distinct = cells.factorize()
    spellings = text_of(pd.Series(distinct))
    same = np.asarray(_keys(spellings).dictionary_encode().indices, dtype=np.intp)
    _, first = np.unique(same, return_index=True)
    names = pc.utf8_trim_whitespace(spellings.take(first))
    return Labels(np.append(same, -1)[codes], tuple(names.to_pylist()))


def keys_of(names: tuple[str, ...]) -> list[str]:
    """What is left of each label without its case, its spacing and a final full stop."""
    spellings = [name.encode(errors="replace") for name in names]
    return list(_keys(pa.array(spellings, pa.large_string())).to_pylist())


def rows_labelled(labels: Labels, wanted: tuple[str, ...]) -> Mask:
    keys = set(keys_of(wanted))
    return np.array([*(key in keys for key in keys_of(labels.names)), False])[labels.codes]


def _keys(text: Text) -> Text:
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.utf8_normalize(text, "NFKD")
    text = pc.replace_substring_regex(pc.utf8_lower(pc.utf8_trim_whitespace(text)), r"\s+", " ")
    return pc.utf8_rtrim(text, ".")
