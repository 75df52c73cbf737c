"""The requirements, and how run.py installs them and runs the checks."""

import os
import re
import socket
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run

PROJECT = tomllib.loads((run.ROOT / "pyproject.toml").read_text())["project"]
RANGES = {each.name: each.specifier for each in map(Requirement, PROJECT["dependencies"])}
PINS = [
    Requirement(line)
    for line in (run.ROOT / "requirements.txt").read_text().splitlines()
    if not line.startswith("#")
]


def test_the_package_depends_on_exactly_the_libraries_that_it_imports():
    files = [run.ROOT / "app.py", *run.ROOT.glob("pages/*.py"), *run.ROOT.glob("bayeslab/**/*.py")]
    statement = re.compile(r"^ *(?:import (\w+)|from (\w+)\S* import )", re.MULTILINE)
    modules = {a or b for file in files for a, b in statement.findall(file.read_text("utf-8"))}
    providers = metadata.packages_distributions()
    imported = {providers[name][0] for name in modules - sys.stdlib_module_names - {"bayeslab"}}
    assert set(RANGES) == set(map(canonicalize_name, imported))


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
def test_each_library_has_one_exact_pin_and_it_lies_within_the_packages_range(python):
    pins = [p for p in PINS if not p.marker or p.marker.evaluate({"python_version": python})]
    assert sorted(pin.name for pin in pins) == sorted(RANGES)
    for pin in pins:
        (exact,) = pin.specifier
        assert exact.operator == "==", pin
        assert exact.version in RANGES[pin.name], pin


@pytest.fixture
def project(monkeypatch, tmp_path):
    """Moves run.py to an empty project."""
    for name in ("requirements.txt", "requirements-dev.txt"):
        (tmp_path / name).write_text("")
    for name in ("PYTHON", "VENV", "ROOT"):
        monkeypatch.setattr(run, name, tmp_path / getattr(run, name).relative_to(run.ROOT))


@pytest.fixture
def steps(project, monkeypatch):
    """run.py's commands are listed, not run. Those named in `failing` fail."""
    steps = SimpleNamespace(ran=[], failing=[])

    def listed(command, **_):
        steps.ran.append(" ".join([Path(command[0]).stem, *command[1:]]))
        failed = any(words in steps.ran[-1] for words in steps.failing)
        return SimpleNamespace(returncode=int(failed), stderr="")

    monkeypatch.setattr(subprocess, "run", listed)
    return steps


@pytest.mark.parametrize("requirements", ["requirements.txt", "requirements-dev.txt"])
def test_run_installs_again_only_when_the_requirements_change(steps, requirements):
    def installs():
        steps.ran.clear()
        run.install(requirements)
        return any(f"-r {requirements}" in step for step in steps.ran)

    assert [installs(), installs()] == [True, False]
    (run.ROOT / "requirements.txt").write_text("numpy")
    assert [installs(), installs()] == [True, False]


def test_run_tries_a_failed_install_again(steps):
    steps.failing.append("-r requirements.txt")
    for _ in range(2):
        with pytest.raises(SystemExit, match="could not be installed"):
            run.main([])


def test_run_renews_an_environment_only_if_another_python_made_it(project, monkeypatch):
    run.make_environment()
    (installed := run.VENV / "a library").touch()
    run.make_environment()
    assert installed.exists()
    monkeypatch.setattr(sys, "version", "3.99.0 (another Python)")
    run.make_environment()
    assert run.PYTHON.exists()
    assert not installed.exists()


def test_run_gives_the_true_reason_why_the_real_pip_cannot_install(project, monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_RETRIES", "1")
    monkeypatch.setenv("no_proxy", "*")

    def refusal(*lines):
        (run.ROOT / "requirements.txt").write_text("\n".join(lines))
        with pytest.raises(SystemExit) as stopped:
            run.install("requirements.txt")
        return str(stopped.value).splitlines()[-1]

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        index = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "needs the internet" in refusal(f"--index-url {index}", "numpy==2.0")

    for file in ("numpy-2.0.tar.gz", "numpy-2.0-cp27-cp27m-win32.whl"):
        (tmp_path / file).touch()
    no_wheel = refusal("--no-index", "--find-links .", "numpy==2.0")
    assert f"no build of numpy==2.0 for Python {sys.version.split()[0]}" in no_wheel
    assert "Python 3.11 to 3.15" in no_wheel

    assert refusal("--no-index", "not a requirement") == run.NOT_INSTALLED


@pytest.mark.parametrize("check", [*run.LINTERS, run.PYTEST])
def test_run_fails_when_any_check_fails_and_still_runs_the_rest(steps, check):
    steps.failing.append(check)
    with pytest.raises(SystemExit, match=f"Failed: {check}$"):
        run.main(["test"])
    assert steps.ran[-len(run.LINTERS) - 1 :] == [*run.LINTERS, run.PYTEST]


def test_a_quick_run_needs_no_browser_and_leaves_out_its_tests(steps):
    steps.failing.append("chromium")
    run.main(["test", "--quick", "-x"])
    assert steps.ran[-1] == f"{run.PYTEST} --ignore=tests/browser -x"


def test_run_downloads_no_browser_when_one_starts(steps):
    run.main(["test"])
    (attempt,) = [step for step in steps.ran if "chromium" in step]
    assert "playwright install" not in attempt


def test_run_says_how_to_get_a_browser_when_none_can_be_had(steps):
    steps.failing.append("chromium")
    with pytest.raises(SystemExit, match="need Chromium"):
        run.main(["test"])
    assert "playwright install" in steps.ran[-1]
