"""Cases with known answers: those in cases/, or those of the files given with --cases."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests.inference.case_kinds import KINDS

SHIPPED = sorted((Path(__file__).parent / "cases").glob("*.json"))
COIN = {"alpha": 1, "beta": 1, "successes": 7, "trials": 10}


def load(files):
    return [case for file in files for case in json.loads(file.read_text(encoding="utf-8"))]


def pytest_generate_tests(metafunc):
    if "case" in metafunc.fixturenames:
        cases = load(metafunc.config.getoption("--cases") or SHIPPED)
        assert cases, "the file holds no cases"
        metafunc.parametrize("case", cases, ids=[case["id"] for case in cases])


def agrees(got, expected, rtol, atol):
    if got is None or expected is None:
        return got is expected
    got, expected = np.asarray(got, dtype=float), np.asarray(expected, dtype=float)
    return got.shape == expected.shape and np.isclose(got, expected, rtol=rtol, atol=atol).all()


def check(case):
    assert case["kind"] in KINDS, f"unknown kind {case['kind']}"
    assert case["expected"], "nothing is expected"
    outputs = KINDS[case["kind"]](case["inputs"])
    for name, expected in case["expected"].items():
        assert name in outputs, f"unknown output {name}"
        got = outputs[name]()
        assert agrees(got, expected, case.get("rtol", 0), case.get("atol", 0)), (
            f"{name} is {got}, not {expected}"
        )


def test_the_package_gives_the_known_answer(case):
    check(case)


def test_every_kind_has_a_shipped_case():
    assert {case["kind"] for case in load(SHIPPED)} == set(KINDS)


@pytest.mark.parametrize(
    ("kind", "expected", "message"),
    [
        ("beta_binomial", {"mean": 0.66666667}, "mean is"),
        ("beta_binomial", {"mode": None}, "mode is"),
        ("beta_binomial", {"mode": [0.7, 0.7]}, "mode is"),
        ("beta_binomial", {"skew": 0}, "unknown output"),
        ("beta_geometric", {"mean": 0}, "unknown kind"),
    ],
)
def test_a_wrong_case_fails(kind, expected, message):
    with pytest.raises(AssertionError, match=message):
        check({"kind": kind, "inputs": COIN, "expected": expected, "rtol": 1e-9, "atol": 0})
