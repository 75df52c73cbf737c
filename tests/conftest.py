"""Options for the whole test suite."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--cases",
        action="append",
        type=Path,
        metavar="FILE",
        help="run the cases in this JSON file in place of those in tests/inference/cases",
    )


@pytest.fixture(scope="session", autouse=True)
def own_rooms(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """The tests, and the servers that they start, keep their rooms apart from the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BAYESLAB_ROOMS", os.fspath(tmp_path_factory.mktemp("rooms") / "rooms.sqlite"))
        yield
