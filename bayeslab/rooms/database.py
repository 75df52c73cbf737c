"""The SQLite file that every server process of one user on one computer shares."""

import os
import sqlite3
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bayeslab.errors import InputError

PLACE = "BAYESLAB_ROOMS"
_PATIENCE_SECONDS = 10
_TABLES = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS rooms (
    code TEXT PRIMARY KEY,
    teacher TEXT NOT NULL UNIQUE,
    opened REAL NOT NULL,
    round INTEGER NOT NULL DEFAULT 0,
    state TEXT NOT NULL DEFAULT 'over',
    question TEXT,
    edition INTEGER NOT NULL DEFAULT 0,
    arrivals INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS seats (
    code TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
    phone TEXT NOT NULL,
    answer TEXT,
    minute INTEGER NOT NULL DEFAULT 0,
    sent INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (code, phone)
) WITHOUT ROWID;
"""


def usual_file() -> Path:
    """The one that the environment names, or else one in a private temporary folder."""
    if named := os.environ.get(PLACE):
        return Path(named)
    # On Windows the temporary folder is already the user's own.
    user = os.getuid() if hasattr(os, "getuid") else None
    folder = Path(tempfile.gettempdir()) / f"bayeslab-{user or 0}"
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if user is not None and (found.st_uid != user or found.st_mode & 0o077):
        raise PermissionError(f"{folder.name} in the temporary folder is not private")
    return folder / "rooms-1.sqlite"


class Database:
    """One connection, made when it is first needed, at which a process's threads take turns."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._connection: sqlite3.Connection | None = None
        self._turn = threading.Lock()

    def _connect(self) -> sqlite3.Connection:
        file = self._file or usual_file()
        # SQLite gives its journal the permissions of this file.
        if not file.exists():
            file.touch(mode=0o600)
        connection = sqlite3.connect(
            file, _PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
        )
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                connection.executescript(_TABLES)
            except sqlite3.OperationalError as error:
                # SQLite does not wait for another process that is also setting the file up.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)
            else:
                return connection

    @contextmanager
    def transaction(self, *, writes: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with self._turn:
                self._connection = self._connection or self._connect()
                with self._connection as connection:
                    connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                    yield connection
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(
                f"The server cannot keep rooms: {reason}. Try again, or start it with {PLACE} set"
                " to a file that it may write."
            ) from error
