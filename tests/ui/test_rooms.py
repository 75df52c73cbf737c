"""A teacher's and a phone's ends of a room, without a browser."""

import pytest

from bayeslab.rooms import codes
from bayeslab.rooms.database import Database
from bayeslab.rooms.question import Question
from bayeslab.rooms.store import STORE
from bayeslab.ui.room import phone
from bayeslab.ui.room.phone import Phone
from tests.ui.test_pages import opened, press, ran, shown


def in_a_room():
    teacher = STORE.open()
    STORE.begin(teacher, Question("guess", "bayes_theorem", "v=1"))
    return teacher, STORE.room_of(teacher).code


def told(device, code, **more):
    device.hear({"id": codes.new_key(), "key": device.key, "code": code, **more})
    return device.screen()


def choose(app, menu, label):
    visit = app.session_state["visit"]
    name = f"{visit.page.address}-{menu}-{visit.editions['menu', menu]}"
    app.session_state[name] = True
    ran(app).session_state[name] = True
    return press(app, label)


def test_a_visitor_with_no_room_never_touches_the_store(monkeypatch):
    monkeypatch.setattr(Database, "_connect", None)
    monkeypatch.setattr(STORE, "_transaction", None)
    for address in ("home", "conjugate_models", "join"):
        assert not [b for b in opened(address).button if "Everyone" in b.label]


def test_a_round_ends_comes_back_and_is_cleared_under_one_code():
    app = choose(opened("bayes_theorem"), "teach", "Guess the answer")
    key, _ = app.session_state["room key"]
    code = STORE.room_of(key).code
    told(Phone(), code, round=1, answer=[0.9])
    assert "1 of 1" in shown(ran(app)) and "1.9%" not in shown(app)
    assert "88.1 points too high" in shown(press(app, "Reveal"))
    assert "1.9%" in shown(press(app, "End the round")) and "too high" not in shown(app)
    assert "1 of 1" in shown(choose(app, "teach", "Guess the answer"))
    assert "1 of 1" in shown(choose(app, "room", "Clear the answers"))
    assert "0 of 1" in shown(press(app, "Yes, erase 1 answer"))
    assert "Nobody answered" in shown(press(app, "Reveal"))
    assert STORE.room_of(key).code == code
    choose(app, "room", "Close the room")
    assert STORE.room_of(key) is None


def test_wrong_codes_hold_up_only_the_connection_that_sent_them():
    (_, code), careless = in_a_room(), Phone()
    for _ in range(phone.MOST_WRONG_CODES_A_MINUTE):
        assert "No open room" in told(careless, "AAA AAA AAA")["problem"]
    assert "Wait a minute" in told(careless, code)["problem"]
    assert told(Phone(), code.lower())["state"] == "open"


def test_a_phone_that_comes_back_has_its_answer_until_the_room_closes():
    (teacher, code), first = in_a_room(), Phone()
    told(first, code, round=1, answer=[0.25])
    again = Phone()
    assert told(again, code, key=first.key)["own"] == (0.25,)
    assert "off the scale" in told(again, code, round=1, answer=[7])["problem"]
    assert STORE.tally(code)[1:] == (1, ((0.25,),))
    STORE.close(teacher)
    assert "has closed" in again.screen()["problem"]


@pytest.mark.parametrize(
    "said", [None, 7, [], {"id": 1}, {"id": "1", "key": "\ud800", "code": "\ud800" * 9}]
)
def test_a_garbled_message_leaves_a_phone_outside(said):
    device = Phone()
    device.hear(said)
    assert device.screen()["state"] == "outside"
    assert codes.is_key(device.key)
