"""Prints the shares of every scenario."""

from benchmarks.calibration import groups, line, parts, updates
from benchmarks.common import table

SUBJECTS = {"updates": updates, "groups": groups, "line": line, "parts": parts}


def main(runs: int, subject: str | None) -> None:
    for name in [subject] if subject else SUBJECTS:
        for title, scenarios in SUBJECTS[name].TABLES.items():
            rows = ([file, f"{each.share(runs):.1%}"] for file, each in scenarios.items())
            table(title, ["File", f"Of {runs:,} files"], rows)
