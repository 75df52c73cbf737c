"""Set BayesLab up in .venv and run it. Needs nothing but Python 3.11 or later.

python run.py [flags]        open the app; the flags are those of the `bayeslab` command
python run.py test [args]    run the linters and all tests; the arguments go to pytest
python run.py bench [args]   run the benchmarks
"""

# An older Python must get as far as the message that asks for a newer one.
from __future__ import annotations

import os
import subprocess
import sys
import venv
from pathlib import Path
from typing import NoReturn

OLDEST_PYTHON = (3, 11)
WINDOWS = os.name == "nt"
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
LINTERS = ("ruff check", "ruff format --check", "mypy", "lint-imports")

NO_PIP = "This Python came without pip. On Debian or Ubuntu: sudo apt install python3-venv"
NOT_INSTALLED = "The libraries could not be installed; pip says why above. This needs the internet."
NO_BROWSER = (
    "The tests need Chromium, and none would start. Install it so that `chromium` is on PATH "
    "(on Debian: sudo apt install chromium), and try again."
)


def succeeds(*command: str | Path, quiet: bool = False) -> bool:
    return subprocess.run(command, cwd=ROOT, capture_output=quiet).returncode == 0


def install(requirements: str) -> None:
    """Install a file of requirements, unless .venv has it as it now stands."""
    if not PYTHON.exists():
        venv.create(VENV, clear=True, symlinks=not WINDOWS)
    # Every file of requirements includes requirements.txt.
    wanted = (ROOT / "requirements.txt").read_bytes() + (ROOT / requirements).read_bytes()
    receipt = VENV / f"{requirements}.installed"
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print(f"Installing {requirements} into {VENV}. This can take a few minutes.", flush=True)
    pip = (PYTHON, "-m", "pip", "--disable-pip-version-check", "--quiet")
    if not (succeeds(*pip, "-V", quiet=True) or succeeds(PYTHON, "-m", "ensurepip", quiet=True)):
        sys.exit(NO_PIP)
    if not succeeds(*pip, "install", "-r", requirements):
        sys.exit(NOT_INSTALLED)
    receipt.write_bytes(wanted)


def install_tools() -> None:
    install("requirements-dev.txt")
    launch = (PYTHON, "-c", "from benchmarks.serving import chromium\nwith chromium(): pass")
    download = (PYTHON, "-m", "playwright", "install", "chromium")
    if not (succeeds(*launch, quiet=True) or (succeeds(*download) and succeeds(*launch))):
        sys.exit(NO_BROWSER)


def check(pytest_arguments: list[str]) -> None:
    """Run every check, even after one fails, so that one run shows all that is wrong."""
    failed = []
    for tool, *arguments in [*map(str.split, LINTERS), ["pytest", *pytest_arguments]]:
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
        sys.exit(f"BayesLab needs Python 3.11 or later. This is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install_tools()
        check(arguments[1:])
    elif arguments[:1] == ["bench"]:
        install_tools()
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
