"""Signs that a test is not the clean experiment that the model assumes."""

import math

from bayeslab.core.controls import Settings
from bayeslab.core.formats import brief, listed, number, signed
from bayeslab.core.scene import Scene, Table, strong
from bayeslab.errors import quoted
from bayeslab.inference.arms.checks import SPLIT_ALARM, split_p_value
from bayeslab.inference.arms.verdict import Arm
from bayeslab.models.priors import FLAT
from bayeslab.models.updating import surprise_alert
from bayeslab.topics.ab_test import setup, uploads
from bayeslab.topics.ab_test.setup import REVERSED, SPLIT

# Whether a check fired, and what it found.
Finding = tuple[bool, str]
_MOST_SEGMENTS = 30
_MIXED = "The arms differ in their mix, so do not act on the overall figure."


def _split(s: Settings, arms: list[Arm]) -> Finding:
    if not s[SPLIT]:
        return False, "Not checked: state the planned split."
    shares = setup.planned_shares(s[SPLIT]) or [1.0] * len(arms)
    if len(shares) != len(arms):
        return (
            True,
            (
                f"The planned split {quoted(s[SPLIT])} has {len(shares)} shares. Give one for each"
                f" of the {len(arms)} arms."
            ),
        )
    p = split_p_value([arm.size for arm in arms], shares)
    sizes, p_text = (
        " against ".join(brief(arm.size) for arm in arms),
        f"p = {number(p, digits=2)}" if p > 1e-9 else "p is next to 0",
    )
    if p < SPLIT_ALARM:
        return (
            True,
            (
                f"The traffic is off the planned split: {sizes} ({p_text}). Look for a fault in how"
                " visitors were assigned."
            ),
        )
    return False, f"The traffic fits the plan: {sizes} ({p_text})."


def _swings(s: Settings, arms: list[Arm]) -> Finding:
    widest = max(arm.spread for arm in arms)
    if widest > 1:
        return (
            True,
            (
                "The uploaded results swing from day to day more than chance allows. The answer"
                f" allows for that, with ranges up to {number(math.sqrt(widest), digits=2)} times"
                " as wide."
            ),
        )
    rows = uploads.data(s).rows(s)
    dated = rows is not None and rows.sample.days is not None
    return (
        False,
        (
            "The days vary no more than chance allows."
            if dated
            else "Not checked: it takes data with a date column."
        ),
    )


def _segments(s: Settings) -> Finding:
    rows = uploads.data(s).rows(s)
    if rows is None and s[REVERSED]:
        return (
            True,
            f"In the uploaded data, segments reversed the result (Simpson's paradox). {_MIXED}",
        )
    if rows is None or rows.sample.segments is None:
        return False, "Not checked: it takes data with a segment column."
    names, unit = setup.names(s), setup.unit(s)
    turns = [
        f"{names[arm]} is {signed(unit.gap(turn.pooled))} against {names[0]} overall, but "
        f"{signed(unit.gap(turn.adjusted))} within like segments"
        for arm, turn in rows.once(uploads.reversals, setup.metric(s)).items()
    ]
    if turns:
        return (
            True,
            f"Segments reverse the result (Simpson's paradox): {listed(turns, 2)}. {_MIXED}",
        )
    return False, "Comparing within like segments does not reverse the result."


def _prior(s: Settings, arms: list[Arm]) -> Finding:
    model = setup.model(s)
    if not model.form.is_vague(s) and model.prior(s) != FLAT:
        for name, arm in zip(setup.names(s), arms, strict=True):
            if alert := surprise_alert(model, s, (arm.size, arm.total)):
                return True, f"{name}: {alert}"
    return False, "The prior does not clash with the data."


def findings(s: Settings) -> dict[str, Finding]:
    arms = setup.arms(s)
    return {
        "Traffic split": _split(s, arms),
        "Daily swings": _swings(s, arms),
        "Segments": _segments(s),
        "Prior": _prior(s, arms),
    }


def caveat(found: dict[str, Finding]) -> str:
    """What follows a verdict that a check has called into doubt."""
    return (
        " But read the warning first." if found["Traffic split"][0] or found["Segments"][0] else ""
    )


def alerts(found: dict[str, Finding]) -> list[str]:
    return [text for fired, text in found.values() if fired]


def overview(s: Settings) -> Scene:
    found = findings(s)
    fired = [name.lower() for name, (alarm, _) in found.items() if alarm]
    answer = (
        f"{strong('Take care.')} These checks fired: {listed(fired)}."
        if fired
        else f"{strong('No check fired.')}"
    )
    tables = [
        Table("Checks", ["Check", "Finding"], [[name, text] for name, (_, text) in found.items()])
    ]
    rows = uploads.data(s).rows(s)
    if rows and rows.sample.segments and (sums := rows.once(uploads.by_segment, setup.metric(s))):
        unit, labels = setup.unit(s), rows.sample.segments.names
        body = [
            [
                label,
                *(
                    f"{unit.show(sums.centre + t / n)} of {brief(n)}" if n else "no data"
                    for t, n in zip(totals, sizes, strict=True)
                ),
            ]
            for label, totals, sizes in zip(
                labels[:_MOST_SEGMENTS], sums.totals.T, sums.sizes.T, strict=False
            )
        ]
        title = (
            "By segment"
            if len(labels) <= _MOST_SEGMENTS
            else f"The first {_MOST_SEGMENTS} of {len(labels):,} segments"
        )
        tables.append(Table(title, ["Segment", *setup.names(s)], body))
    return Scene(answer, tables=tables)
