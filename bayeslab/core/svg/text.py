"""How much room words take. No font is at hand, so the widths are those of Arial, rounded up."""

import unicodedata
from html import escape

FONT_SIZE = 13
LINE_HEIGHT = 15
_EMS = {
    **dict.fromkeys(" ,.:;!'|ijlI", 0.29),
    **dict.fromkeys("ftr()[]-/", 0.35),
    **dict.fromkeys("abcdeghknopqsuvxyz0123456789+−=<>×?$£€_", 0.58),
    **dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZ&w", 0.76),
}
_BOLD = 1.09


def _ems(letter: str) -> float:
    if letter in _EMS:
        return _EMS[letter]
    if unicodedata.east_asian_width(letter) == "W":
        return 1.25
    # An accented letter is as wide as the letter under the accent.
    return _EMS.get(unicodedata.normalize("NFD", letter)[0], 0.95)


def width_of(text: str, *, bold: bool = False) -> float:
    return FONT_SIZE * sum(map(_ems, text)) * (_BOLD if bold else 1)


def shortened(text: str, room: float, *, bold: bool = False) -> str:
    """The text, or its start and end round an ellipsis. Names often differ only at the end."""
    keep, short = min(len(text), int(room / 3)), text
    while keep and width_of(short, bold=bold) > room:
        keep -= 1
        short = text[: keep - keep // 3] + "…" + text[len(text) - keep // 3 :]
    return short


def wrapped(text: str, room: float, most: int, *, bold: bool = False) -> list[str]:
    """The text on at most `most` lines. A line with one long word, or the last, may not fit."""
    lines: list[str] = []
    for word in text.split():
        if lines and (len(lines) == most or width_of(f"{lines[-1]} {word}", bold=bold) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def escaped(text: str) -> str:
    """XML allows no control characters, even as entities."""
    return escape("".join(c for c in text if unicodedata.category(c) not in ("Cc", "Cs", "Cn")))


def element(text: str, x: float, y: float, dx: float, dy: float, more: str = "") -> str:
    """Words some pixels from a point. x and y run from 0 to 1, from the plot's lower left."""
    place = f'x="{100 * x:.4g}%" y="{100 * (1 - y):.4g}%" dx="{dx:.0f}" dy="{dy:.0f}"'
    return f"<text {place}{more}>{escaped(text)}</text>"
