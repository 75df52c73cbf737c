"""Options for the whole test suite."""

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
