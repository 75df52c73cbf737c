"""How large a table may be: one visitor's upload must leave memory for everyone else."""

from bayeslab.errors import InputError

MEGABYTE = 2**20
MAX_FILE_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 50 * MEGABYTE
#: Text in UTF-8, where an accented letter takes more room than in Windows-1252.
MAX_DECODED_BYTES = 60 * MEGABYTE
MAX_PASTED_BYTES = 50 * MEGABYTE
#: A little more than a full Excel sheet.
MAX_ROWS = 1_100_000
MAX_COLUMNS = 1_000
MAX_CELLS = 6_000_000
#: A workbook's cell takes several times the memory of one in a text file.
MAX_SHEET_CELLS = 1_500_000


def check_bytes(size: int, most: int, what: str) -> None:
    if size > most:
        raise InputError(
            f"{what} is larger than the limit of {most // MEGABYTE} MB. "
            "Keep only the columns that you need, or use rows of totals."
        )


def check_shape(
    rows: int, columns: int, most_cells: int = MAX_CELLS, most_rows: int = MAX_ROWS
) -> None:
    for count, most, unit in (
        (rows, most_rows, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, most_cells, "cells"),
    ):
        if count > most:
            raise InputError(
                f"The table has {count:,} {unit}, and the limit is {most:,}. "
                "Keep only the rows and columns that you need, or use rows of totals."
            )
