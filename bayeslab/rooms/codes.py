"""The code that admits a phone to a room, and the keys that stand for a teacher or a phone.

A class shares one network address, so any limit on wrong codes that it shared would let one student
lock the rest out. A code is safe by its length instead: docs/rooms.md has the arithmetic.
"""

import hashlib
import re
import secrets

from bayeslab.errors import InputError, quoted

# No vowel, so that it spells no word, and nothing that could be read as 0 or 1.
ALPHABET = "BCDFGHJKMNPQRSTVWXZ23456789"
LENGTH = 9
_KEY = re.compile("[0-9a-f]{32}")


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def spaced(code: str) -> str:
    return " ".join(code[start : start + 3] for start in range(0, len(code), 3))


def read_code(typed: str) -> str:
    """In either case, with any spaces or dashes."""
    code = re.sub(r"[\W_]", "", typed[:100].upper())
    if len(code) != LENGTH:
        raise InputError(
            f"A code has {LENGTH} letters and digits, and {quoted(typed)} has {len(code)}."
            " Copy it from the screen."
        )
    return code


def new_key() -> str:
    """Made here, because a page on plain HTTP lacks most of the browser's cryptography."""
    return secrets.token_hex(16)


def is_key(text: object) -> bool:
    return isinstance(text, str) and bool(_KEY.fullmatch(text))


def digest(key: str) -> str:
    """What is stored in a key's place, so that reading the store gives no control."""
    return hashlib.sha256(key.encode()).hexdigest()[:32]
