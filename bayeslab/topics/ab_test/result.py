"""The result of an A/B test: who is ahead, by how much, and what to do."""

import math
from contextlib import suppress
from dataclasses import replace

from bayeslab.core import styles
from bayeslab.core.charts import Axis, snapped
from bayeslab.core.formats import PERCENT, chance, exact_percent, listed
from bayeslab.core.formulas import formula
from bayeslab.core.guesses import a_chance
from bayeslab.core.page import TEXTBOOK
from bayeslab.core.scene import Fact, Scene, Table, strong, working
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.inference.arms.comparison import has_lift
from bayeslab.inference.arms.verdict import Verdict
from bayeslab.models.bars import Bar, bar_chart, threshold
from bayeslab.models.direction import LOWER
from bayeslab.models.intervals import level
from bayeslab.models.sensitivity import Conclusion, decision_sentence
from bayeslab.topics.ab_test import arms, beliefs, checks, pictures, reasons, setup
from bayeslab.topics.ab_test.contrasts import lift_in_words
from bayeslab.topics.ab_test.reasons import decision
from bayeslab.topics.ab_test.setup import TOLERATED_LOSS

_ACCEPTED = replace(styles.LIMIT, role="other")


def _verdict(result: Verdict, reason: str, s: Settings) -> tuple[str, list[str]]:
    """The answer, and the warnings that it may point to."""
    found = checks.findings(s)
    verdict = strong(f"{decision(result, setup.names(s))}.")
    return f"{verdict} {reason}{checks.caveat(found)}", checks.alerts(found)


def headline(s: Settings) -> Scene:
    result, names, model = arms.verdict(s), setup.names(s), arms.model(s)
    rival, control = arms.challenger(result), result.posteriors[0]
    answer, alerts = _verdict(result, reasons.by_chance(result, s), s)
    # With more arms, the chart gives their estimates.
    facts = beliefs.estimates(result.posteriors, s) if len(names) == 2 else []
    if has_lift(control):
        lifted = lift_in_words(control, result.posteriors[rival], s)
        facts.append(Fact(f"Lift of {names[rival]} ({level(s)} range)", lifted))
    facts.append(beliefs.prior_fact(s))
    notes = [reasons.ties(result, s), reasons.stricter_range(result, s), checks.allowed_for(s)]
    return Scene(
        answer,
        facts,
        [(pictures.pile if len(names) == 2 else pictures.ranges)(result, s, answer)],
        notes=[*notes, model.data.provenance(s)],
        verdict=result.outcome,
        alerts=alerts,
        # Of several arms, to ask about the leader would say which it is.
        guessable=a_chance(f"the chance that {names[1]} is best", result.comparison.best[1]),
    )


def each_arm(s: Settings) -> Scene:
    result, names = arms.verdict(s), setup.names(s)
    unit, losses = reasons.loss_unit(result, s), result.comparison.loss
    answer, alerts = _verdict(result, reasons.by_loss(result, s), s)
    bars = [
        Bar(name, unit.phrase(loss), loss, styles.series(i))
        for i, (name, loss) in enumerate(zip(names, losses, strict=True))
    ]
    if not (result.tied or reasons.overriding(result, s)):  # The sentence gives its figure.
        bars[result.leader] = bars[result.leader]._replace(figure="the least")
    most = max(loss for loss in (*losses, result.allowed_loss) if loss < math.inf)
    # The bars carry the figures. Their lengths do not depend on the unit that those are put in.
    x = Axis("More risk →", 0, snapped(0, 1.05 * most or 1)[1], arms.unit(s), "bare")
    what = "Each choice's expected loss" if s[TEXTBOOK] else "What each choice risks on average"
    chart = bar_chart(answer, x, bars, f"{what} (shorter is better)")
    # A leader is not held to it against the arms that it is tied with.
    if not result.tied:
        threshold(chart, "Your limit", result.allowed_loss, _ACCEPTED)
    return Scene(answer, charts=[chart], notes=[reasons.ties(result, s)], alerts=alerts)


def _judging(result: Verdict, s: Settings) -> list[tuple[str, str]]:
    """From the posteriors to the verdict. Losses are in the unit that the verdict gives them in."""
    names, unit, at = setup.names(s), reasons.loss_unit(result, s), result.leader
    leader, loss = names[at], result.comparison.loss[at]
    best = r"\int \posterior{p(x)} \, P(\text{all others are worse than } x) \, dx = #1"
    shortfall = r"\operatorname{mean}(#1) = #2"
    lost = unit.phrase(loss, result.allowed_loss)
    gap = f"{leader} − lowest" if s[LOWER] else f"highest − {leader}"
    tolerated = unit.phrase(result.allowed_loss, loss) if result.allowed_loss else "none"
    tied = f"; tied with {listed([names[i] for i in result.tied])}" if result.tied else ""
    return [
        (f"Chance that {leader} is best", formula(best, chance(result.comparison.best[at]))),
        (f"Expected loss of {leader}", formula(shortfall, gap, lost)),
        (f"Tolerated loss: {exact_percent(s[TOLERATED_LOSS])} of {names[0]}'s result", tolerated),
        ("Verdict", decision(result, names) + tied),
    ]


def steps(s: Settings) -> Scene:
    return working(
        "Each arm is updated alone. The chances are integrals, not simulations.",
        [*beliefs.steps(s), *_judging(arms.verdict(s), s)],
    )


def prior_matters(s: Settings) -> Scene:
    model, names = arms.model(s), setup.names(s)
    rival = arms.challenger(arms.verdict(s))
    bars: list[Bar] = []
    rows, conclusions = [], {}
    for name, each in beliefs.alternatives(s).items():
        with suppress(InputError):  # A vague prior gives no result until there are data.
            result = arms.verdict(s, each)
            best = result.comparison.best[rival]
            conclusions[name] = found = Conclusion(decision(result, names), chance(best))
            rows.append([name, beliefs.named(each, s), found.decision])
            bars.append(Bar(name, found.figure, best, styles.series(len(bars) + 1)))
    answer = decision_sentence(conclusions)
    chart = bar_chart(answer, Axis(f"Chance that {names[rival]} is best", 0, 1.02, PERCENT), bars)
    table = Table("The same data under each prior", ["Prior", "Which is", "Verdict"], rows)
    return Scene(answer, charts=[chart], tables=[table], notes=[model.prior_in_words(s)])
