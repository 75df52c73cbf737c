"""The user's own title, question, note, nouns and unit.

A link can come from anyone, so they are short plain text, and an address in them is refused.
"""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from bayeslab.core.controls import Text
from bayeslab.core.nouns import noun
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Control, Settings
from bayeslab.core.wording import Wording
from bayeslab.errors import InputError, quoted

# A spreadsheet, a mail program or a PDF reader would make a link of any of these.
_ADDRESS = re.compile(
    r":[/\\]{2}|\\\\|\bwww[.。]|\S@\S|\w[\w-][.。][a-z]{2,}\b|\w\.(?:co|me|ly)\b|\d+(?:\.\d+){3}"
    r"|\b(?:mailto|tel|sms|javascript|data|file|https?):\S",
    re.IGNORECASE,
)
_ENDS_A_SENTENCE = re.compile(r"[!?:;]|\. ")


@dataclass(frozen=True, eq=False)
class Words(Text):
    # Whether it stands within the app's own sentences, which it must not be able to end.
    in_sentences: bool = True

    def from_link(self, text: str) -> str:
        if _ADDRESS.search(unicodedata.normalize("NFKC", text[:1000])):
            raise InputError(
                "Web and e-mail addresses are not allowed, since a link can come from anyone."
                " Leave the address out; or, if it is none, put a space after the dot."
            )
        words = " ".join(super().from_link(text).split())
        if self.in_sentences and _ENDS_A_SENTENCE.search(words):
            raise InputError(f"{quoted(words)} reads as a sentence. Give just a word or two.")
        return words


def _heading(key: str, label: str, longest: int) -> Words:
    return Words(key, label, "", longest, in_sentences=False, names_things=False)


TITLE = _heading("title", "Title", 40)
QUESTION = _heading("question", "Question", 120)
NOTE = _heading("note", "A short note", 200)
EVENT_NAME = Words("event_name", "What is counted", "", 30)
TRIAL_NAME = Words("trial_name", "Out of, or over", "", 30)
OTHER_NAME = Words("other_name", "The rest", "", 30)
QUANTITY = Words("quantity", "The unknown", "", 40)
UNIT_NAME = Words("unit_name", "Unit", "", 12)
HEADINGS = (TITLE, QUESTION, NOTE)
NOUNS = (EVENT_NAME, TRIAL_NAME, OTHER_NAME, QUANTITY, UNIT_NAME)
WORDS = (*HEADINGS, *NOUNS)
NOTE_IS_THEIRS = "From the author of this link, not from BayesLab"


def renamed(words: Wording, s: Settings) -> Wording:
    """A page's wording, with the user's nouns and without those that only suited the page's."""
    own = s.nouns
    counts = words.kind in ("rate", "count", "wait")
    if counts and own.events and own.events != words.events:
        sizes = "trials" if words.kind == "rate" and words.sizes != "items" else words.sizes
        words = replace(
            words, subject=own.subject, events=noun(own.events), sizes=sizes, others="others"
        )
    if own.trials:
        trials = noun(own.trials)
        per = f" per {trials.one}" if words.kind in ("count", "wait") else words.suffix
        words = replace(words, sizes=trials, suffix=per)
    if own.others:
        words = replace(words, others=noun(own.others))
    if own.quantity and words.kind != "category":
        words = replace(words, subject=own.subject)
    if words.kind == "measurement" and (own.quantity or s[UNIT_NAME]):
        sizes = words.sizes if own.trials or words.sizes == "values" else "readings"
        words = replace(words, sizes=sizes, suffix=f" {s[UNIT_NAME]}".rstrip())
    return words


def nouns_of(words: Wording) -> Mapping[Control[str], str]:
    """The nouns that bear on this kind of data, each with the word that is in use."""
    unknown = words.subject.removeprefix("the ")
    if words.kind == "category":
        return {TRIAL_NAME: words.sizes}
    if words.kind == "measurement":
        return {QUANTITY: unknown, UNIT_NAME: words.suffix.strip(), TRIAL_NAME: words.sizes}
    rest: dict[Control[str], str] = {OTHER_NAME: words.others} if words.kind == "rate" else {}
    return {EVENT_NAME: words.events, TRIAL_NAME: words.sizes, **rest, QUANTITY: unknown}


def proposed(rows: Rows, usual: Wording) -> dict[Control[Any], str]:
    """What a file's headers offer in place of the page's usual words."""
    offered = rows.words
    found: dict[Control[Any], str] = {}
    same = {EVENT_NAME: usual.events, TRIAL_NAME: usual.sizes}
    if offered.events and offered.events != usual.events:
        del same[TRIAL_NAME]  # The usual one would go with the usual events.
    for control, word in zip((EVENT_NAME, TRIAL_NAME, QUANTITY, UNIT_NAME), offered, strict=True):
        if word and word != same.get(control):
            with suppress(InputError):
                found[control] = control.from_link(word)
    return found
