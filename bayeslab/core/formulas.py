r"""Formulas in any text of a scene: LaTeX in, and MathML or plain text out.

    formula(r"\frac{\prior{#1} + \likelihood{#2}}{#3} = \posterior{#4}", 2, 35, 110, percent(0.336))

gives a string to use as an answer, a key number, a note or a table's cell, alone or within a
sentence. A CSV shows it as "(2 + 35) / 110 = 33.6%". Charts take no formulas.

- `#1`, `#2` and so on stand for the values. A number is written by `brief`, and a string as it is.
  Whatever follows a slider or comes from a user must be a value: values are never read as LaTeX or
  HTML, and the LaTeX is converted only once.
- `\prior{}`, `\likelihood{}` and `\posterior{}` give their colours. Words go in `\text{}`, a name
  such as Beta in `\operatorname{}`, and the conditional bar is `\mid`.
- Fractions are full size; `\tfrac` is small. A line may break after a comma or a sign that is
  outside all braces, and what still does not fit scrolls.
- `\left(` and `\right)` are as tall as one fraction.

In Markdown, write `$...$`, or `$$...$$` for a line of its own. `markup.prose` renders it.
Streamlit's `st.html` drops MathML, so outside a scene use `ui.widgets.typeset`.
"""

import re
import secrets
from collections.abc import Callable
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element, fromstring, tostring

from math_core import LatexToMathML

from bayeslab.core.formats import brief
from bayeslab.core.styles import LIKELIHOOD, ON_DARK, POSTERIOR, PRIOR

# A formula travels within a string, between marks that no user's text can imitate: the
# first is four private-use characters, drawn at random.
_START = "".join(chr(0xF0000 + secrets.randbelow(0xFFF0)) for _ in range(4))
_BETWEEN, _END = "\x1f", "\x0f"
FORMULA = re.compile(f"{_START}([^{_END}]*){_END}")
_UNPRINTABLE = re.compile(r"[\x00-\x1f]")
_SLOT = re.compile(r"#(\d+)")
_MARKED_SLOT = re.compile(r"<mtext>@(\d+)</mtext>")
_NUMERAL = re.compile(r"[−+]?[\d.,]+%?")

# The converter knows only colours with a name, so three of those stand in for ours.
_STAND_INS = {"prior": "red", "likelihood": "green", "posterior": "blue"}
_CONVERTER = LatexToMathML(
    macros={part: rf"\textcolor{{{name}}}{{#1}}" for part, name in _STAND_INS.items()},
    fancy_error=False,
)
_FOR_BOTH_THEMES = {
    f"color:#{code};": f"color:light-dark({style.colour},{ON_DARK[style.colour]})"
    for code, style in {"FF0000": PRIOR, "03FF00": LIKELIHOOD, "0000FF": POSTERIOR}.items()
}
_SIGNS = frozenset("=≈∝<>≤≥∼+−±×→")
# The invisible operator between a function and its argument.
_APPLIED_TO = "\u2061"
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def formula(latex: str, *values: str | float) -> str:
    texts = (_UNPRINTABLE.sub("", spelled(v)) if isinstance(v, str) else brief(v) for v in values)
    return _START + _BETWEEN.join([latex, *texts]) + _END


def as_html(text: str) -> str:
    """The text with each formula as MathML, and the rest escaped."""
    return _each_formula(text, mathml, escape)


def spelled(text: str) -> str:
    """The text with each formula as a line of ordinary characters."""
    return _each_formula(text, _line, str)


def _each_formula(text: str, write: Callable[..., str], between: Callable[[str], str]) -> str:
    pieces = FORMULA.split(text)
    pieces[::2] = map(between, pieces[::2])
    pieces[1::2] = [write(*packed.split(_BETWEEN)) for packed in pieces[1::2]]
    return "".join(pieces)


def mathml(latex: str, *values: str) -> str:
    pieces = list(_template(latex))
    pieces[1::2] = [_token(values[int(slot) - 1]) for slot in pieces[1::2]]
    return "".join(pieces)


def _token(value: str) -> str:
    return f"<mn>{value}</mn>" if _NUMERAL.fullmatch(value) else f"<mtext>{escape(value)}</mtext>"


def _tree(latex: str) -> Element:
    marked = _SLOT.sub(r"{\\text{@\1}}", latex)
    html = _CONVERTER.convert_with_local_state(marked, displaystyle=True)
    # XML knows few of HTML's named characters.
    return fromstring(re.sub(r"&\w+;", lambda name: escape(unescape(name[0])), html))


@lru_cache(maxsize=1024)
def _template(latex: str) -> tuple[str, ...]:
    """The MathML in pieces, with the number of a value between each two."""
    tree = _tree(latex)
    for node in tree.iter():
        _restyle(node)
    # Chromium breaks no lines in MathML, so scene.css wraps these rows.
    rows = [Element("mrow")]
    for node in tree:
        rows[-1].append(node)
        if _is_sign(node):
            # Beside nothing but words, a sign would get no space from the browser.
            node.attrib |= {"lspace": "0", "rspace": "0em", "class": "bl-sign"}
        if _is_sign(node) or node.text == ",":
            rows.append(Element("mrow"))
    whole = Element("math", displaystyle="true")
    whole.extend(rows)
    return tuple(_MARKED_SLOT.split(tostring(whole, "unicode", short_empty_elements=False)))


def _is_sign(node: Element) -> bool:
    """Whether it stands between two terms, as the minus of −x does not."""
    return node.tag == "mo" and node.text in _SIGNS and node.get("rspace") != "0"


def _restyle(node: Element) -> None:
    """Give it our colours, and leave to scene.css what would need a mathematical font."""
    text = node.text or ""
    if colour := _FOR_BOTH_THEMES.get(node.get("style", "")):
        node.set("style", colour)
    elif node.tag == "mi" and len(text) == 1 and text.isalpha() and not node.attrib:
        node.attrib = {"mathvariant": "normal", "class": "bl-letter"}
    elif node.tag == "mo" and text == "∣":
        node.text, node.attrib = "|", {"stretchy": "false", "lspace": "0.2em", "rspace": "0.2em"}
    elif node.tag == "mo" and text in "()[]" and node.get("stretchy") != "false":
        node.attrib = {"stretchy": "false", "class": "bl-tall"}
    elif node.tag == "mo" and text in "∑∏∫":
        node.attrib |= {"largeop": "false", "class": "bl-large"}


def _line(latex: str, *values: str) -> str:
    def write(node: Element) -> str:
        text, parts = node.text or "", [write(child) for child in node]
        match node.tag:
            case "mtext" if slot := re.fullmatch(r"@(\d+)", text):
                return values[int(slot[1]) - 1]
            case "mo" if _is_sign(node):
                return f" {text} "
            case "mo" if text == "∣":
                return " | "
            case "mo" if text == ",":
                return ", "
            case "mo":
                return " " * (text == _APPLIED_TO and "lspace" in node.attrib) or text.strip(
                    _APPLIED_TO
                )
            case "mspace":
                return " "
            case "mfrac" if node.get("linethickness") == "0":
                return f"{parts[0]} choose {parts[1]}"
            case "mfrac":
                return " / ".join(map(_grouped, parts))
            case "msqrt":
                return "√" + _grouped("".join(parts))
            case "mover" if node.get("accent"):
                return parts[0] + ("\u0302" if parts[1] in "^ˆ\u0302" else "\u0304")
            case "msup" | "mover":
                return parts[0] + _raised(parts[1])
            case "msub" | "munder":
                return parts[0] + _lowered(parts[1]) + " " * (node.tag == "munder")
            case "msubsup" | "munderover":
                return parts[0] + _lowered(parts[1]) + _raised(parts[2]) + " "
        return text + "".join(parts)

    return " ".join(write(_tree(latex)).split())


def _grouped(text: str) -> str:
    """In brackets, if it has a sign or a space outside any that it already has."""
    text = outside = text.strip()
    while (shorter := re.sub(r"\([^()]*\)", "", outside)) != outside:
        outside = shorter
    return f"({text})" if re.search(r"[\s+−×/=]", outside) else text


def _raised(text: str) -> str:
    return "²" if text == "2" else "^" + _grouped(text)


def _lowered(text: str) -> str:
    return text.translate(_LOWERED) if text.isdigit() else "_" + _grouped(text)
