"""How often the quality page errs on simulated histories, as docs/decision-rules.md gives it.

Run it with `python -m tests.inference.lots.error_rates [RUNS]`.
"""

import sys
from dataclasses import replace

import numpy as np

from bayeslab.core import editing
from bayeslab.core.rows import Rows
from bayeslab.data.classics import shipped
from bayeslab.topics.quality_control import lots, rule
from bayeslab.topics.quality_control.controls import LIMIT
from bayeslab.topics.quality_control.page import PAGE

# The range of sample sizes, and the sd of the lots' own rates as a share of their mean.
SETTINGS = {
    "Alike": ((150, 600), 0),
    "Differ by 30%": ((150, 600), 0.3),
    "Large, differ by 6%": ((100_000, 100_001), 0.06),
}


def simulated(random, setting, means, freaks=()):
    """The control chart and the verdict at a limit of 4%. A freak lot runs at 30%."""
    sizes, scatter = SETTINGS[setting]
    sizes = random.integers(*sizes, len(means))
    rates = means * (random.gamma(scatter**-2, scatter**2, len(means)) if scatter else 1)
    rates[list(freaks)] = 0.3
    sample = replace(shipped("rate", "", random.binomial(sizes, rates)), sizes=sizes.astype(float))
    s = editing.with_rows(PAGE, PAGE.defaults.set_by("user", {LIMIT: 0.04}), rows := Rows(sample))
    return rows.once(lots.history).chart, rule.decide(rule.judged_lot(s), s).choice


def steady_at_the_limit(setting, count, runs):
    """The shares of histories with a false freak, a false shift and a false accept."""
    random = np.random.default_rng(count)
    found = [simulated(random, setting, np.full(count, 0.04)) for _ in range(runs)]
    errors = [(len(c.freaks) > 0, len(c.phases) > 1, choice == "accept") for c, choice in found]
    return np.mean(errors, axis=0)


def shift_after_a_freak(setting, count, runs):
    """From 2% to 5% for the last 3 lots in 8. The shares found, rejected and accepted."""
    random, start = np.random.default_rng(count), count * 5 // 8
    means = np.where(np.arange(count) < start, 0.02, 0.05)
    found = [simulated(random, setting, means, [random.integers(start - 1)]) for _ in range(runs)]
    shares = [
        (abs(c.phases[-1].start - start) <= 2, choice == "reject", choice == "accept")
        for c, choice in found
    ]
    return np.mean(shares, axis=0)


def frequent_freaks(setting, count, runs):
    """Lots at 1%, but each at 30% one time in five, so 6.8% in all. The share accepted."""
    random = np.random.default_rng(count)
    places = (np.flatnonzero(random.random(count) < 0.2) for _ in range(runs))
    found = [simulated(random, setting, np.full(count, 0.01), freaks)[1] for freaks in places]
    return [found.count("accept") / runs]


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 500
    for setting in SETTINGS:
        for count in (8, 40):
            trials = steady_at_the_limit, shift_after_a_freak, frequent_freaks
            shares = [share for trial in trials for share in trial(setting, count, runs)]
            print(f"| {setting} | {count} |", *(f"{share:.1%} |" for share in shares), flush=True)
