"""Run the named benchmarks, or all of them, and print Markdown tables."""

import argparse

from benchmarks import (
    arrival,
    calibration,
    classroom,
    computation,
    moments,
    quota,
    sliders,
    uploads,
    wire,
)

PARTS = {
    "arrival": arrival.main,
    "wire": wire.main,
    "sliders": sliders.main,
    "moments": moments.main,
    "classroom": classroom.main,
    "conventional-class": classroom.conventional,
    "crowds": classroom.crowds,
    "long-day": classroom.long_day,
    "quota": quota.main,
    "uploads": uploads.main,
    "computation": computation.main,
    "calibration": calibration.main,
}

parser = argparse.ArgumentParser("python run.py bench", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
names = parser.parse_args().parts or list(PARTS)
if unknown := [name for name in names if name not in PARTS]:
    parser.error(f"no benchmark is called {unknown[0]}; choose from {', '.join(PARTS)}")
for name in names:
    PARTS[name]()
