"""What the benchmarks share: the pages, the baseline, timing and printing."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from bayeslab.topics.contents import CONTENTS
from benchmarks.serving import Server, serve, streamlit_run

ADDRESSES = [entry.address for entry in CONTENTS if entry.section != "Review"]


def serve_baseline() -> AbstractContextManager[Server]:
    """From its own folder, so that it runs with Streamlit's defaults and not the app's settings."""
    script = Path(__file__).with_name("conventional.py")
    return serve(streamlit_run(script), cwd=script.parent)


def best_ms(work: Callable[[], object], repeats: int = 5) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        cells = [
            (f"{c:,.0f}" if c >= 100 else f"{c:.2g}" if c < 10 else f"{c:.0f}")
            if isinstance(c, float)
            else str(c)
            for c in row
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
