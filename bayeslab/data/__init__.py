"""Users' tables and the shipped examples."""

from bayeslab.data.decimal_mark import AmbiguousDecimal
from bayeslab.data.pasted import read_pasted
from bayeslab.data.read import read_table, sheet_names

__all__ = ["AmbiguousDecimal", "read_pasted", "read_table", "sheet_names"]
