"""Each call in docs/api.md, on a small input and on a large one."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import bayeslab as bl
from benchmarks.common import best_ms, table
from benchmarks.uploads import export

Calls = dict[str, Callable[[], object]]
# The observations behind a belief, the length of a list of points, and the rows of a file.
_SMALL, _LARGE = (100, 10, 100), (10**9, 10_000, 500_000)


def _asked(name: str, of: Any, points: int) -> Calls:
    """What beliefs, predictions and contrasts all answer, and what else this one does."""
    low, high = of.interval(0.9)
    along = np.linspace(low, high, points).astype(type(low))
    arguments: dict[str, tuple[object, ...]] = {
        "interval": (),
        "cdf": (along,),
        "sample": (points,),
        "plot": (),
        "hdi": (0.9,),
        "prob_above": (low,),
        "prob_at_least": (low,),
        "pdf": (along,),
        "pmf": (along,),
        "quantile": (np.linspace(0.01, 0.99, points),),
        "curve": (),
    }
    return {
        f"{name}.{member}": partial(getattr(of, member), *given)
        for member, given in arguments.items()
        if hasattr(of, member)
    }


def _calls(n: int, points: int, rows: int) -> Calls:
    flips = {"successes": n // 3, "trials": n}
    readings = {"count": n, "sample_mean": 10}
    updates: dict[str, tuple[Any, dict[str, Any]]] = {
        "Beta": (bl.Beta(2, 8), flips),
        "Gamma": (bl.Gamma(2, 1), {"events": n, "exposure": n / 10}),
        "Normal": (bl.Normal(9, 1), readings | {"noise_sd": 2}),
        "NormalInverseGamma": (bl.NormalInverseGamma(9, 1, 2, 2), readings | {"sample_sd": 2}),
        "TruncatedBeta": (bl.TruncatedBeta(bl.Beta(2, 8), 0.1, 0.6), flips),
        "Mixture": (bl.Mixture([bl.Beta(50, 50), bl.Beta(1, 1)], [0.9, 0.1]), flips),
    }
    calls: Calls = {}
    for name, (prior, data) in updates.items():
        calls[f"{name}.update"] = partial(prior.update, **data)
        calls[f"{name}.log_evidence"] = partial(prior.log_evidence, **data)
        posterior = prior.update(**data)
        calls |= _asked(name, posterior.marginal, points)
        if name in ("Beta", "Gamma", "TruncatedBeta", "Mixture"):
            calls |= _asked(f"{name}.predictive", posterior.predictive(min(n, 10**6)), points)
    arms = [bl.Beta(1, 1).update(successes=n // 10 + i * n**0.5 // 9, trials=n) for i in range(10)]
    file, shares = export(rows), bl.Dirichlet((n, n + 5, n / 3))
    answer = bl.ask("ab_test", file)
    random, groups = np.random.default_rng(0), min(points, 1000)
    trials = random.integers(n // 10, n, groups)
    successes = random.binomial(trials, random.beta(20, 80, groups))
    x, y = random.normal(size=(2, rows))
    return {
        **calls,
        "pool_rates, with ranges": lambda: bl.pool_rates(successes, trials).intervals(),
        "pool_means, with ranges": lambda: bl.pool_means(
            x[:groups], 1 + y[:groups] ** 2
        ).intervals(),
        "fit_line, with a forecast": lambda: bl.fit_line(x, y).forecast(1).interval(),
        "allowance_for": lambda: bl.allowance_for(x, y),
        "capability, with Cpk's range": lambda: bl.capability(
            count=n, sample_mean=10, sample_sd=1, lower=5, upper=14
        ).cpk.interval(),
        **_asked("difference", bl.difference(*arms[:2]), points),
        **_asked("lift", bl.lift(*arms[:2]), points),
        "compare, 2 arms": lambda: bl.compare(arms[:2]),
        "compare, 10 arms": lambda: bl.compare(arms),
        "Dirichlet.prob_leads": lambda: shares.prob_leads(0, 1),
        "Beta.from_range": lambda: bl.Beta.from_range(0.3, 0.3 + n**-0.5, level=0.9),
        "bayes_rule": lambda: bl.bayes_rule([0.5, 0.5], [[0.5, 0.49]] * points),
        "smallest_plan": lambda: bl.smallest_plan(
            good_rate=0.1 / points, producer_risk=0.05, bad_rate=0.5 / points, consumer_risk=0.1
        ),
        "read_table": lambda: bl.read_table(file),
        "read_pasted": lambda: bl.read_pasted("1.5\n2.25\n" * (points // 2)),
        "ask": lambda: bl.ask("ab_test", file),
        "Answer.html": answer.html,
    }


def _rows() -> Iterator[list[object]]:
    small, large = _calls(*_SMALL), _calls(*_LARGE)
    for name, call in small.items():
        yield [name, best_ms(call, 3), best_ms(large[name], 1)]


def main() -> None:
    table("Python calls", ["Call", "Small, ms", "Large, ms"], _rows())
