"""Sampling plans: how many to inspect, and how often lots of each quality then pass."""

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.controls import Switch, count, share
from bayeslab.core.formats import PERCENT, chance, counted, exact_percent
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.inference.plans import Plan, acceptance, lot_acceptance, smallest_plan
from bayeslab.topics.quality_control.controls import LOT_SIZE, defect_rate
from bayeslab.topics.quality_control.rule import ITEMS

GOOD_RATE = defect_rate(share("good_rate", "A good lot has (AQL)", 0.01, spacing.shares(0.1)))
BAD_RATE = defect_rate(share("bad_rate", "A bad lot has (LTPD)", 0.06, spacing.shares(0.25)))
PRODUCER = share(
    "producer_risk", "Good lots rejected (producer's risk)", 0.05, spacing.shares(0.25), high=0.49
)
CONSUMER = share(
    "consumer_risk", "Bad lots passed (consumer's risk)", 0.1, spacing.shares(0.25), high=0.49
)
OWN_PLAN = Switch("own_plan", "Try a plan of my own", False)
SAMPLE_SIZE = count("sample_size", "Items to inspect", 80, spacing.counts(200), low=1, high=10**9)
ACCEPT_UP_TO = count(
    "accept_up_to", "Accept up to this many defects", 2, spacing.counts(20), of=SAMPLE_SIZE
)


def _plan(s: Settings) -> Plan:
    if s[OWN_PLAN]:
        if 0 < s[LOT_SIZE] < s[SAMPLE_SIZE]:
            raise InputError(
                f"A lot of {s[LOT_SIZE]:,} has no {s[SAMPLE_SIZE]:,} items to inspect. Inspect"
                " fewer."
            )
        return Plan(s[SAMPLE_SIZE], s[ACCEPT_UP_TO])
    if s[BAD_RATE] <= s[GOOD_RATE]:
        given = ITEMS.unit(s).given
        raise InputError(
            f"A bad lot ({given(s[BAD_RATE])}) must have more defects than a good one "
            f"({given(s[GOOD_RATE])}). Raise the first, or lower the second."
        )
    return smallest_plan(
        good_rate=s[GOOD_RATE],
        producer_risk=s[PRODUCER],
        bad_rate=s[BAD_RATE],
        consumer_risk=s[CONSUMER],
        lot_size=s[LOT_SIZE] or None,
    )


def operating_curve(s: Settings) -> Scene:
    plan, unit, lot = _plan(s), ITEMS.unit(s), s[LOT_SIZE]
    rule = {"sample_size": plan.sample_size, "accept_up_to": plan.accept_up_to}
    words = (
        f"inspect {plan.sample_size:,}, and accept up to {counted(plan.accept_up_to, 'defects')}"
    )
    answer = (
        f"{'Your plan' if s[OWN_PLAN] else 'The smallest plan that meets both risks'}:"
        f" {strong(words)}."
    )
    top = min(1, snapped(0, 1.6 * max(s[BAD_RATE], s[GOOD_RATE]))[1])
    chart = Chart(
        "The operating characteristic (OC) curve",
        answer,
        Axis("True defect rate of a lot", 0, top, unit),
        Axis("Chance that it is accepted", 0, 1.12, PERCENT),
    )
    rates = np.linspace(0, top, 81)
    curves = {"Unlimited lot": (rates, acceptance(**rule, defect_rate=rates), styles.POSTERIOR)}
    marks = np.array([s[GOOD_RATE], s[BAD_RATE]])
    passed = acceptance(**rule, defect_rate=marks)
    if lot:
        defects = np.unique(np.round(rates * lot))
        curves[f"Lot of {lot:,}"] = (
            defects / lot,
            lot_acceptance(**rule, lot_size=lot, lot_defects=defects),
            styles.series(0),
        )
        counts = np.array([np.floor(marks[0] * lot + 1e-9), np.ceil(marks[1] * lot - 1e-9)])
        marks, passed = counts / lot, lot_acceptance(**rule, lot_size=lot, lot_defects=counts)
    for i, (name, (x, y, style)) in enumerate(curves.items()):
        chart.line(name, x, y, style)
        at = int(np.abs(y - (0.6, 0.35)[i]).argmin())
        chart.label(name, x[at] + 0.08 * top, y[at], style)
    chart.dots("Good and bad lots", marks, passed, styles.DERIVED, 11)
    for name, x, y in zip(("Good", "Bad"), marks, passed, strict=True):
        chart.label(name, x, y + 0.02, styles.DERIVED)
    facts = []
    for name, rate, wrong, risk in (
        ("Good lots{} rejected", marks[0], 1 - passed[0], s[PRODUCER]),
        ("Bad lots{} passed", marks[1], passed[1], s[CONSUMER]),
    ):
        # A lot holds a whole number of defects, so its rate need not be the slider's.
        label = name.format(f" ({unit.show(rate)})" if lot else "")
        allowed = f"; {exact_percent(risk)} allowed" if s[OWN_PLAN] else ""
        facts.append(Fact(label + allowed, chance(wrong, risk)))
    return Scene(answer, facts, [chart])
