"""Set BayesLab up in .venv and run it. Needs nothing but Python 3.11 or later.

python run.py [flags]         open the app; the flags are those of the `bayeslab` command
python run.py test [args]     run the linters and all tests; the arguments go to pytest
python run.py test --quick    the same, less the tests that need a browser
python run.py bench [args]    run the benchmarks
"""

# An older Python must get as far as the message that asks for a newer one.
from __future__ import annotations

import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from typing import NoReturn

OLDEST_PYTHON = (3, 11)
PYTHON_VERSION = sys.version.split()[0]
WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
LINTERS = (
    "ruff check",
    "ruff format --check",
    "mypy",
    "lint-imports",
    "deno lint",
    "deno check bayeslab/web/scripts",
)
# A process for each core. Each takes a run of neighbouring tests, which share their fixtures.
PYTEST = "pytest --numprocesses=logical --maxprocesses=4 --dist=worksteal"

NO_PIP = "This Python came without pip. On Debian or Ubuntu: sudo apt install python3-venv"
NO_CONNECTION = (
    "The libraries could not be downloaded. Installing needs the internet: check the connection "
    "and any proxy, and try again."
)
NO_WHEEL = (
    "pip found no build of {library} for Python {version} on {platform}. BayesLab installs with "
    "Python 3.11 to 3.15 for 64-bit Linux, macOS and Intel or AMD Windows. Start run.py with one "
    "of those, and it will set itself up afresh."
)
NOT_INSTALLED = "The libraries could not be installed; pip says why above."
NO_BROWSER = (
    "The tests need Chromium, and none would start. Install it so that `chromium` is on PATH "
    "(on Debian: sudo apt install chromium), and try again, or add --quick to do without."
)


def succeeds(*command: str | Path, quiet: bool = False) -> bool:
    return subprocess.run(command, cwd=ROOT, capture_output=quiet).returncode == 0


def make_environment() -> None:
    """Make .venv, unless it is there and runs the same Python as this script."""
    same_python = f"import sys; sys.exit(sys.version != {sys.version!r})"
    if PYTHON.exists() and succeeds(PYTHON, "-c", same_python, quiet=True):
        return
    if VENV.exists():
        print(f"{VENV} does not run Python {PYTHON_VERSION}. Making it again.", flush=True)
    venv.create(VENV, clear=True, symlinks=not WINDOWS)


def why_not_installed(pip_said: str) -> str:
    # With no connection pip also reports that it found no match, so that is looked for first.
    if re.search("connection broken|Could not fetch URL|Read timed out", pip_said):
        return NO_CONNECTION
    if missing := re.search(r"No matching distribution found for ([^\s;]+)", pip_said):
        platform = sysconfig.get_platform()
        return NO_WHEEL.format(library=missing[1], version=PYTHON_VERSION, platform=platform)
    return NOT_INSTALLED


def pip_install(requirements: str) -> None:
    pip = (str(PYTHON), "-m", "pip", "--disable-pip-version-check", "--quiet")
    if not (succeeds(*pip, "-V", quiet=True) or succeeds(PYTHON, "-m", "ensurepip", quiet=True)):
        sys.exit(NO_PIP)
    # Wheels only: building numpy or Arrow from source takes long, and then fails obscurely.
    command = [*pip, "install", "--only-binary=:all:", "-r", requirements]
    done = subprocess.run(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, errors="replace")
    if done.returncode:
        sys.exit(f"{done.stderr}\n{why_not_installed(done.stderr)}")


def install(requirements: str) -> None:
    """Install a file of requirements, unless .venv has it as it now stands."""
    make_environment()
    # Every file of requirements includes requirements.txt.
    wanted = (ROOT / "requirements.txt").read_bytes() + (ROOT / requirements).read_bytes()
    receipt = VENV / f"{requirements}.installed"
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print(f"Installing {requirements} into {VENV}. This can take a few minutes.", flush=True)
    pip_install(requirements)
    receipt.write_bytes(wanted)


def install_browser() -> None:
    launch = (PYTHON, "-c", "from benchmarks.serving import chromium\nwith chromium(): pass")
    download = (PYTHON, "-m", "playwright", "install", "chromium")
    if not (succeeds(*launch, quiet=True) or (succeeds(*download) and succeeds(*launch))):
        sys.exit(NO_BROWSER)


def check(pytest_arguments: list[str]) -> None:
    """Run every check, even after one fails, so that one run shows all that is wrong."""
    failed = []
    for tool, *arguments in [*map(str.split, LINTERS), [*PYTEST.split(), *pytest_arguments]]:
        title = " ".join([tool, *arguments])
        print(f"\n> {title}", flush=True)
        if not succeeds(PYTHON.with_stem(tool), *arguments):
            failed.append(title)
    if failed:
        sys.exit(f"\nFailed: {', '.join(failed)}")


def hand_over(module: str, arguments: list[str]) -> NoReturn:
    """Become the module's process where the system allows, so that a signal to stop reaches it."""
    command = [str(PYTHON), "-m", module, *arguments]
    os.chdir(ROOT)
    if WINDOWS:
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"BayesLab needs Python 3.11 or later. This is {PYTHON_VERSION}.")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        if "--quick" not in arguments:
            install_browser()
        check(["--ignore=tests/browser" if a == "--quick" else a for a in arguments[1:]])
    elif arguments[:1] == ["bench"]:
        install("requirements-dev.txt")
        install_browser()
        hand_over("benchmarks", arguments[1:])
    elif arguments in (["-h"], ["--help"]):
        print(__doc__)
    else:
        install("requirements.txt")
        hand_over("bayeslab.cli", arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
