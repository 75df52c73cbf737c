"""The verdict, its working, and how far it rests on the prior."""

import math
from dataclasses import replace

import numpy as np

from bayeslab.core import styles
from bayeslab.core.formats import capital, chance, counted
from bayeslab.core.formulas import formula
from bayeslab.core.guesses import a_chance
from bayeslab.core.model import Model
from bayeslab.core.page import TEXTBOOK
from bayeslab.core.scene import Fact, Scene, View, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.lots.lot import Lot
from bayeslab.models import allowance, sensitivity
from bayeslab.models.intervals import level, plausible
from bayeslab.models.money import money
from bayeslab.models.updating import after, centre, surprise_alert, working_scene
from bayeslab.topics.quality_control import findings, pictures
from bayeslab.topics.quality_control.controls import BASIS, COST_PASSED, COST_SCRAPPED, LOT_SIZE
from bayeslab.topics.quality_control.findings import EARLIER, FREAKS, JUDGED, NEWEST, NEWEST_IS
from bayeslab.topics.quality_control.rule import (
    Decision,
    about_newest,
    chance_of_bad,
    cost,
    decide,
    judged_lot,
    judged_model,
    limit,
    model,
    newest_model,
)


def verdict_on(decision: Decision, s: Settings) -> str:
    """The verdict, and with a history, which lots it is about."""
    lots = f"The process ({s[JUDGED]})" if s[JUDGED] else ""
    if about_newest(s):
        unusual = "" if s[NEWEST_IS] == "usual" else f" and {NEWEST_IS.show(s[NEWEST_IS])}"
        lots = f"{capital(s[NEWEST])}, the newest{unusual}"
    return strong(f"{lots}: {decision.action.lower()}." if lots else f"{decision.action}.")


def subject(s: Settings) -> str:
    """A note for the views whose sentence does not say it."""
    lots = s[NEWEST] if about_newest(s) else s[JUDGED]
    return f"This is for {lots}." if lots else ""


def _second_line(s: Settings) -> str:
    """The newest lot, or the process when the verdict is on that lot."""
    if not s[NEWEST]:
        return ""
    chosen = model(s)
    if about_newest(s):
        seen = findings.process(chosen.seen(s), s)
        lots, belief = f"The process ({s[JUDGED]})", seen.posterior(chosen.prior(s))
        if math.isfinite(limit(s)) and not findings.newest_leads(s):
            return (
                f"With a lot size, {strong('one lot is judged')}. The sliders hold the whole"
                f" process ({s[JUDGED]}), whose chance of being over the limit is"
                f" {chance(belief.prob_above(limit(s)))}."
            )
    else:
        newest = newest_model(s)
        seen, belief = newest.seen(s), newest.posterior(s)
        lots = f"The newest, {s[NEWEST]}, is {NEWEST_IS.show(s[NEWEST_IS])}. It"
    rate = f" ({chosen.unit(s).show(seen.outcome / seen.size)})" if seen.size else ""
    found = f"{lots} has {chosen.words(s).evidence(seen)}{rate}."
    if math.isinf(limit(s)):
        return found
    return f"{found} Its chance of being over the limit is {chance(belief.prob_above(limit(s)))}."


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


def _notes(s: Settings) -> list[str]:
    return [_second_line(s), _qualifications(s), model(s).data.provenance(s)]


def _facts(lot: Lot, judged: Model, s: Settings) -> list[Fact]:
    def summary(name: str, belief: Distribution, style: styles.Style) -> Fact:
        unit, span = judged.unit(s), plausible(belief, s)
        value = f"{centre(belief, unit, span)} ({span.words(unit)})"
        # The chart of a finite lot shows its own count, not the rate at which it was made.
        return Fact(f"{name} ({level(s)} range)", value, None if lot.finite else style)

    estimate = "Posterior mean" if s[TEXTBOOK] else "Estimate"
    facts = [summary("Long-run rate" if lot.finite else estimate, lot.belief, styles.POSTERIOR)]
    if not judged.prior_form.is_vague(s):
        facts.insert(0, summary("Prior", judged.prior(s), styles.PRIOR))
    if s[BASIS] == "costs" and not lot.counted_out:
        facts.append(Fact("Chance over the limit", chance_of_bad(lot, s)))
    elif lot.finite and not (s[NEWEST] or lot.counted_out):
        facts.append(Fact("Over the limit, for the process", chance(replace(lot, size=np.inf).bad)))
    return facts


def once_limited(view: View) -> View:
    """With no limit there is no verdict: only the rate, and what is needed."""

    def shown(s: Settings) -> Scene:
        if math.isfinite(limit(s)):
            return view(s)
        judged = judged_model(s)
        belief, unit = judged.posterior(s), judged.unit(s)
        span = plausible(belief, s)
        answer = (
            f"{strong('Set a limit.')} {after(judged, s)}, the defect rate is about"
            f" {centre(belief, unit, span)} ({level(s)} range: {span.words(unit)}). To judge it,"
            " give the highest rate that you accept."
        )
        chart = pictures.without_a_limit(belief, judged, s, answer)
        return Scene(answer, charts=[chart], notes=[subject(s), *_notes(s)])

    return shown


def verdict(s: Settings) -> Scene:
    judged, lot = judged_model(s), judged_lot(s)
    decision = decide(lot, s)
    answer = f"{verdict_on(decision, s)} {after(judged, s)}, {decision.why}."
    return Scene(
        answer,
        _facts(lot, judged, s),
        [pictures.against_the_limit(lot, judged, s, answer)],
        notes=_notes(s),
        alerts=[surprise_alert(model(s).prior(s), model(s).seen(s))],
        verdict=decision.choice,
        guessable=a_chance("the chance of being over the limit", lot.bad),
    )


def working(s: Settings) -> Scene:
    judged, lot = judged_model(s), judged_lot(s)
    decision, given, words = decide(lot, s), judged.unit(s).given(lot.limit), judged.words(s)
    bad = chance_of_bad(lot, s)
    tail = formula(r"P(\text{rate} > #1 \mid \text{data}) = \posterior{#2}", given, bad)
    steps = [("The posterior's area above the limit", tail)]
    if lot.finite:
        most = lot.allowed + lot.found
        steps = [
            (
                "Defects that the lot may hold, rounded down",
                formula(r"\lfloor #1 \times #2 \rfloor = #3", given, s[LOT_SIZE], most),
            ),
            ("Less those found", formula("#1 - #2 = #3", most, lot.found, lot.allowed)),
        ]
        if not lot.counted_out:
            rest = f"the other {counted(lot.left, words.sizes)}"
            more = r"P(#3 > #1 \mid \text{data}) = \posterior{#2}"
            steps.append(
                (f"The chance of more in {rest}", formula(more, lot.allowed, bad, words.events))
            )
    elif not judged.prior_form.is_vague(s):
        alone = chance(judged.prior(s).prob_above(lot.limit))
        steps.append(("For comparison, by the prior alone", alone))
    if costs := decision.costs:
        steps += [
            (f"Expected cost of {act}", formula(r"#1 \times #2 = #3", *figures, cost(total, s)))
            for act, total, *figures in (
                ("accepting", costs.accept, money(s).given(s[COST_PASSED]), chance(lot.bad)),
                ("rejecting", costs.reject, money(s).given(s[COST_SCRAPPED]), chance(lot.good)),
            )
        ]
    scene = working_scene(judged, s, *steps, (capital(decision.why), decision.action))
    taught = about_newest(s) and s[NEWEST_IS] == "usual"
    prior = f" Its prior is what {s[JUDGED]} taught without it." if taught else ""
    return replace(scene, notes=[subject(s) + prior])


def prior_matters(s: Settings) -> Scene:
    def conclude(belief: Distribution) -> sensitivity.Conclusion:
        lot = judged_lot(s, belief)
        return sensitivity.Conclusion(decide(lot, s).action, chance_of_bad(lot, s))

    return sensitivity.prior_matters(judged_model(s), s, conclude, "Chance over the limit")
