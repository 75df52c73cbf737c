"""The kinds of data. Reading a file, the mathematics and the pages all use these words."""

from typing import Literal

Kind = Literal["rate", "count", "wait", "measurement", "category"]
"""Successes in trials, events in an exposure, waits between events, readings, or labels."""
