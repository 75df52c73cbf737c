"""Run the named benchmarks, or all of them, and print Markdown tables."""

import argparse
from collections.abc import Callable
from pathlib import Path

from benchmarks import (
    arrival,
    calls,
    classroom,
    computation,
    hands,
    moments,
    pymc_pooling,
    pymc_programs,
    quota,
    room,
    sliders,
    uploads,
    wire,
)
from benchmarks.calibration import tables

PARTS: dict[str, Callable[[], None]] = {
    "arrival": arrival.main,
    "wire": wire.main,
    "drags": sliders.drags,
    "hands": hands.main,
    "sliders": sliders.main,
    "sliders-far": lambda: sliders.main(delay_ms=100),
    "moments": moments.main,
    "classroom": lambda: classroom.main(arguments.against),
    "conventional-class": classroom.conventional,
    "crowds": classroom.crowds,
    "long-day": classroom.long_day,
    "room": room.main,
    "quota": quota.main,
    "reading": uploads.reading,
    "uploads": uploads.main,
    "computation": computation.main,
    "calls": calls.main,
    "calibration": lambda: tables.main(arguments.files, arguments.only),
}
# PyMC is no dependency, so these run only when they are named.
WITH_PYMC = {"pymc": pymc_pooling.main, "pymc-programs": pymc_programs.main}
ALL = PARTS | WITH_PYMC

parser = argparse.ArgumentParser("python run.py bench", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(ALL))
parser.add_argument(
    "--against",
    type=Path,
    metavar="CHECKOUT",
    help="another version of the app, for `classroom` to measure in the same run",
)
parser.add_argument("--files", type=int, default=200, help="for each scenario of `calibration`")
parser.add_argument("--only", choices=tables.SUBJECTS, help="one subject of `calibration`")
arguments: argparse.Namespace = parser.parse_args()
names = arguments.parts or list(PARTS)
if unknown := [name for name in names if name not in ALL]:
    parser.error(f"no benchmark is called {unknown[0]}; choose from {', '.join(ALL)}")
for name in names:
    ALL[name]()
