"""A lesson, and the two forms in which it is stored: a small file, and the text in a link.

Both are stored formats. The link's text is the file, compressed.
"""

import base64
import binascii
import json
import zlib
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from importlib.resources import files

from bayeslab.core import links
from bayeslab.core.controls import Choice
from bayeslab.core.own_words import Words
from bayeslab.errors import InputError, quoted
from bayeslab.rooms.rounds import ACTIVITIES
from bayeslab.topics.contents import CONTENTS, HOME

FORMAT, VERSION = "bayeslab-lesson", 1
MOST_STEPS = 60
MOST_BYTES = 500_000
# Servers and proxies refuse an address much longer than this.
LONGEST_LINK = 7500
SHIPPED = ("first", "priors", "decisions")

TITLE = Words("title", "The lesson's title", "", 80, in_sentences=False)
PROMPT = Words("prompt", "What to ask", "", 200, in_sentences=False)
POINT = Words("point", "What to say after Reveal", "", 200, in_sentences=False)
ACTIVITY = Choice(
    "activity",
    "Ask the room",
    "",
    {"": "No"} | {key: each.title for key, each in ACTIVITIES.items()},
)
_ADDRESSES = (HOME, *(entry.address for entry in CONTENTS))


@dataclass(frozen=True)
class Step:
    # A page's address, and after a question mark its query.
    link: str
    prompt: str = ""
    point: str = ""
    activity: str = ""

    @property
    def address(self) -> str:
        return self.link.partition("?")[0] or HOME

    @property
    def query(self) -> dict[str, str]:
        return links.parsed(self.link.partition("?")[2])


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    steps: tuple[Step, ...] = ()

    def with_steps(self, at: int, dropped: int, *steps: Step) -> "Lesson":
        """With so many steps taken out at that place, and these put in."""
        lesson = replace(self, steps=(*self.steps[:at], *steps, *self.steps[at + dropped :]))
        if len(lesson.steps) > MOST_STEPS:
            raise InputError(f"A lesson holds {MOST_STEPS} steps. Remove one, or start another.")
        if len(lesson.file()) > MOST_BYTES:
            raise InputError("This view's settings are too long for the lesson. Shorten its lists.")
        return lesson

    def swapped(self, first: int) -> "Lesson":
        """With that step and the next in each other's place."""
        return self.with_steps(first, 2, *reversed(self.steps[first : first + 2]))

    def file(self) -> bytes:
        steps = [{key: text for key, text in asdict(step).items() if text} for step in self.steps]
        content = {"format": FORMAT, "version": VERSION, "title": self.title, "steps": steps}
        return json.dumps(content, indent=1, ensure_ascii=False).encode() + b"\n"

    def packed(self) -> str:
        return base64.urlsafe_b64encode(zlib.compress(self.file(), 9)).decode().rstrip("=")


def read(file: bytes) -> Lesson:
    if len(file) > MOST_BYTES:
        raise InputError(f"A lesson is at most {MOST_BYTES // 1000} kB. Check that this is one.")
    try:
        content = json.loads(file)
    except (ValueError, RecursionError):
        content = None
    match content:
        case {"format": "bayeslab-lesson", "version": 1, "steps": [*steps]}:
            title = TITLE.from_link(str(content.get("title") or ""))
            return Lesson(title).with_steps(0, 0, *(_step(n, s) for n, s in enumerate(steps, 1)))
        case {"format": "bayeslab-lesson", "version": int(later)} if later > VERSION:
            raise InputError(
                f"This lesson is in format {later}, and this BayesLab knows format {VERSION}."
                " Update BayesLab to open it."
            )
    raise InputError("This is not a BayesLab lesson. Use a file from “Download the lesson”.")


def _step(number: int, content: object) -> Step:
    try:
        if not (isinstance(content, dict) and isinstance(link := content.get("link"), str)):
            raise InputError("It has no link. Give it one, or remove it.")
        if (address := Step(link).address) not in _ADDRESSES:
            raise InputError(f"{quoted(address)} is no page of BayesLab. Correct its link.")
        parts = (PROMPT, POINT, ACTIVITY)
        return Step(
            link, *(part.from_link(str(content.get(part.key) or "").strip()) for part in parts)
        )
    except InputError as error:
        raise InputError(f"Step {number} of the lesson: {error}") from None


@lru_cache(maxsize=32)
def unpacked(text: str) -> Lesson:
    reader = zlib.decompressobj()
    try:
        file = reader.decompress(base64.urlsafe_b64decode(text + "=="), MOST_BYTES + 1)
    except (ValueError, binascii.Error, zlib.error):
        file = b""
    if not reader.eof and len(file) <= MOST_BYTES:
        raise InputError("The lesson is cut short or damaged. Copy the whole link again.")
    return read(file)


@cache
def shipped(name: str) -> Lesson:
    return read((files(__package__) / "shipped" / f"{name}.json").read_bytes())
