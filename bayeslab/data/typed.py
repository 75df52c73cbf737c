"""One number as a person types it."""

import math
import re
import unicodedata
from decimal import Decimal

from bayeslab.errors import InputError

CURRENCIES = "$€£¥₹₩₽₺₪¢"
MINUS_SIGNS = "−–‒﹣－"
#: What people put between groups of three digits, apart from a point or a comma.
GROUP_MARKS = " \u00a0\u202f\u2009'’"

_LONGEST = 100
_TIDY = str.maketrans(dict.fromkeys(CURRENCIES, "") | dict.fromkeys(MINUS_SIGNS, "-"))
_UNITS = {"%": 100, "percent": 100, "per cent": 100, "‰": 1000, "ppm": 10**6, "ppb": 10**9}
_SCALES = {"hundred": 100, "thousand": 1000, "k": 1000, "million": 10**6, "billion": 10**9}
_RATIO = re.compile(r"(.+?)(?:/| out of | of | in | per )(.+)")
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,4})?")
_SPACED = re.compile(rf"[+-]?\d{{1,3}}([{GROUP_MARKS}]\d{{3}})+([.,]\d+)?")
_ONE_GROUP = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_COMMA_GROUPS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?")
_POINT_GROUPS = re.compile(r"[+-]?[1-9]\d{0,2}((\.\d{3}){2,}|(\.\d{3})+,\d*)")


def parse_number(text: str, *, percent: bool = False, whole: bool = False) -> float:
    """Read 0.77, 77%, 0,77, 24/31, 44 700, 1e-6, 3 ppm, 1 in 1000 and the like.

    With `percent`, a number that names no unit is in percent. With `whole`, a count is
    expected, so 1,234 and 1.234 are both 1234 and a fraction is refused.
    """
    if len(text) > _LONGEST:
        raise InputError(f'"{text[:20]}…" is too long for a number. Type one number.')
    typed = " ".join(unicodedata.normalize("NFKC", text).lower().translate(_TIDY).split())
    if not typed:
        raise InputError("Type a number, such as 12 or 0.5.")
    try:
        number = float(_quantity(typed, percent=percent, whole=whole))
    except ZeroDivisionError:
        raise InputError(f'"{text.strip()}" divides by zero. Change its second number.') from None
    except ArithmeticError:
        raise InputError(
            f'"{text.strip()}" is not a number. Type one such as '
            + ("12 or 44,700." if whole else "0.25, 25% or 1/4.")
        ) from None
    if not math.isfinite(number):
        raise InputError(f'"{text.strip()}" is too large. Type a smaller number.')
    if whole and not number.is_integer():
        raise InputError(f'"{text.strip()}" is not a whole number. Type a count, such as 12.')
    return number + 0.0  # Adding zero turns -0.0 into 0.0.


def _quantity(typed: str, *, percent: bool, whole: bool) -> Decimal:
    """Decimal arithmetic, so that 7% is exactly the float 0.07."""
    for unit, divisor in _UNITS.items():
        if typed.endswith(unit):
            return _numeral(typed.removesuffix(unit), grouped=False) / divisor
    if ratio := _RATIO.fullmatch(typed):
        # "1 in 1,000" is about counts, so its comma groups thousands.
        top, bottom = (_scaled(part, grouped=whole or "." not in part) for part in ratio.groups())
        if not bottom:
            raise ZeroDivisionError
        return top / bottom
    if typed in _SCALES:
        raise ArithmeticError
    return _scaled(typed, grouped=whole) / (100 if percent else 1)


def _scaled(typed: str, *, grouped: bool) -> Decimal:
    for word, scale in _SCALES.items():
        if typed.endswith(word):
            digits = typed.removesuffix(word).strip()
            return scale * _numeral("1" if digits in ("", "a") else digits, grouped=False)
    return _numeral(typed, grouped=grouped)


def _numeral(typed: str, *, grouped: bool) -> Decimal:
    """Digits and their marks; `grouped` says that the mark in 1,234 or 1.234 groups thousands."""
    digits = re.sub(r"^([+-]) ", r"\1", typed.strip())
    if _SPACED.fullmatch(digits):
        digits = re.sub(f"[{GROUP_MARKS}]", "", digits).replace(",", ".")
    elif _ONE_GROUP.fullmatch(digits):
        if grouped:
            digits = re.sub("[.,]", "", digits)
        elif "," in digits:
            raise InputError(
                f'"{digits}" can be read in two ways. '
                f"Type {digits.replace(',', '')} or {digits.replace(',', '.')}."
            )
    elif _COMMA_GROUPS.fullmatch(digits):
        digits = digits.replace(",", "")
    elif _POINT_GROUPS.fullmatch(digits):
        digits = digits.replace(".", "")
    digits = digits.replace(",", ".")
    if not _PLAIN.fullmatch(digits):
        raise ArithmeticError
    return Decimal(digits)
