import io
import zipfile
from datetime import date, time, timedelta

import openpyxl
import pytest

from bayeslab.data import AmbiguousDecimal, read_table, sheet_names
from bayeslab.data.reading import limits
from bayeslab.data.reading.cells import as_typed
from bayeslab.errors import InputError


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def with_part(content, name, data):
    """The workbook with one of its parts added or replaced."""
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for part, kept in (
            {part: old.read(part) for part in old.namelist()} | {name: data}
        ).items():
            new.writestr(part, kept)
    return file.getvalue()


def test_a_sheet_keeps_its_row_numbers_under_titles():
    rows = [["Report"], [], [None, "day", "ok", "mm"], [None, date(2024, 3, 1), True, 74.001]]
    table = read_table(workbook(Data=rows), "book.xlsx")
    assert table.to_dict("index") == {4: {"day": "2024-03-01", "ok": "TRUE", "mm": 74.001}}


def test_the_default_sheet_is_the_first_with_a_table():
    content = workbook(About=[["Read me"], ["Made in May"]], A=[["x"], [1]], B=[["y"], [2]])
    assert sheet_names(content, "book.xlsx") == ["About", "A", "B"]
    assert list(read_table(content, "book.xlsx")) == ["x"]
    assert list(read_table(content, "book.xlsx", sheet="B")) == ["y"]
    with pytest.raises(InputError, match='no sheet "C"'):
        read_table(content, "book.xlsx", sheet="C")


def test_stored_numbers_are_untouched_by_the_mark_of_typed_ones():
    content = workbook(Data=[["x", "y"], [1.234, 5.678], ["1.234,5", 1.234], ["2,5", 9.999]])
    table = read_table(content, "book.xlsx")
    assert table.to_dict("list") == {"x": [1.234, 1234.5, 2.5], "y": [5.678, 1.234, 9.999]}


def test_typed_numbers_that_nothing_settles_are_asked_about():
    with pytest.raises(AmbiguousDecimal):
        read_table(workbook(Data=[["x"], ["1,234"]]), "book.xlsx")


def sheet_of(*rows):
    sheet = openpyxl.Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def test_a_merged_label_holds_for_its_rows_but_a_merged_amount_counts_once():
    sheet = sheet_of(
        ["Report"], [], ["site", "lot", "visitors", "won"], ["A", 7, 100, 1], [None, None, None, 2],
        ["B", 8, 200, 3], [], ["Source: shop"],
    )  # fmt: skip
    for cells in ("A1:D2", "A4:A5", "B4:B5", "C4:C5", "A6:A7", "A8:D9"):
        sheet.merge_cells(cells)
    table = read_table(saved(sheet.parent))
    assert table[["site", "lot"]].to_dict("list") == {"site": ["A", "A", "B"], "lot": [7, 7, 8]}
    assert table["visitors"].sum() == 300


def test_hidden_rows_are_used_and_mentioned():
    sheet = sheet_of(["Report"], [], ["x"], [1], [2], [3])
    for row in (1, 4, 6, 9):
        sheet.row_dimensions[row].hidden = True
    table = read_table(saved(sheet.parent))
    assert (list(table["x"]), table.attrs["remarks"]) == (
        [1, 2, 3],
        ("2 hidden rows are included",),
    )


def test_durations_are_numbers_and_times_of_day_are_not():
    rows = [[time(9, 15), timedelta(seconds=65.5)], [time(14), timedelta(days=1, seconds=1)]]
    table = read_table(workbook(Data=[["Time", "start to end"], *rows]))
    assert table.to_dict("list") == {
        "Time": ["09:15:00", "14:00:00"],
        "start to end": [65.5, 86401],
    }
    assert table.attrs["remarks"] == ('"start to end" is in seconds',)


def test_percent_cells_are_numbers_that_can_be_had_as_shown():
    sheet = sheet_of(["offer", "n"], [0, 1], [0.07, 2], [0.125, 3])
    for cell, style in {"A2": "0%", "A3": "0%", "A4": "0.0%", "B4": "0%"}.items():
        sheet[cell].number_format = style
    table = read_table(saved(sheet.parent))
    assert list(table["offer"]) == [0, 0.07, 0.125]
    assert list(as_typed(table, "offer")) == ["0%", "7%", "12.5%"]
    assert list(as_typed(table, "n")) == [1, 2, 3]


@pytest.mark.parametrize("value", [b"<v />", b"<v></v>", b"", b"<v>0</v>"])
@pytest.mark.parametrize("rows", [[["arm", "n"], ["A", "=1+1"], ["B", 3]], [["=1"], ["=2"]]])
def test_formulas_with_no_saved_value_are_refused(rows, value):
    content = workbook(About=[["Read me"], ["Made in May"]], Data=rows)
    xml = zipfile.ZipFile(io.BytesIO(content)).read(part := "xl/worksheets/sheet2.xml")
    assert b"<v />" in xml
    with pytest.raises(InputError, match=r"formula with no saved value\. Open"):
        read_table(with_part(content, part, xml.replace(b"<v />", value)))


def test_unsaved_totals_and_rates_do_no_harm():
    rows = [["arm", "n", "rate"], ["A", 1, "=B2/9"], ["B", 2, "=B3/9"], ["Total", "=B2+B3"]]
    assert read_table(workbook(Data=rows))["n"].sum() == 3


def test_a_far_off_cell_is_refused_before_the_sheet_is_unfolded():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ900000"] = 1
    with pytest.raises(InputError, match="cells"):
        read_table(saved(book), "book.xlsx")


def test_a_workbook_that_unpacks_past_the_limit_is_refused():
    content = with_part(workbook(Data=[[1]]), "xl/big.bin", bytes(limits.MAX_UNPACKED_BYTES))
    with pytest.raises(InputError, match="unpacked"):
        sheet_names(content, "book.xlsx")


def test_one_long_text_in_many_cells_counts_towards_the_limit():
    content = workbook(Data=[["x"]])
    shared = f"<sst><si><t>{'x' * 30_000}</t></si></sst>"
    rows = "".join(f'<row><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 2000))
    content = with_part(content, "xl/sharedStrings.xml", shared)
    sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    with pytest.raises(InputError, match="unpacked"):
        read_table(with_part(content, "xl/worksheets/sheet1.xml", sheet), "book.xlsx")


def test_a_damaged_workbook_is_refused():
    content = workbook(Data=[["x"], [1]])
    for damaged in (content[:-200], with_part(content, "xl/worksheets/sheet1.xml", "<sheetData><")):
        with pytest.raises(InputError):
            read_table(damaged, "book.xlsx")
