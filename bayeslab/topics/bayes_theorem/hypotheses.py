"""Bayes' theorem for a table of up to ten hypotheses."""

import numpy as np

from bayeslab import bayes_rule
from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, categories
from bayeslab.core.controls import Changes, Group, Member, Settings, Text, amount, count
from bayeslab.core.formats import PERCENT, listed, number, percent
from bayeslab.core.scene import Fact, Scene, Table, strong

MOST = 10
HOW_MANY = count("hypotheses", "Number of hypotheses (2 to 10)", 3, low=2, high=MOST)
_ROWS = [
    (
        Text(f"name{i}", f"Hypothesis {i}", f"Door {i}" if i <= 3 else f"Hypothesis {i}", 30),
        amount(f"prior{i}", f"Prior weight {i}", 1, low=0),
        amount(
            f"likelihood{i}", f"Chance of the data {i}", {2: 1, 3: 0}.get(i, 0.5), low=0, high=1
        ),
    )
    for i in range(1, MOST + 1)
]


def _row(i: int) -> Group:
    return Group(_ROWS[i], lambda s: i < s[HOW_MANY], row=True)


TABLE: list[Member] = [HOW_MANY, *map(_row, range(MOST))]


def filled(*rows: tuple[str, float, float]) -> Changes:
    cells = {
        c: v
        for line, values in zip(_ROWS, rows, strict=False)
        for c, v in zip(line, values, strict=True)
    }
    return {HOW_MANY: len(rows), **cells}


def compare(s: Settings) -> Scene:
    rows = _ROWS[: s[HOW_MANY]]
    names = [s[name] or f"Hypothesis {i + 1}" for i, (name, _, _) in enumerate(rows)]
    weights, likelihoods = [s[row[1]] for row in rows], [s[row[2]] for row in rows]
    beliefs = bayes_rule(weights, [likelihoods])
    priors, posteriors = np.divide(weights, sum(weights)), np.array(beliefs.posteriors)
    leaders = [
        name for name, p in zip(names, posteriors, strict=True) if p >= posteriors.max() - 1e-12
    ]
    verb = "is the most likely, at" if len(leaders) == 1 else "are the most likely, each at"
    answer = f"After the data, {listed(leaders)} {verb} {strong(percent(posteriors.max()))}."
    chart = Chart("", answer, categories(names), Axis("", 0, 1.15, PERCENT))
    places = np.arange(len(rows))
    chart.bars("Prior", places - 0.2, priors, styles.PRIOR, 0.36)
    chart.bars("Posterior", places + 0.2, posteriors, styles.POSTERIOR, 0.36)
    for place, value in zip(places, posteriors, strict=True):
        chart.label(percent(value), place + 0.2, value, styles.POSTERIOR)
    body = [
        [name, percent(prior), number(likelihood), number(prior * likelihood), percent(posterior)]
        for name, prior, likelihood, posterior in zip(
            names, priors, likelihoods, posteriors, strict=True
        )
    ]
    header = ["Hypothesis", "Prior", "Chance of the data", "Product", "Posterior"]
    monty = names[:3] == ["Door 1", "Door 2", "Door 3"] and likelihoods == [0.5, 1, 0]
    return Scene(
        answer,
        [
            Fact("Left bars", "Prior", styles.PRIOR),
            Fact("Right bars", "Posterior", styles.POSTERIOR),
            Fact("Evidence (sum of the products)", number(beliefs.evidence)),
        ],
        [chart],
        [Table("Multiply, then divide by the sum", header, body)],
        [
            "Monty Hall: you chose door 1, and the host, who knows where the prize is, opened"
            " door 3."
            if monty
            else ""
        ],
    )
