"""A prior on a list of values, as a person types or pastes one."""

import re
from dataclasses import replace

from bayeslab.core.controls import Number
from bayeslab.core.families import weights_for
from bayeslab.core.recipes import Part
from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError

_RANGE = re.compile(r"(?:from )?(.+?)(?: to |\.\.+|…)(.+?)(?:,? (?:by|step|in steps of) (.+))?")
# Any comma parts two numbers, unless there are other signs between them.
_CLEAR_BREAK = re.compile(r",?\s+(?!%|ppm)|;\s*")
_THOUSANDS = re.compile(r",000(?![1-9])")


def items_of(text: str) -> list[str]:
    text = text.strip(" ,;\n\t\r")
    return _CLEAR_BREAK.split(text) if _CLEAR_BREAK.search(text) else text.split(",")


def _values(items: list[str], box: Number[float]) -> list[float]:
    """Bare rates that are all at most 1 are fractions, as textbooks write them."""
    bare = box.percent and not box.ppm and not any("%" in item for item in items)
    if bare and all(parse_number(item) <= 1 for item in items):
        box = replace(box, percent=False)
    # No one gives a value to three decimals that are all zero.
    return [box.from_box(item if box.percent else _THOUSANDS.sub("000", item)) for item in items]


def read_list(values: str, weights: str, box: Number[float]) -> Part:
    """`box` says what a value can be. Two pasted columns are values and weights."""
    if not values.strip():
        raise InputError("Type the values that are possible, or a range such as 1 to 10.")
    rows = [line.split("\t") for line in values.strip().splitlines() if line.strip()]
    if len(rows) > 1 and all(len(row) == 2 for row in rows) and not weights.strip():
        values, weights = ("\n".join(column) for column in zip(*rows, strict=True))
    amounts = [parse_number(item) for item in items_of(weights) if item]
    if span := _RANGE.fullmatch(" ".join(values.lower().split())):
        low, high, *step = _values(list(filter(None, span.groups())), box)
        if not step and (box.percent or low % 1 or high % 1):
            raise InputError(
                f"Add the step, as in “{values.strip()} by {box.to_box((high - low) / 10)}”."
            )
        return Part("steps", (low, high, *(step or [1.0]), *amounts))
    numbers = _values(items_of(values), box)
    pairs = zip(numbers, weights_for(numbers, amounts), strict=True)
    return Part("list", tuple(number for pair in pairs for number in pair))


def written_list(part: Part, box: Number[float]) -> tuple[str, str]:
    """The values and the weights as `read_list` takes them, or nothing if the part is no list."""
    if part.family == "steps":
        values, weights = (
            "{} to {} by {}".format(*map(box.to_box, part.numbers[:3])),
            part.numbers[3:],
        )
    elif part.family == "list":
        values, weights = ", ".join(map(box.to_box, part.numbers[::2])), part.numbers[1::2]
    else:
        return "", ""
    return values, ", ".join(f"{weight:.12g}" for weight in weights) * (len(set(weights)) > 1)
