"""Bayes' theorem for a table of up to ten hypotheses, and up to four pieces of evidence."""

from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.controls import Number, Text, amount, count, share
from bayeslab.core.formats import PERCENT, brief, listed, number, percent
from bayeslab.core.formulas import formula
from bayeslab.core.groups import Group, list_of, only, rows
from bayeslab.core.guesses import a_chance
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Changes, ListOf, Member, Settings
from bayeslab.inference.hypotheses import bayes_rule
from bayeslab.inference.numerics.arrays import Floats

MOST, MOST_PIECES = 10, 4
HOW_MANY = count("hypotheses", "Hypotheses (2 to 10)", 3, low=2, high=MOST)
NAMES = list_of(
    HOW_MANY,
    lambda i: Text(
        f"name{i + 1}",
        f"Hypothesis {i + 1}",
        f"{'Door' if i < 3 else 'Hypothesis'} {i + 1}",
        30,
        short="Hypothesis",
    ),
)
WEIGHTS = list_of(
    HOW_MANY,
    lambda i: replace(
        amount(f"prior{i + 1}", f"Prior weight {i + 1}", 1, low=0), short="Prior weight"
    ),
)
PIECES = count("pieces", f"Pieces of evidence (1 to {MOST_PIECES})", 1, low=1, high=MOST_PIECES)


def _chances_of(piece: int) -> ListOf[float]:
    """The chance of one piece of evidence under each hypothesis."""

    def cell(i: int) -> Number[float]:
        key = f"likelihood{i + 1}" + (f"_{piece}" if piece > 1 else "")
        default = {1: 1, 2: 0}.get(i, 0.5) if piece == 1 else 0.5
        label = f"Chance of evidence {piece} under hypothesis {i + 1}"
        return replace(share(key, label, default, low=0, high=1), short=_heading(piece))

    return list_of(HOW_MANY, cell)


def _heading(piece: int) -> str:
    return f"Chance of evidence {piece}"


def _if_in_use(piece: int) -> Member:
    return only(lambda s: piece <= s[PIECES], LIKELIHOODS[piece - 1])


LIKELIHOODS = [_chances_of(piece) for piece in range(1, MOST_PIECES + 1)]
TABLE: list[Member] = [
    Group([HOW_MANY, PIECES], row=True),
    *rows(HOW_MANY, NAMES, WEIGHTS, *map(_if_in_use, range(1, MOST_PIECES + 1))),
]
_MONTY_HALL = "You chose door 1, and the host, who knows where the prize is, opened door 3."
_LONGEST_ON_AXIS = 16


def dice(*rolls: int) -> Changes:
    """Which of four dice gave these rolls?"""
    sides = (4, 8, 10, 20)
    changes = {
        HOW_MANY: len(sides),
        PIECES: len(rolls),
        **NAMES.filled(f"{n} sides" for n in sides),
    }
    for roll, column in zip(rolls, LIKELIHOODS, strict=False):
        changes |= column.filled(1 / n if roll <= n else 0.0 for n in sides)
    return changes


def _percent(chance: float) -> str:
    """Never per million, so that a table has one unit."""
    return percent(chance, 0.01)


def _shortened(name: str) -> str:
    """Its start and its end, since names often differ only at the end."""
    long = len(name) > _LONGEST_ON_AXIS
    return f"{name[: _LONGEST_ON_AXIS - 6]}…{name[-5:]}" if long else name


def _chart(names: list[str], stages: Floats, about: str) -> Chart:
    """A line for each hypothesis. `stages` has the priors, then a row after each piece."""
    tall, shown = len(names) + 1, [_shortened(name) for name in reversed(names)]
    y = Axis("", -0.5 - 0.02 * tall, len(names) - 0.5 + 0.06 * tall, names=shown)
    chart = Chart("", about, Axis("Chance that it is true", -0.03, 1.24, PERCENT), y)
    places = np.arange(len(names))[::-1]
    priors, *between, posteriors = stages
    half = min(0.04 * tall, 0.3)
    for place, chance in zip(places, posteriors, strict=True):
        chart.line("", [0, 1], [place] * 2, styles.DATA, 1, 0.3)
        chart.band([0, chance], place - half, place + half, styles.POSTERIOR, 0.3)
        chart.label(_percent(chance), 1.14, place - 0.035 * tall, styles.POSTERIOR)
    chart.dots("Prior", priors, places, styles.PRIOR)
    for piece, chances in enumerate(between, 1):
        chart.dots(f"After evidence {piece}", chances, places, styles.DERIVED, 6)
    chart.dots("Posterior", posteriors, places, styles.POSTERIOR, 12)
    return chart


def _working(name: str, prior: float, chances: Floats, evidence: float, result: float) -> Table:
    slots = r" \times ".join(rf"\likelihood{{#{i}}}" for i in range(5, 5 + len(chances)))
    latex = rf"\frac{{\prior{{#2}} \times {slots}}}{{#3}} = \posterior{{#4}}"
    values = name, number(prior), number(evidence), _percent(result), *map(number, chances)
    line = formula(r"\posterior{P(#1 \mid \text{evidence})} = " + latex, *values)
    return Table("Bayes' theorem for the leader", ["Its product over the sum of all"], [[line]])


def compare(s: Settings) -> Scene:
    names = [name or f"Hypothesis {i}" for i, name in enumerate(s[NAMES], 1)]
    seen = np.array([s[column] for column in LIKELIHOODS[: s[PIECES]]])
    beliefs = [bayes_rule(s[WEIGHTS], seen[:done]) for done in range(len(seen) + 1)]
    stages = np.array([each.posteriors for each in beliefs])
    priors, posteriors, best = stages[0], stages[-1], int(stages[-1].argmax())
    leaders = [n for n, p in zip(names, posteriors, strict=True) if p >= posteriors[best] - 1e-12]
    verb = "is the most likely, at" if len(leaders) == 1 else "are the most likely, each at"
    answer = f"After the evidence, {listed(leaders)} {verb} {strong(_percent(posteriors[best]))}."
    body = [
        [
            name,
            _percent(prior),
            *(brief(100 * p) + "%" for p in chances),
            _percent(prior * chances.prod()),
            _percent(posterior),
        ]
        for name, prior, chances, posterior in zip(names, priors, seen.T, posteriors, strict=True)
    ]
    pieces = [_heading(piece + 1) for piece in range(len(seen))]
    header = ["Hypothesis", "Prior", *pieces, "Product", "Posterior"]
    monty = names[:3] == ["Door 1", "Door 2", "Door 3"] and seen.tolist() == [[0.5, 1, 0]]
    several = len(seen) > 1
    return Scene(
        answer,
        [
            Fact("Before", "", styles.PRIOR),
            *([Fact("On the way", "", styles.DERIVED)] if several else []),
            Fact("After", "", styles.POSTERIOR),
            *([Fact("Monty Hall", _MONTY_HALL, styles.DATA)] if monty else []),
        ],
        [_chart(names, stages, answer)],
        [
            Table("Multiply, then divide by the sum", header, body, given=2 + len(seen)),
            _working(
                names[best], priors[best], seen[:, best], beliefs[-1].evidence, posteriors[best]
            ),
        ],
        ["Under each hypothesis, the pieces of evidence must be independent." if several else ""],
        # To ask about the leader would say which it is.
        guessable=a_chance(f"the chance of {names[0]}", posteriors[0]),
    )
