"""Who may do what to a room, its limits, and how long it lasts."""

import multiprocessing
import os
import stat
from concurrent.futures import ProcessPoolExecutor

import pytest

from bayeslab.errors import InputError
from bayeslab.rooms import codes, database, store
from bayeslab.rooms.database import Database
from bayeslab.rooms.question import Question
from bayeslab.rooms.store import Store
from tests.catalogue import ROOT

QUESTION = Question("guess", "bayes_theorem", "v=1")
ANN, BOB = "a" * 32, "b" * 32


class Clock:
    now = 6e8

    def __call__(self):
        return self.now


@pytest.fixture
def file(tmp_path):
    return tmp_path / "rooms.sqlite"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def rooms(file, clock):
    return Store(Database(file), clock)


def opened(rooms, *phones):
    teacher = rooms.open()
    rooms.begin(teacher, QUESTION)
    code = rooms.room_of(teacher).code
    for phone in phones:
        rooms.seat(code, phone)
    return teacher, code


def test_a_phone_counts_once_and_can_change_or_withdraw_its_answer(rooms):
    _, code = opened(rooms, ANN, BOB, ANN)
    for phone, answer in [(ANN, 0.9), (BOB, 0.5), (ANN, 0.9), (ANN, 0.2)]:
        rooms.answer(code, phone, 1, (answer,))
    assert rooms.tally(code)[1:] == (2, ((0.2,), (0.5,)))
    rooms.answer(code, BOB, 1, ())
    assert rooms.tally(code)[1:] == (2, ((0.2,),))
    assert [rooms.seat(code, phone)[1] for phone in (ANN, BOB)] == [(0.2,), None]


@pytest.mark.parametrize("state", ["closed", "revealed", "over"])
def test_a_round_that_is_not_open_takes_no_answer(rooms, state):
    teacher, code = opened(rooms, ANN)
    rooms.change(teacher, 1, state)
    with pytest.raises(InputError, match="had closed"):
        rooms.answer(code, ANN, 1, (0.5,))


def test_a_new_round_keeps_the_phones_and_owes_nothing_to_the_last(rooms):
    teacher, code = opened(rooms, ANN)
    rooms.answer(code, ANN, 1, (0.5,))
    rooms.begin(teacher, QUESTION)
    with pytest.raises(InputError):
        rooms.answer(code, ANN, 1, (0.5,))
    rooms.change(teacher, 1, "revealed")
    room, phones, answers = rooms.tally(code)
    assert (room.round, room.state, phones, answers) == (2, "open", 1, ())


def test_only_the_teachers_key_controls_a_room_and_no_room_sees_another(rooms):
    (_, code), (other_teacher, other) = opened(rooms, ANN), opened(rooms, ANN)
    rooms.answer(code, ANN, 1, (0.5,))
    before = rooms.tally(code)
    for key in (code, ANN, ""):
        with pytest.raises(InputError):
            rooms.change(key, 1, "revealed")
        with pytest.raises(InputError):
            rooms.begin(key, QUESTION)
        rooms.close(key)
    assert rooms.tally(other).answers == ()
    rooms.begin(other_teacher, QUESTION)
    rooms.close(other_teacher)
    assert (rooms.tally(code), rooms.tally(other)) == (before, None)


def test_a_room_outlasts_its_process_but_not_a_day(rooms, file, clock):
    teacher, code = opened(rooms, ANN)
    rooms.answer(code, ANN, 1, (0.5,))
    restarted = Store(Database(file), clock)
    clock.now += 24 * 3600 - 1
    assert restarted.seat(code, ANN) == (restarted.room_of(teacher), (0.5,))
    clock.now += 1
    assert not any([rooms.room_of(teacher), rooms.seat(code, ANN), rooms.editions()])
    rooms.open()
    with Database(file).transaction() as db:
        assert db.execute("SELECT count(*) FROM seats").fetchone() == (0,)


def test_the_files_are_private_and_hold_no_key(rooms, file):
    teacher, _ = opened(rooms, ANN)
    for each in file.parent.iterdir():
        assert os.name == "nt" or stat.S_IMODE(each.stat().st_mode) == 0o600
        assert teacher.encode() not in each.read_bytes()
        assert ANN.encode() not in each.read_bytes()


def test_the_usual_place_is_a_private_folder(monkeypatch, tmp_path):
    monkeypatch.delenv(database.PLACE)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    Store(Database()).open()
    (folder,) = tmp_path.iterdir()
    if os.name != "nt":
        folder.chmod(0o777)
        with pytest.raises(InputError, match=r"not private.*BAYESLAB_ROOMS"):
            Store(Database()).open()


def test_a_store_that_cannot_be_used_says_what_to_do(file):
    file.write_text("These are someone's notes. " * 100)
    for place in (file, file.parent / "missing/rooms.sqlite"):
        with pytest.raises(InputError, match="BAYESLAB_ROOMS"):
            Store(Database(place)).open()


def test_a_full_room_refuses_a_newcomer_and_keeps_those_in_it(rooms):
    _, code = opened(rooms, *map(str, range(store.MOST_PHONES)))
    with pytest.raises(InputError, match="1,000 phones"):
        rooms.seat(code, ANN)
    assert rooms.seat(code, "7")


def test_a_full_server_gives_up_only_rooms_that_nobody_joined(rooms, clock):
    (used, _), *_ = [opened(rooms, *[ANN] * (i < 1)) for i in range(store.MOST_ROOMS)]
    with pytest.raises(InputError, match="100 rooms"):
        rooms.open()
    clock.now += store.UNUSED_SECONDS + 1
    assert rooms.room_of(rooms.open()) and rooms.room_of(used)


def test_one_phones_flood_stops_no_other_phone(rooms, clock):
    _, code = opened(rooms, ANN, BOB)
    for _ in range(store.MOST_ANSWERS_A_MINUTE):
        rooms.answer(code, ANN, 1, (0.5,))
    with pytest.raises(InputError, match="120 answers a minute"):
        rooms.answer(code, ANN, 1, (0.6,))
    rooms.answer(code, BOB, 1, (0.1,))
    clock.now += 60
    rooms.answer(code, ANN, 1, (0.7,))
    assert rooms.tally(code).answers == ((0.1,), (0.7,))


ANSWERING = """
from pathlib import Path
from bayeslab.rooms.database import Database
from bayeslab.rooms.store import Store
rooms = Store(Database(Path(file)))
for seat in range(first, 300, 2):
    rooms.seat(code, str(seat))
    rooms.answer(code, str(seat), 1, (seat,))
"""


def test_processes_that_write_at_once_lose_nothing(file):
    rooms = Store(Database(file))
    _, code = opened(rooms)
    shares = [{"file": str(file), "code": code, "first": first} for first in (0, 1)]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(exec, [ANSWERING] * 2, shares))
    assert rooms.tally(code).answers == tuple((seat,) for seat in range(300))


def test_a_code_can_be_typed_loosely():
    code = codes.new_code()
    assert codes.read_code(f" {codes.spaced(code).lower().replace(' ', '-', 1)}\n") == code
    with pytest.raises(InputError, match="has 3"):
        codes.read_code("bcd")


def test_the_manual_has_the_true_odds_of_guessing_a_code():
    possible, tries = len(set(codes.ALPHABET)) ** codes.LENGTH, 1000 * store.LIFE_SECONDS
    manual = " ".join((ROOT / "docs/rooms.md").read_text(encoding="utf-8").split())
    assert f"{possible / 1e12:.1f} × 10¹²" in manual
    assert f"1 in {round(possible / tries, -3):,.0f}" in manual
    assert f"1 in {round(possible / tries / store.MOST_ROOMS, -1):,.0f}" in manual
