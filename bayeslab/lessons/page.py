"""The page that plays a lesson, or else lists those that there are."""

from bayeslab.core.controls import Choice, Text, count
from bayeslab.core.page import Page, Panel
from bayeslab.core.settings import Settings
from bayeslab.lessons import stored
from bayeslab.lessons.stored import MOST_BYTES, MOST_STEPS, SHIPPED, Lesson

NAME = Choice(
    "name", "A lesson that comes with the app", "none", {key: key for key in ("none", *SHIPPED)}
)
PACKED = Text(
    "lesson",
    "Any other lesson",
    "",
    MOST_BYTES,
    lambda text: text and stored.unpacked(text),
    help="[its file, compressed](lessons.md#formats)",
)
STEP = count("step", "The step on screen", 1, low=1, high=MOST_STEPS)
PAGE = Page(
    "lesson",
    "Lessons",
    "Play one of these, or make your own from any views of the app.",
    Panel("main", "Lessons", more=[NAME, PACKED, STEP]),
)


def playing(s: Settings) -> Lesson | None:
    if s[PACKED]:
        lesson = stored.unpacked(s[PACKED])
        return lesson if lesson.steps else None
    return stored.shipped(s[NAME]) if s[NAME] in SHIPPED else None
