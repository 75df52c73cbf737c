"""Users' tables and the shipped examples."""

from bayeslab.data.reading.decimal_mark import AmbiguousDecimal
from bayeslab.data.reading.files import read_table, sheet_names
from bayeslab.data.reading.pasted import read_pasted

__all__ = ["AmbiguousDecimal", "read_pasted", "read_table", "sheet_names"]
