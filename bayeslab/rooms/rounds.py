"""A round as each screen sees it. This alone decides what is shown before Reveal."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bayeslab.core import links, markup
from bayeslab.core.own_words import QUESTION
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.svg.picture import svg
from bayeslab.data.export import to_csv
from bayeslab.errors import InputError
from bayeslab.rooms.activity import UNREADABLE, Activity, Answers, attendance
from bayeslab.rooms.guess import Guess
from bayeslab.rooms.pooling import Pooling
from bayeslab.rooms.priors import Priors
from bayeslab.rooms.question import Answer, Question
from bayeslab.rooms.store import Room, Tally
from bayeslab.topics.contents import HOME

ACTIVITIES: Mapping[str, Activity] = {each.key: each for each in (Guess(), Priors(), Pooling())}
_MOST_NUMBERS, _LARGEST = 100, 1e300


def on_the_projector(tally: Tally, question: Question) -> Scene:
    activity, state, answered = ACTIVITIES[question.activity], tally.room.state, len(tally.answers)
    if state == "revealed":
        if not answered:
            return Scene("Nobody answered. Choose Reopen under Room.", problem=True)
        return activity.result(question, tally.answers)
    setting = activity.setting(question)
    count = strong(f"{answered:,} of {tally.phones:,}")
    so_far = f"Answers: {count}" if tally.phones else "No phone has joined yet"
    return replace(
        setting,
        answer=f"{activity.prompt(question)} {so_far}{', closed' * (state == 'closed')}.",
        charts=setting.charts or ([] if setting.tables else [attendance(answered, tally.phones)]),
    )


def _own_words(question: Question) -> dict[str, str]:
    page, settings = question.page, question.settings
    # The other activities ask a question of their own, in place of the page's.
    usual = page.asks(settings, page.open_tab(settings)) if question.activity == Guess.key else ""
    asked = settings[QUESTION] or usual
    return {"title": page.named(settings), "question": asked, "note": markup.own_note(settings)}


def on_a_phone(room: Room, phone: str, own: Answer | None, answers: Answers) -> dict[str, Any]:
    """For web/scripts/phone.js. `answers` are read only after Reveal."""
    question = room.question
    if not question or room.state == "over":
        return {"state": "over"}
    activity = ACTIVITIES[question.activity]
    screen = {"state": room.state, "round": room.round, **_own_words(question)}
    if room.state != "revealed":
        setting = activity.setting(question)
        given = markup.above(Scene("", [Fact(f.label, f.value) for f in setting.facts]))
        return screen | {
            "activity": activity.key,
            "prompt": activity.prompt(question),
            "given": given + markup.below(setting),
            "form": activity.form(question, phone),
            "own": own,
        }
    scene = Scene("The result is on the screen. No answer came from this phone.")
    if own and own in answers:
        scene = activity.own_result(question, answers, own)
    pictures = "".join(f'<div class="bl-own">{svg(chart)}</div>' for chart in scene.charts)
    return screen | {"result": markup.above(scene) + pictures}


def checked(question: Question, phone: str, sent: object) -> Answer:
    """The answer to store. An empty one takes the phone's last answer back."""
    if not (isinstance(sent, list) and len(sent) <= _MOST_NUMBERS):
        raise InputError(UNREADABLE)
    if not all(type(x) in (int, float) and abs(x) < _LARGEST for x in sent):
        raise InputError(UNREADABLE)
    return ACTIVITIES[question.activity].checked(question, phone, tuple(map(float, sent)))


def as_csv(question: Question, answers: Answers) -> bytes:
    return to_csv(ACTIVITIES[question.activity].rows(question, answers))


def as_link(site: str, question: Question, answers: Answers) -> str:
    page, settings = ACTIVITIES[question.activity].kept(question, answers)
    path = "" if page.address == HOME else page.address
    return links.address(f"{site}/{path}", links.fitted(links.write(page, settings)))
