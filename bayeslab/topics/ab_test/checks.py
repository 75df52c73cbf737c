"""Signs that a test is not the clean experiment that the model assumes."""

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.formats import PERCENT, brief, counted, listed, number, percent, signed
from bayeslab.core.scene import Scene, Table, strong
from bayeslab.core.settings import Settings
from bayeslab.errors import quoted
from bayeslab.inference.arms.checks import SPLIT_ALARM, split_p_value
from bayeslab.inference.observations import Observations
from bayeslab.models.allowance import UNITS, VARIED_BY, in_words
from bayeslab.models.bars import Bar, bar_chart
from bayeslab.models.rate import FLAT
from bayeslab.models.updating import surprise_alert
from bayeslab.topics.ab_test import arms, priors, setup, uploads
from bayeslab.topics.ab_test.setup import REVERSED, SPLIT

# Whether a check fired, and what it found.
Finding = tuple[bool, str]
_MOST_SEGMENTS = 30
_SPLIT = setup.worded("Traffic split", "Split")
_MIXED = "The arms differ in their mix, so the totals mislead."


def _split(s: Settings, seen: list[Observations]) -> Finding:
    if not s[SPLIT]:
        return False, "Not checked: state the planned split."
    shares = setup.planned_shares(s[SPLIT]) or [1.0] * len(seen)
    if len(shares) != len(seen):
        return (
            True,
            (
                f"The planned split {quoted(s[SPLIT])} has {len(shares)} shares. Give one for each"
                f" of the {len(seen)} arms."
            ),
        )
    p = split_p_value([arm.size for arm in seen], shares)
    sizes, p_text = (
        " against ".join(brief(arm.size) for arm in seen),
        f"p = {number(p, digits=2)}" if p > 1e-9 else "p is next to 0",
    )
    what, who = ("traffic", "visitors") if setup.judges(s) else ("sample", "the groups")
    if p < SPLIT_ALARM:
        return (
            True,
            (
                f"The {what} is off the planned split: {sizes} ({p_text}). Look for a fault in how"
                f" {who} were assigned."
            ),
        )
    return False, f"The {what} fits the plan: {sizes} ({p_text})."


def allowed_for(s: Settings) -> str:
    """What the comparison allows for, in a line or two."""
    said, within = [], s[setup.WITHIN]
    rows = arms.model(s).data.rows(s)
    found = rows.once(uploads.allowed)[0] if rows else None
    changed = s[setup.UNEVEN] and within and any(s[setup.ADJUSTMENTS])
    if changed and within == "segments":
        said.append(
            "The arms' mix of segments differs, which can reverse a total (Simpson's paradox), so"
            " they are compared within segments."
        )
    elif changed:
        said.append(
            f"The split between the arms changed, so they are compared within {within}, and the"
            " estimates differ from the plain totals."
        )
    elif within:
        said.append(f"The arms are compared within {within}.")
    if max(s[setup.VARIATIONS]) < 1:
        said.append("The curves show the doubt about the gap, and not about each arm alone.")
    if found and found.unmatched:
        said.append(f"That leaves out {counted(found.unmatched, 'rows')} with an arm missing.")
    if s[UNITS] or not within:
        widest, noun = max(s[setup.VARIATIONS]), s[VARIED_BY] or "days"
        said.append(in_words(widest, s[UNITS], noun, "the ranges are up to"))
    if found and found.ids_count_once:
        said.append("Each counts once, however many rows it has.")
    return " ".join(filter(None, said))


def _overlap(s: Settings) -> Finding:
    if s[setup.UNEVEN] and not s[setup.WITHIN]:
        return True, (
            "The arms share almost no days or segments, so anything else that differs between those"
            " could explain the gap."
        )
    return False, "Nothing shows that the arms ran apart."


def _variation(s: Settings) -> Finding:
    if allowed := allowed_for(s):
        return False, allowed
    if arms.model(s).data.rows(s):
        return False, "Nothing in the rows varies more than chance allows."
    return False, "Not checked: it takes the rows behind the totals."


def _segments(s: Settings) -> Finding:
    rows = arms.model(s).data.rows(s)
    if rows is None and s[REVERSED]:
        return (
            True,
            f"In the uploaded data, segments reversed the result (Simpson's paradox). {_MIXED}",
        )
    if rows is None or rows.sample.segments is None:
        return False, "Not checked: it takes data with a segment column."
    names, unit = setup.names(s), arms.unit(s)
    turns = [
        f"{names[arm]} is {signed(unit.gap(turn.pooled))} against {names[0]} overall, but "
        f"{signed(unit.gap(turn.adjusted))} within like segments"
        for arm, turn in rows.once(uploads.reversals).items()
    ]
    if turns:
        return (
            s[REVERSED],
            f"Segments reverse the result (Simpson's paradox): {listed(turns, 2)}. {_MIXED}",
        )
    return False, "Comparing within like segments does not reverse the result."


def _prior(s: Settings, seen: list[Observations]) -> Finding:
    for name, arm, prior in zip(setup.names(s), seen, priors.of_each(s), strict=True):
        if prior != FLAT and (alert := surprise_alert(prior, arm)):
            return True, f"{name}: {alert}"
    return False, "The prior does not clash with the data."


def findings(s: Settings) -> dict[str, Finding]:
    seen = arms.arms(s)
    return {
        _SPLIT(s): _split(s, seen),
        "Overlap": _overlap(s),
        "Rows and days": _variation(s),
        "Segments": _segments(s),
        "Prior": _prior(s, seen),
    }


def caveat(found: dict[str, Finding]) -> str:
    """What follows a verdict that a check has called into doubt."""
    return (
        " But read the warning first." if found["Traffic split"][0] or found["Overlap"][0] else ""
    )


def alerts(found: dict[str, Finding]) -> list[str]:
    return [text for fired, text in found.values() if fired]


def _traffic(s: Settings, about: str) -> Chart:
    """Each arm's share of the traffic, with a mark at the share that was planned."""
    sizes = [arm.size for arm in arms.arms(s)]
    shares = [size / (sum(sizes) or 1) for size in sizes]
    planned = setup.planned_shares(s[SPLIT]) or [1.0] * len(sizes)
    planned = [each / sum(planned) for each in planned if s[SPLIT] and len(planned) == len(sizes)]
    top = snapped(0, 1.15 * max(*shares, *planned) or 1)[1]
    bars = [
        Bar(name, percent(share), share, styles.series(i))
        for i, (name, share) in enumerate(zip(setup.names(s), shares, strict=True))
    ]
    x = Axis(f"Share of the {arms.words(s).sizes}", 0, min(top, 1.02), PERCENT)
    chart = bar_chart(about, x, bars)
    if planned:
        ends = [[(share, at - row) for row, share in enumerate(planned)] for at in (0.15, -0.4)]
        chart.strokes("Planned", ends[0], ends[1], styles.DERIVED)
        chart.label("Planned", planned[0], 0.15, styles.DERIVED)
    return chart


def overview(s: Settings) -> Scene:
    found = findings(s)
    fired = [name.lower() for name, (alarm, _) in found.items() if alarm]
    answer = (
        f"{strong('Take care.')} These checks found something: {listed(fired)}."
        if fired
        else f"{strong('Nothing looks wrong')} in what could be checked."
    )
    tables = [
        Table("Checks", ["Check", "Finding"], [[name, text] for name, (_, text) in found.items()])
    ]
    rows = arms.model(s).data.rows(s)
    if rows and rows.sample.segments and (sums := rows.once(uploads.by_segment)):
        unit, labels = arms.unit(s), rows.sample.segments.names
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
    return Scene(answer, charts=[_traffic(s, answer)], tables=tables)
