"""A user's nouns, and how they take the place of the app's own in its fixed phrases."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from bayeslab.core.formats import Noun, capital
from bayeslab.core.formulas import FORMULA
from bayeslab.data.nouns import singular

Say = Callable[[str], str]
# Formulas, quotations, and the app's nouns where they mean something else.
_AS_IT_IS = (
    FORMULA.pattern,
    '“[^”]*”|"[^"]*"',
    r"\b(?:equal|heavy|heavier|long|both|two|its) tails\b|Newcomb's readings",
)


def noun(text: str) -> Noun:
    """From a plural such as "blooms", or from both forms: "mouse/mice"."""
    one, _, many = (part.strip() for part in text.rpartition("/"))
    return Noun(many or one, one or singular(many))


@dataclass(frozen=True)
class Nouns:
    """As the user typed them. One that is empty is left to the page."""

    events: str = ""
    trials: str = ""
    others: str = ""
    quantity: str = ""

    @property
    def subject(self) -> str:
        """The unknown, if these nouns name it."""
        if self.quantity:
            return "the " + re.sub("^[Tt]he ", "", self.quantity)
        return f"the rate of {noun(self.events)}" if self.events else ""


@lru_cache(maxsize=256)
def _phrases(own: Nouns) -> dict[str, str]:
    """What each of the app's phrases becomes. "One" stands for "a", which may need to be "an"."""
    events, trials = noun(own.events), noun(own.trials)
    phrases: dict[str, str] = {}
    if events:
        phrases |= dict.fromkeys(("heads", "defects", "conversions", "successes", "events"), events)
        phrases |= {f"1 {each}": f"1 {events.one}" for each in ("head", "defect", "conversion")}
        phrases |= dict.fromkeys(("a conversion or event", "a defect"), f"one {events.one}")
        phrases["each head"] = f"each {events.one}"
        phrases["defective items"] = f"{events} among {trials or 'items'}"
        phrases["conversion rates"] = f"rates of {events}"
    if events or own.others:
        phrases |= dict.fromkeys(("good items", "tails"), others := noun(own.others or "others"))
        phrases["each tail"] = f"each {others.one}"
    if own.subject:
        named = ("defect rate", "conversion rate", "rate of heads")
        phrases |= dict.fromkeys(named, own.subject.removeprefix("the "))
    no_coin = bool(events) and events != "heads"
    if no_coin:
        phrases |= {"flip": "draw", "flip again": "draw again", "flip one": "watch one"}
        phrases |= {"coin": "process", "is the coin fair": "is it that rate"}
        phrases["fair, or a 70% trick coin"] = "either 50% or 70%"
    stock = ["flip"] * no_coin + ["visitor"] * (bool(events) and events != "conversions")
    if trials:
        stock = ["flip", "visitor", "item", "trial", "observation", "reading"]
        phrases |= {"units of exposure": trials, "a unit of exposure": f"per {trials.one}"}
        phrases |= dict.fromkeys(("a unit", "per unit"), f"per {trials.one}")
    trials = trials or noun("trials")
    for each in stock:
        phrases |= {f"{each}s": trials, f"{each} by {each}": f"{trials.one} by {trials.one}"}
        phrases |= {f"{word} {each}": f"{word} {trials.one}" for word in ("1", "one", "each", "no")}
        phrases |= {f"{word} {each}": f"one {trials.one}" for word in ("a", "an")}
    return phrases


@lru_cache(maxsize=256)
def _pattern(own: Nouns) -> str:
    return rf"\b(?P<stock>{_any_of(_phrases(own))})\b"


@lru_cache(maxsize=16)
def renamer(own: Nouns, users_words: tuple[str, ...] = ()) -> Say:
    """Puts these nouns in a text of the app's. Whatever a user wrote in it stays as it is."""
    phrases = _phrases(own)
    if not phrases:
        return str
    stock = _pattern(own)
    has_stock = re.compile(stock, re.IGNORECASE).search
    forms = [form for text in users_words for form in (text, noun(text), noun(text).one)]
    kept = (
        [rf"(?<!\w)(?:{_any_of(theirs)})(?!\w)"] if (theirs := [*filter(has_stock, forms)]) else []
    )
    pattern = re.compile("|".join([*kept, *_AS_IT_IS, stock]), re.IGNORECASE)

    def swapped(match: re.Match[str]) -> str:
        found = match["stock"] or ""
        new = phrases.get(found.lower())
        return match[0] if new is None else capital(new) if found[0].isupper() else new

    return lambda text: pattern.sub(swapped, text)


def _any_of(phrases: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
