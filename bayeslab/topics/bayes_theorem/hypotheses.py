"""Bayes' theorem for a table of up to ten hypotheses."""

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, categories
from bayeslab.core.controls import Text, amount, count, share
from bayeslab.core.formats import PERCENT, exact_percent, listed, number, percent
from bayeslab.core.groups import list_of, table
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Changes, Settings
from bayeslab.inference.hypotheses import bayes_rule

MOST = 10
HOW_MANY = count("hypotheses", "Number of hypotheses (2 to 10)", 3, low=2, high=MOST)
NAMES = list_of(
    HOW_MANY,
    lambda i: Text(
        f"name{i + 1}", f"Hypothesis {i + 1}", f"{'Door' if i < 3 else 'Hypothesis'} {i + 1}", 30
    ),
)
WEIGHTS = list_of(HOW_MANY, lambda i: amount(f"prior{i + 1}", f"Prior weight {i + 1}", 1, low=0))
LIKELIHOODS = list_of(
    HOW_MANY,
    lambda i: share(
        f"likelihood{i + 1}", f"Chance of the data {i + 1}", {1: 1, 2: 0}.get(i, 0.5), low=0, high=1
    ),
)
TABLE = [table(HOW_MANY, NAMES, WEIGHTS, LIKELIHOODS)]
_MONTY_HALL = "You chose door 1, and the host, who knows where the prize is, opened door 3."


def filled(*rows: tuple[str, float, float]) -> Changes:
    names, weights, likelihoods = zip(*rows, strict=True)
    return {
        HOW_MANY: len(rows),
        **NAMES.filled(names),
        **WEIGHTS.filled(weights),
        **LIKELIHOODS.filled(likelihoods),
    }


def compare(s: Settings) -> Scene:
    names = [name or f"Hypothesis {i}" for i, name in enumerate(s[NAMES], 1)]
    weights, likelihoods = s[WEIGHTS], s[LIKELIHOODS]
    beliefs = bayes_rule(weights, [likelihoods])
    priors, posteriors = np.divide(weights, sum(weights)), np.array(beliefs.posteriors)
    leaders = [
        name for name, p in zip(names, posteriors, strict=True) if p >= posteriors.max() - 1e-12
    ]
    verb = "is the most likely, at" if len(leaders) == 1 else "are the most likely, each at"
    answer = f"After the data, {listed(leaders)} {verb} {strong(percent(posteriors.max()))}."
    chart = Chart("", answer, categories(names), Axis("", 0, 1.15, PERCENT))
    places = np.arange(len(names))
    chart.bars("Prior", places - 0.2, priors, styles.PRIOR, 0.36)
    chart.bars("Posterior", places + 0.2, posteriors, styles.POSTERIOR, 0.36)
    for place, value in zip(places, posteriors, strict=True):
        chart.label(percent(value), place + 0.2, value, styles.POSTERIOR)
    body = [
        [
            name,
            percent(prior),
            exact_percent(likelihood),
            number(prior * likelihood),
            percent(posterior),
        ]
        for name, prior, likelihood, posterior in zip(
            names, priors, likelihoods, posteriors, strict=True
        )
    ]
    header = ["Hypothesis", "Prior", "Chance of the data", "Product", "Posterior"]
    monty = names[:3] == ["Door 1", "Door 2", "Door 3"] and likelihoods == [0.5, 1, 0]
    return Scene(
        answer,
        [
            *([Fact("Monty Hall", _MONTY_HALL, styles.DATA)] if monty else []),
            Fact("Left bars", "Prior", styles.PRIOR),
            Fact("Right bars", "Posterior", styles.POSTERIOR),
            Fact("Evidence (sum of the products)", number(beliefs.evidence)),
        ],
        [chart],
        [Table("Multiply, then divide by the sum", header, body, given=3)],
    )
