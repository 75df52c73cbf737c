"""Rooms, their phones and the answers to the present round.

Whatever changes a room takes the teacher's key. A phone has only the room's code and its own key.
"""

import json
import sqlite3
import time
from collections.abc import Callable
from typing import Literal, NamedTuple

from bayeslab.errors import InputError
from bayeslab.rooms import codes
from bayeslab.rooms.database import Database
from bayeslab.rooms.question import Answer, Question

LIFE_SECONDS = 24 * 3600
MOST_ROOMS = 100
MOST_PHONES = 1000
MOST_ANSWERS_A_MINUTE = 120
# On a full server, a room that no phone has joined for so long makes way.
UNUSED_SECONDS = 15 * 60
GONE = "This room has closed. Rooms last a day at most."

State = Literal["open", "closed", "revealed", "over"]


class Room(NamedTuple):
    code: str
    round: int
    state: State
    question: Question | None
    # How often the teacher has changed it, and how often a phone has joined or answered.
    edition: int
    arrivals: int


class Tally(NamedTuple):
    """A room at one moment. The answers are sorted, so their order tells nothing of the phones."""

    room: Room
    phones: int
    answers: tuple[Answer, ...]


class Store:
    def __init__(self, database: Database, clock: Callable[[], float] = time.time) -> None:
        self._transaction, self._clock = database.transaction, clock

    def _find(self, db: sqlite3.Connection, column: str, value: str) -> Room | None:
        row = db.execute(
            "SELECT code, round, state, question, edition, arrivals FROM rooms"
            f" WHERE {column} = ? AND opened > ?",
            (value, self._clock() - LIFE_SECONDS),
        ).fetchone()
        return row and Room(row[0], row[1], row[2], row[3] and Question.read(row[3]), *row[4:])

    def _own(self, db: sqlite3.Connection, teacher: str) -> Room:
        if room := self._find(db, "teacher", codes.digest(teacher)):
            return room
        raise InputError(f"{GONE} Start an activity under Teach to open another.")

    def open(self) -> str:
        """Open a room, and give its teacher's key."""
        teacher, now = codes.new_key(), self._clock()
        with self._transaction(writes=True) as db:
            db.execute("DELETE FROM rooms WHERE opened <= ?", (now - LIFE_SECONDS,))
            if db.execute("SELECT count(*) FROM rooms").fetchone()[0] >= MOST_ROOMS:
                unused = "DELETE FROM rooms WHERE arrivals = 0 AND opened < ?"
                if not db.execute(unused, (now - UNUSED_SECONDS,)).rowcount:
                    raise InputError(
                        f"This server already has {MOST_ROOMS} rooms open, which is its limit."
                        " Try later, or run your own copy of BayesLab."
                    )
            db.execute(
                "INSERT INTO rooms (code, teacher, opened) VALUES (?, ?, ?)",
                (codes.new_code(), codes.digest(teacher), now),
            )
        return teacher

    def room_of(self, teacher: str) -> Room | None:
        with self._transaction() as db:
            return self._find(db, "teacher", codes.digest(teacher))

    def begin(self, teacher: str, question: Question) -> None:
        """A new round. The last one's answers go, and any still on their way will not count."""
        with self._transaction(writes=True) as db:
            code = self._own(db, teacher).code
            db.execute("UPDATE seats SET answer = NULL WHERE code = ?", (code,))
            db.execute(
                "UPDATE rooms SET round = round + 1, state = 'open', question = ?,"
                " edition = edition + 1 WHERE code = ?",
                (question.written(), code),
            )

    def change(
        self, teacher: str, round: int, state: State | None = None, question: Question | None = None
    ) -> None:
        """Nothing happens if another round has begun meanwhile."""
        with self._transaction(writes=True) as db:
            db.execute(
                "UPDATE rooms SET state = coalesce(?, state), question = coalesce(?, question),"
                " edition = edition + 1 WHERE code = ? AND round = ?",
                (state, question and question.written(), self._own(db, teacher).code, round),
            )

    def close(self, teacher: str) -> None:
        with self._transaction(writes=True) as db:
            db.execute("DELETE FROM rooms WHERE teacher = ?", (codes.digest(teacher),))

    def tally(self, code: str) -> Tally | None:
        with self._transaction() as db:
            if not (room := self._find(db, "code", code)):
                return None
            # As one row: Python lets other threads in at each row, and on a busy server they stay.
            phones, answers = db.execute(
                "SELECT count(*), group_concat(answer) FROM seats WHERE code = ?", (code,)
            ).fetchone()
        return Tally(room, phones, tuple(sorted(map(tuple, json.loads(f"[{answers or ''}]")))))

    def editions(self) -> dict[str, tuple[int, int]]:
        """Of every room, by its code: the teacher's changes and the phones' arrivals."""
        with self._transaction() as db:
            alive = "SELECT code, edition, arrivals FROM rooms WHERE opened > ?"
            rows = db.execute(alive, (self._clock() - LIFE_SECONDS,)).fetchall()
        return {code: (edition, arrivals) for code, edition, arrivals in rows}

    def seat(self, code: str, phone: str) -> tuple[Room, Answer | None] | None:
        """The room and this phone's answer. A phone that is new to the room joins it."""
        seat = code, codes.digest(phone)
        for joining in (False, True):
            with self._transaction(writes=joining) as db:
                if not (room := self._find(db, "code", code)):
                    return None
                mine = "SELECT answer FROM seats WHERE code = ? AND phone = ?"
                if row := db.execute(mine, seat).fetchone():
                    return room, row[0] and tuple(json.loads(row[0]))
                if joining:
                    self._admit(db, seat)
        assert room
        return room, None

    def _admit(self, db: sqlite3.Connection, seat: tuple[str, str]) -> None:
        (taken,) = db.execute("SELECT count(*) FROM seats WHERE code = ?", seat[:1]).fetchone()
        if taken >= MOST_PHONES:
            raise InputError(
                f"This room is full: it holds {MOST_PHONES:,} phones. Share with a neighbour."
            )
        db.execute("INSERT INTO seats (code, phone) VALUES (?, ?)", seat)
        db.execute("UPDATE rooms SET arrivals = arrivals + 1 WHERE code = ?", seat[:1])

    def answer(self, code: str, phone: str, round: int, answer: Answer) -> None:
        """It replaces this phone's last, so sending one twice does no harm. () takes it back."""
        with self._transaction(writes=True) as db:
            if not (room := self._find(db, "code", code)):
                raise InputError(GONE)
            if (room.round, room.state) != (round, "open"):
                raise InputError("That answer came after the question had closed.")
            taken = db.execute(
                "UPDATE seats SET answer = :answer, minute = :minute,"
                " sent = CASE minute WHEN :minute THEN sent + 1 ELSE 1 END"
                " WHERE code = :code AND phone = :phone AND (minute != :minute OR sent < :most)",
                {
                    "answer": json.dumps(answer) if answer else None,
                    "minute": int(self._clock() // 60),
                    "code": code,
                    "phone": codes.digest(phone),
                    "most": MOST_ANSWERS_A_MINUTE,
                },
            ).rowcount
            if not taken:
                raise InputError(
                    f"A phone can send {MOST_ANSWERS_A_MINUTE} answers a minute. Wait a moment,"
                    " and send yours again."
                )
            db.execute("UPDATE rooms SET arrivals = arrivals + 1 WHERE code = ?", (code,))


STORE = Store(Database())
