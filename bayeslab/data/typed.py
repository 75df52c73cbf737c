"""One number as a person types it: a table's numbers, and ratios too."""

import math
import re
import unicodedata
from decimal import Decimal

from bayeslab.data.reading import numerals
from bayeslab.errors import InputError, quoted

_LONGEST = 100
_TIDY = str.maketrans(numerals.MINUS_SIGNS, "-" * len(numerals.MINUS_SIGNS), numerals.CURRENCIES)
_RATIO = re.compile(r"(.+?)(?:/| out of | of | in | per (?!cent))(.+(?<![%‰])(?<!pp.)(?<!cent))")
_SCALED = re.compile(rf"([-+]?) ?(.*?) ?({'|'.join(numerals.SCALES)})?$")


def parse_number(text: str, *, percent: bool = False, whole: bool = False) -> float:
    """Read 0.77, 77%, 0,77, 24/31, 44 700, 1e-6, 3 ppm, 1 in 1000 and the like.

    With `percent`, a number that names no unit is in percent. With `whole`, a count is
    expected, so 1,234 and 1.234 are both 1234 and a fraction is refused.
    """
    if len(text) > _LONGEST:
        raise InputError(f"{quoted(text)} is too long for a number. Type one number.")
    typed = " ".join(unicodedata.normalize("NFKC", text).lower().translate(_TIDY).split())
    if not typed:
        raise InputError("Type a number, such as 12 or 0.5.")
    try:
        if ratio := _RATIO.fullmatch(typed):
            # "1 in 1,000" is about counts, so its comma groups thousands.
            parts = ratio[1], f"1 {ratio[2]}" if ratio[2].isalpha() else ratio[2]
            top, bottom = (_number(part, grouped=whole or "." not in part) for part in parts)
            if not bottom:
                raise InputError(f"{quoted(text)} divides by zero. Change its second number.")
            number = float(top / bottom)
        else:
            number = float(_number(typed, grouped=whole, power=-2 if percent else 0))
    except ArithmeticError:
        examples = "12 or 44,700" if whole else "0.25, 25% or 1/4"
        raise InputError(f"{quoted(text)} is not a number. Type one such as {examples}.") from None
    if not math.isfinite(number):
        raise InputError(f"{quoted(text)} is too large. Type a smaller number.")
    if whole and not number.is_integer():
        raise InputError(f"{quoted(text)} is not a whole number. Type a count, such as 12.")
    return number + 0.0  # Adding zero turns -0.0 into 0.0.


def _number(typed: str, *, grouped: bool, power: int = 0) -> Decimal:
    """A Decimal, so that 7% is exactly the float 0.07. `grouped` reads 1,234 as thousands."""
    sign, digits, scale = _SCALED.findall(re.sub("^a (?=[bhmt])", "1 ", typed.strip()))[0]
    marks = [mark for mark in ".," if re.fullmatch(numerals.digits_pattern(mark), digits)]
    if re.fullmatch(numerals.EITHER_WAY, digits):
        if grouped and not scale:
            marks = [mark for mark in marks if mark not in digits]
        elif "," in digits:
            spellings = f"{digits.replace(',', '')} or {digits.replace(',', '.')}"
            raise InputError(f'"{digits}" can be read in two ways. Type {spellings}.')
    if not marks:
        raise ArithmeticError
    plain = re.sub(f"[^-0-9e{marks[0]}]", "", digits).replace(",", ".")
    named = numerals.SCALES.get(scale, 0)
    return Decimal(sign + plain).scaleb(named if named < 0 else named + power)
