"""Whoever does what the quality page advises, to the figures that it prints, gets what it says."""

import re
from collections import Counter

import numpy as np
import pandas as pd
from scipy import stats

from bayeslab import ask
from bayeslab.core import links
from bayeslab.topics.quality_control.page import PAGE
from bayeslab.topics.quality_control.parts import findings
from bayeslab.topics.quality_control.parts.controls import COUNT, LOWER, MEAN, SD, TARGET, UPPER

FIGURE = r"(−?\d[\d,]*(?:\.\d+)?)"
STEADY = {findings.DRIFT_MEAN: 1, findings.DRIFT_SD: 1, findings.DRIFT_WIDENING: 1}
# The words for each thing to do, and what it changes, given the figure in them.
STEPS = {
    f"move the mean to {FIGURE}": lambda x, s: {MEAN: x},
    f"Centring on {FIGURE}": lambda x, s: {MEAN: x},
    f"a mean of {FIGURE} or": lambda x, s: {MEAN: x},
    f"cut the sd by {FIGURE}%": lambda x, s: {SD: s[SD] * (1 - x / 100)},
    f"fell by {FIGURE}%": lambda x, s: {c: s[c] * (1 - x / 100) for c in (MEAN, SD)},
    f"leaves an sd of {FIGURE}": lambda x, s: {SD: x, **STEADY},
}


def answer_at(settings):
    return ask(links.address("quality_control", links.write(PAGE, settings)))


def figure_in(pattern, text):
    found = re.search(pattern, text)
    return found and float(found[1].replace(",", "").replace("−", "-"))


def studies(random):
    """Readings of several shapes, steady and not, against limits of all kinds."""
    shapes = stats.norm(20), stats.norm(-300, 0.01), stats.lognorm(0.5), stats.t(4, 50)
    for shape in shapes:
        for count, drift in (5, 0), (40, 0), (150, 0), (60, 3), (100, 12):
            values = shape.rvs(count, random_state=random)
            values += shape.std() * np.linspace(0, drift, count)
            s = ask("quality_control?measure=readings", pd.DataFrame({"length": values}))._settings
            for _ in range(12):
                ends = s[MEAN] + s[SD] * random.uniform(1, 9, 2) * [-1, 1]
                limits = list(zip((LOWER, UPPER), map(float, ends), strict=True))
                kept = [limits, limits, limits[:1], limits[1:]][random.integers(4)]
                yield s.changed({**dict(kept), TARGET: float(random.choice([1, 1.33, 1.67]))})


def test_all_advice_gives_what_it_promises():
    tried = Counter()
    for s in studies(np.random.default_rng(5)):
        text = answer_at(s).text
        # More readings also settle the shape, which a link cannot show.
        if (more := figure_in(f"About {FIGURE} more", text)) and "/" not in s[findings.SHAPES]:
            assert answer_at(s.changed({COUNT: s[COUNT] + int(more)})).verdict != "measure more"
            tried["more"] += 1
        changes = {}
        for pattern, step in STEPS.items():
            if (x := figure_in(pattern, text)) is not None:
                changes |= step(x, s)
                tried[pattern] += 1
        assert bool(changes) == bool(re.search("would do|would raise|It takes", text)), text
        if not changes:
            continue
        after = answer_at(s.changed(changes))
        if promised := re.search(r"raise that chance to (\S+%)", text):
            assert f" {promised[1]} chance" in after.text
            assert "Centring" not in after.text
        else:
            assert after.verdict == "capable", text
    assert tried.keys() == {*STEPS, "more"}


def test_centring_that_falls_short_is_not_said_to_do():
    figures = "count=125&sample_mean=25.003144&sample_sd=0.011112&lower=24.95&upper=25.05"
    text = ask(f"quality_control?measure=readings&{figures}").text
    assert text.endswith("Centring on 25 would raise that chance to 93.2%.")


def test_a_process_whose_fault_is_drift_is_told_so():
    values = np.random.default_rng(1).normal(np.linspace(24.98, 25.01, 60), 0.002)
    answer = ask("quality_control?lower=24.95&upper=25.05", pd.DataFrame({"diameter": values}))
    assert "Stopping the drift would do" in answer.text
    assert "Without the drift, Cpk would be" in str(answer)
