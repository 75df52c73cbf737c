"""How a number can be written, and the cells of a column as numbers."""

import re
from collections import Counter
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bayeslab.data.reading.text import Text, among, characters, emptied, filled, matches, sampled
from bayeslab.data.vocabulary import NO_NUMBER
from bayeslab.inference.numerics.arrays import Floats, Mask

CURRENCIES = "$€£¥₹₩₽₺₪¢"
MINUS_SIGNS = "−–‒﹣－"
#: What people put between groups of three digits, apart from a point or a comma.
GROUP_MARKS = " \u00a0\u202f\u2009'’"
#: What can follow a number to multiply it by this power of ten.
SCALES = {"%": -2, "percent": -2, "per cent": -2, "‰": -3, "ppm": -6, "ppb": -9}
SCALES |= {"hundred": 2, "thousand": 3, "k": 3, "million": 6, "billion": 9}
#: Digits whose mark could be decimal, or could group thousands.
EITHER_WAY = r"[1-9][0-9]{0,2}[.,][0-9]{3}"
MONEY = rf"(?:US|[ACR])\$|[{CURRENCIES}]|USD|EUR|GBP|CHF|INR|CAD|AUD|JPY|SEK|Rs\.?|kr\.?|zł"
UNIT = (
    r"[mkµμ]?g|[mckµμn]?m|m[lLs]?|[lLs]|lbs?|oz|ft|in|secs?|seconds?|mins?|minutes?|h|hrs?|hours?"
    r"|days?|°[CF]?|pcs|k?Wh?|k?Pa|psi|bar"
)
_EXPONENT = "(?:[eE][-+]?[0-9]+)?"
_GAP = "[ \u00a0\u202f]?"
_AROUND = re.compile(rf"[-+(]?({MONEY}){_GAP}[-+]?[\d.,].*|.*\d{_GAP}({MONEY}|{UNIT})\)?")
_NAMED_MONEY = re.compile(rf"(?<![^\W\d_])(?:{MONEY})(?![^\W\d_])|[{CURRENCIES}]", re.IGNORECASE)
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "JPY": "¥"}
_SYMBOLS |= {code: code for code in ("CHF", "CAD", "AUD", "SEK")}
_RESPELLINGS = (
    (f"[{MINUS_SIGNS}]", "-"),
    (r"^'", ""),  # A spreadsheet's way to keep a number as text.
    (r"^\((.*)\)$", r"-\1"),
    (r"^(.*\d)-$", r"-\1"),
)


def digits_pattern(mark: str) -> str:
    """An unsigned number whose decimal mark is `mark`."""
    other = "," if mark == "." else "."
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{other}{GROUP_MARKS}][0-9]{{3}})+"
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if mark == "." else ""
    whole = f"(?:[0-9]+|{grouped}{lakhs})"
    return rf"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+){_EXPONENT}"


def dressed(digits: str) -> str:
    """`digits` with any sign, currency or unit around them."""
    sign = f"[-+({MINUS_SIGNS}']?"
    after = "|".join([*SCALES, MONEY, UNIT])
    return rf"{sign}(?:(?:{MONEY}){_GAP}{sign})?(?:{digits})(?:{_GAP}(?:{after}))?[-)]?"


ANY_NUMBER = dressed(f"{digits_pattern('.')}|{digits_pattern(',')}")
_ANY_NUMBER = re.compile(ANY_NUMBER)


def is_number(cell: str) -> bool:
    return len(cell) < 60 and _ANY_NUMBER.fullmatch(cell) is not None


def says_no_number(text: Text) -> Mask:
    return among(pc.ascii_lower(text), NO_NUMBER)


def mostly_numbers(sample: Text) -> bool:
    numbers = int(matches(sample, ANY_NUMBER).sum())
    return numbers > 0 and 2 * numbers >= len(sample) - says_no_number(sample).sum()


def to_numbers(text: Text, mark: str = ".") -> tuple[Floats, Mask]:
    """Each cell's number or else NaN, and which cells hold a word in place of a number."""
    values = _quickly(text, mark)
    if values is None:
        unit = usual_unit(sampled(text))
        values = _strictly(text, mark, unit)
        odd = np.isnan(values) & filled(text)
        if odd.any():
            respelled = pc.utf8_normalize(text.filter(odd), "NFKC")
            for pattern, replacement in _RESPELLINGS:
                respelled = pc.replace_substring_regex(respelled, pattern, replacement)
            values[odd] = _strictly(respelled, mark, unit)
    words = ~np.isfinite(values) & filled(text)
    if words.any():
        values[words] = np.nan
        words[words] = ~says_no_number(text.filter(words))
    return values, words


def _quickly(text: Text, mark: str) -> Floats | None:
    """The usual case, in which every cell is a bare number and no pattern need be tried."""
    if mark == ",":
        present = bytes(characters(text))
        if b"." in present:
            return None
        if b"," in present:
            # The cells keep their lengths, so all their bytes can be swapped at once.
            buffers = [*text.buffers()[:2], pa.py_buffer(present.replace(b",", b"."))]
            text = pa.Array.from_buffers(text.type, len(text), buffers, offset=text.offset)
    with suppress(pa.ArrowInvalid):
        _floats(text[:100])  # A failing cast is slow, so let it fail early.
        return _floats(text)
    return None


def _strictly(text: Text, mark: str, unit: str) -> Floats:
    """One unit to a column: 5 kg among grams is a word, and extraction names its row."""
    digits, around = digits_pattern(mark), re.escape(unit)
    scales = {word: f"e{power}" for word, power in SCALES.items() if word not in unit}
    scaled = rf"{digits.removesuffix(_EXPONENT)}{_GAP}(?:{'|'.join(scales)})"
    before = rf"(?:[-+]?(?:{around}{_GAP})?|{around}{_GAP}-)" if unit else "[-+]?"
    after = f"(?:{_GAP}{around})?" if unit else ""
    text = emptied(text, ~matches(text, f"{before}(?:{digits}{after}|{scaled})"))
    present = bytes(characters(text))
    dropped = dict.fromkeys([unit, *GROUP_MARKS, "," if mark == "." else "."], "")
    for old, new in (scales | dropped | {mark: "."}).items():
        if old and old != new and old.encode() in present:
            text = pc.replace_substring(text, old, new)
    return _floats(text)


def currency_in(words: str) -> str:
    """The currency that a header, a unit or a number format names: "€" for "revenue_eur"."""
    found = _NAMED_MONEY.search(words)
    return _SYMBOLS.get(found[0].upper(), found[0]) if found else ""


def currency_of(text: Text) -> str:
    """The currency that a column's cells are written in, if any."""
    return currency_in(usual_unit(sampled(text)))


def usual_unit(sample: Text) -> str:
    found = (_AROUND.fullmatch(cell) for cell in sample[:100].to_pylist() if is_number(cell))
    units = Counter(match[1] or match[2] for match in found if match)
    return units.most_common(1)[0][0] if units else ""


def _floats(text: Text) -> Floats:
    return np.array(text.cast(pa.float64()).to_numpy(zero_copy_only=False), dtype=np.float64)
