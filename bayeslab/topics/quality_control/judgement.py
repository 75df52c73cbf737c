"""The verdict, its working, and how far it rests on the prior."""

from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.densities import Curve, density_chart, heights, shade, window
from bayeslab.core.formats import brief, chance, counted
from bayeslab.core.model import Model
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.lots.lot import Lot
from bayeslab.models import allowance, sensitivity
from bayeslab.models.intervals import level, plausible
from bayeslab.models.updating import after, centre, surprise_alert, working_scene
from bayeslab.topics.quality_control import findings
from bayeslab.topics.quality_control.controls import LOT_SIZE
from bayeslab.topics.quality_control.findings import EARLIER, FREAKS, JUDGED, NEWEST, NEWEST_IS
from bayeslab.topics.quality_control.rule import (
    about_newest,
    decide,
    judged_lot,
    judged_model,
    limit,
    model,
    newest_model,
)


def _which(s: Settings) -> str:
    """The lots that the sentence is about."""
    if not about_newest(s):
        return f" ({s[JUDGED]})" if s[JUDGED] else ""
    unusual = "" if s[NEWEST_IS] == "usual" else f" and {NEWEST_IS.show(s[NEWEST_IS])}"
    return f" ({s[NEWEST]}, the newest{unusual})"


def _second_line(s: Settings) -> str:
    """The newest lot, or the process when the verdict is on that lot."""
    if not s[NEWEST]:
        return ""
    chosen = model(s)
    if about_newest(s):
        seen = findings.process(chosen.seen(s), s)
        subject, belief = f"The process ({s[JUDGED]})", seen.posterior(chosen.prior(s))
    else:
        newest = newest_model(s)
        seen, belief = newest.seen(s), newest.posterior(s)
        subject = f"The newest, {s[NEWEST]}, is {NEWEST_IS.show(s[NEWEST_IS])}. It"
    rate = f" ({chosen.unit(s).show(seen.outcome / seen.size)})" if seen.size else ""
    return (
        f"{subject} has {chosen.words(s).evidence(seen)}{rate}. Its chance of being over the limit"
        f" is {chance(belief.prob_above(limit(s)))}."
    )


def _qualifications(s: Settings) -> str:
    """The shift, the freaks and the allowance, on one line."""
    chosen, parts = model(s), []
    if s[EARLIER]:
        was = chosen.unit(s).show(s[findings.EARLIER_RATE])
        now = findings.process(chosen.seen(s), s)
        turn = "got worse" if now.outcome > s[findings.EARLIER_RATE] * now.size else "improved"
        parts.append(f"The process has {turn}: it ran at {was} in {s[EARLIER]}.")
    if s[FREAKS]:
        fate = "but counted as part of the process" if s[findings.FREAKS_KEPT] else "and left out"
        parts.append(f"Unusual, {fate}: {s[FREAKS]}.")
    what = "the process's range is" if about_newest(s) else "the range is"
    seen = findings.process(chosen.seen(s), s)
    parts.append(allowance.in_words(seen.variation, seen.units, s[allowance.VARIED_BY], what))
    return " ".join(filter(None, parts))


def _facts(lot: Lot, judged: Model, s: Settings) -> list[Fact]:
    def summary(name: str, belief: Distribution, style: styles.Style) -> Fact:
        unit, span = judged.unit(s), plausible(belief, s)
        value = f"{centre(belief, unit, span)} ({unit.span(*span)})"
        # The chart of a finite lot shows its own count, not the rate at which it was made.
        if lot.finite:
            return Fact(f"{name} mean of the long-run rate ({level(s)} range)", value)
        return Fact(f"{name} mean ({level(s)} range)", value, style)

    facts = [summary("Posterior", lot.belief, styles.POSTERIOR)]
    if not judged.prior_form.is_vague(s):
        facts.insert(0, summary("Prior", judged.prior(s), styles.PRIOR))
    if lot.finite and not (s[NEWEST] or lot.counted_out):
        facts.append(Fact("Over the limit, for the process", chance(replace(lot, size=np.inf).bad)))
    elif not (lot.finite or s[JUDGED] or judged.prior_form.is_vague(s)):
        alone = judged.prior(s).prob_above(lot.limit)
        facts.append(Fact("Over the limit, by the prior alone", chance(alone)))
    return facts


def _rate_chart(lot: Lot, judged: Model, s: Settings, about: str) -> Chart:
    drawn = [Curve("Posterior", lot.belief, styles.POSTERIOR, lead=True)]
    if not judged.prior_form.is_vague(s):
        drawn.append(Curve("Prior", judged.prior(s), styles.PRIOR))
    axis = Axis(judged.words(s).axis, *window(drawn, [lot.limit]), judged.unit(s))
    chart = density_chart("", about, axis, drawn)
    shade(chart, *drawn[0].points, (lot.limit, np.inf), styles.ALERT)
    return chart


def _count_chart(lot: Lot, judged: Model, s: Settings, about: str) -> Chart:
    """A step for each count that the whole lot may hold, or for each few."""

    def rate(further: np.ndarray | float) -> np.ndarray:
        return np.asarray((lot.found + further * lot.variation) / lot.size)

    firsts, lasts, chances = lot.rest.bars()
    x = np.repeat(rate(np.append(firsts, lasts[-1] + 1) - 0.5), 2)
    y = np.pad(np.repeat(chances / (lasts - firsts + 1), 2), 1)
    width = x[-1] - x[0]
    near = np.clip(lot.limit, x[0] - 5 * width, x[-1] + 5 * width)
    low, high = snapped(min(x[0], near) - width / 10, max(x[-1], near) + width / 10)
    axis = Axis("Defect rate of the whole lot", max(low, x[0] * (x[0] < 0)), high, judged.unit(s))
    chart = Chart("", about, axis, heights(float(y.max())))
    over = rate(lot.allowed // lot.variation + 0.5)
    shaded = np.maximum(np.arange(len(x)), min(int(np.searchsorted(x, over)), len(x) - 1))
    chart.band(np.clip(x, min(over, x[-1]), None), 0, y[shaded], styles.ALERT, 0.22)
    chart.line("This lot", x, y, styles.POSTERIOR, 3)
    chart.label("This lot", x[y.argmax() : y.argmax() + 2].mean(), y.max(), styles.POSTERIOR)
    return chart


def verdict(s: Settings) -> Scene:
    judged, lot = judged_model(s), judged_lot(s)
    decision, given = decide(lot, s), judged.unit(s).given(lot.limit)
    opening, action = after(judged, s) + _which(s), strong(decision.action.lower())
    if lot.counted_out:
        answer = f"{opening}, counting settles it. {decision.why} of {given}: {action}."
    else:
        what = "its defect rate" if about_newest(s) else "the defect rate"
        what = f"this lot of {s[LOT_SIZE]:,}" if lot.finite else what
        answer = (
            f"{opening}, there is a {strong(chance(lot.bad))} chance that {what} is over the limit"
            f" of {given}. {decision.why}: {action}."
        )
    chart = (_count_chart if lot.finite else _rate_chart)(lot, judged, s, answer)
    beyond = " →" if lot.limit > chart.x.high else " ←" if lot.limit < chart.x.low else ""
    chart.upright(f"Limit {given}{beyond}", lot.limit, styles.LIMIT)
    return Scene(
        answer,
        _facts(lot, judged, s),
        [chart],
        notes=[_second_line(s), _qualifications(s), model(s).data.provenance(s)],
        alerts=[surprise_alert(model(s).prior(s), model(s).seen(s))],
        verdict=decision.choice,
    )


def working(s: Settings) -> Scene:
    judged, lot = judged_model(s), judged_lot(s)
    decision, given, words = decide(lot, s), judged.unit(s).given(lot.limit), judged.words(s)
    steps = [(f"Area of the posterior above {given}", chance(lot.bad))]
    if lot.finite:
        most = brief(lot.allowed + lot.found)
        steps = [
            (f"Defects that the lot may hold: {given} of {s[LOT_SIZE]:,}, rounded down", most),
            ("Less those found", f"{most} − {brief(lot.found)} = {brief(lot.allowed)}"),
        ]
        if not lot.counted_out:
            rest = f"the other {counted(lot.left, words.sizes)}"
            steps.append((f"The posterior's chance of more than that in {rest}", chance(lot.bad)))
    scene = working_scene(judged, s, *steps, (decision.why, decision.action))
    taught = about_newest(s) and s[NEWEST_IS] == "usual"
    prior = f" Its prior is what {s[JUDGED]} taught without it." if taught else ""
    subject = s[NEWEST] if about_newest(s) else s[JUDGED]
    return replace(scene, notes=[f"This is for {subject}.{prior}"] if subject else [])


def prior_matters(s: Settings) -> Scene:
    def conclude(belief: Distribution) -> sensitivity.Conclusion:
        lot = judged_lot(s, belief)
        return sensitivity.Conclusion(decide(lot, s).action, chance_of_bad(lot))

    return sensitivity.prior_matters(judged_model(s), s, conclude, "Chance over the limit")


def chance_of_bad(lot: Lot) -> str:
    return ("certain" if lot.bad else "none") if lot.counted_out else chance(lot.bad)
