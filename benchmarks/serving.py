"""A server on loopback and a browser, for the benchmarks and the browser tests."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import psutil
from playwright.sync_api import Browser, sync_playwright

APP = Path(__file__).resolve().parent.parent / "app.py"
BAYESLAB = (sys.executable, "-m", "bayeslab.cli")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@dataclass(frozen=True)
class Server:
    address: str
    process: psutil.Process

    @property
    def cpu_seconds(self) -> float:
        return float(sum(self.process.cpu_times()[:2]))

    @property
    def megabytes(self) -> float:
        """With its workers."""
        return sum(p.memory_info().rss for p in (self.process, *self.process.children())) / 1e6


def free_port() -> int:
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        return int(spare.getsockname()[1])


def streamlit_run(script: Path) -> list[str]:
    return [sys.executable, "-m", "streamlit", "run", str(script), "--server.address=127.0.0.1"]


@contextmanager
def serve(
    command: Sequence[str] = tuple(streamlit_run(APP)),
    *,
    port: int | None = None,
    prefix: str = "",
    log: IO[bytes] | int = subprocess.DEVNULL,
    **options: Any,
) -> Iterator[Server]:
    """Run a command that takes Streamlit's flags, until it answers. `options` go to Popen."""
    port = port or free_port()
    flags = [f"--server.port={port}", "--server.headless=true", "--browser.gatherUsageStats=false"]
    process = subprocess.Popen([*command, *flags], stdout=log, stderr=log, **options)
    address = f"http://127.0.0.1:{port}{prefix}"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        deadline = time.monotonic() + 90
        while True:
            try:
                direct.open(f"{address}/_stcore/health", timeout=1).close()
                break
            except OSError:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{' '.join(command)} did not start") from None
                time.sleep(0.02)
        yield Server(address, psutil.Process(process.pid))
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    """The Chromium on PATH, or else Playwright's own."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*_QUIET, *flags])
