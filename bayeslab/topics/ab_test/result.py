"""The result of an A/B test: who is ahead, by how much, and what to do."""

from contextlib import suppress

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, categories
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.formats import (
    PERCENT,
    brief,
    chance,
    exact_percent,
    listed,
    number,
    percent,
    signed,
)
from bayeslab.core.scene import Fact, Scene, Table, strong, working
from bayeslab.core.settings import Settings
from bayeslab.core.wording import notation
from bayeslab.errors import InputError
from bayeslab.inference.arms.comparison import has_lift
from bayeslab.inference.arms.verdict import (
    MIN_EVENTS,
    MIN_VALUES,
    MIN_VISITORS,
    TIE_CHANCE,
    WIN_CHANCE,
    Verdict,
)
from bayeslab.models.intervals import LEVEL, level, plausible
from bayeslab.models.rate import FLAT
from bayeslab.models.sensitivity import Conclusion, alternatives, decision_sentence, prior_name
from bayeslab.models.working import discount
from bayeslab.topics.ab_test import arms, checks, setup
from bayeslab.topics.ab_test.contrasts import gap_in_words, lift_in_words
from bayeslab.topics.ab_test.setup import LOWER, SMALLEST_LIFT, TOLERATED_LOSS, TRAFFIC, VALUE

_FLOORS = {
    "rate": f"{MIN_VISITORS} visitors and about {MIN_EVENTS} conversions",
    "count": f"about {MIN_EVENTS} events",
    "measurement": f"{MIN_VALUES} values",
}


def decision(result: Verdict, names: list[str]) -> str:
    return {
        "switch": f"Choose {names[result.leader]}",
        "keep": f"Keep {names[0]}",
        "same": "No difference that matters",
        "wait": "Keep testing",
    }[result.outcome]


def _stake(s: Settings) -> float:
    """The money a month that rides on one unit of the result. A mean is money already."""
    return s[TRAFFIC] * (1 if setup.kind(s) == "measurement" else s[VALUE])


def _money(loss: float, s: Settings) -> str:
    money = loss * _stake(s)
    return f"{money:,.2f}" if money < 100 else number(money, digits=4)


def _reason(result: Verdict, s: Settings) -> str:
    name, base = setup.names(s)[result.leader], abs(result.posteriors[0].mean)
    tolerated = f"the {exact_percent(s[TOLERATED_LOSS])} that you tolerate"
    smallest = f"A lift under {exact_percent(s[SMALLEST_LIFT])} counts as no difference."
    if result.waiting_for == "data":
        return f"No verdict is given until every arm has {_FLOORS[setup.kind(s)]}."
    if result.waiting_for == "balance":
        return "No verdict is given on arms that differ so much in who is in them."
    if result.outcome == "same":
        return f"{smallest} The gap is {exact_percent(TIE_CHANCE)} sure to be that small."
    loss = result.loss / base if base else float("inf")
    risked = "next to nothing"
    if loss >= 1e-7:
        risked = f"{percent(loss)} of {arms.words(s).subject}" if loss < 100 else "a great deal"
        risked += f" ({_money(result.loss, s)} a month)" if _stake(s) else ""
    if result.waiting_for == "loss":
        return (
            f"{name} leads, but choosing it now risks {risked} on average, more than {tolerated}."
            f" {smallest}"
        )
    if result.waiting_for == "lift":
        return (
            f"{name} leads and risks less than {tolerated}, but is not yet"
            f" {exact_percent(WIN_CHANCE)} sure to be better. {smallest}"
        )
    stricter = ""
    if (1 + s[LEVEL]) / 2 > max(WIN_CHANCE, result.comparison.best[result.leader]):
        stricter = (
            f" The {level(s)} range can still hold zero: a verdict must be"
            f" {exact_percent(WIN_CHANCE)} sure of a gain, and that range"
            f" {exact_percent((1 + s[LEVEL]) / 2)}."
        )
    return f"Choosing {name} risks {risked} on average, within {tolerated}. {smallest}{stricter}"


def headline(s: Settings) -> Scene:
    result, names, unit, model = arms.verdict(s), setup.names(s), arms.unit(s), arms.model(s)
    rival, control = arms.challenger(result), result.posteriors[0]
    direction = "low" if s[LOWER] else "high"
    if len(names) > 2:
        best = max(range(len(names)), key=lambda i: result.comparison.best[i])
        claim = (
            f"a {strong(chance(result.comparison.best[best]))} chance that {names[best]} is the"
            f" {direction}est of the {len(names)}"
        )
    else:
        beats = f"is {direction}er than"
        beats = "converts better than" if setup.kind(s) == "rate" and not s[LOWER] else beats
        sure = strong(chance(result.comparison.best[1]))
        claim = f"a {sure} chance that {names[1]} {beats} {names[0]}"
    found = checks.findings(s)
    answer = f"There is {claim}. {strong(decision(result, names) + '.')}{checks.caveat(found)}"

    spans = [plausible(belief, s) for belief in result.posteriors]
    drawn = [
        Curve(name, result.posteriors[i], styles.series(i), spans[i], True)
        for i, name in enumerate(names)
    ]
    chart = density_chart("", answer, Axis(arms.words(s).axis, *window(drawn), unit), drawn)
    facts = [
        Fact(
            f"Estimate for {name}" + f" ({letter})" * (name != letter),
            unit.show(belief.mean, span[1] - span[0]),
            styles.series(i),
        )
        for i, (name, letter, belief, span) in enumerate(
            zip(names, setup.LETTERS, result.posteriors, spans, strict=False)
        )
        if len(names) <= 4 or i in (0, rival)
    ]
    if has_lift(control):
        lifted = lift_in_words(control, result.posteriors[rival], s)
        facts.append(Fact(f"Lift of {names[rival]} ({level(s)} range)", lifted))
    prior = model.prior(s)
    facts.append(
        Fact("Prior", ("flat, " if prior == FLAT else "") + prior_name(prior), styles.PRIOR)
    )
    return Scene(
        answer,
        facts,
        [chart],
        notes=[_reason(result, s), checks.allowed_for(s), model.data.provenance(s)],
        verdict=result.outcome,
        alerts=checks.alerts(found),
    )


def each_arm(s: Settings) -> Scene:
    result, names, unit = arms.verdict(s), setup.names(s), arms.unit(s)
    control, best = result.posteriors[0], result.comparison.best
    stake = _stake(s)
    found = checks.findings(s)
    answer = f"{strong(decision(result, names) + '.')}{checks.caveat(found)} {_reason(result, s)}"
    choices, contrasts = [], []
    for i, (name, belief, loss) in enumerate(
        zip(names, result.posteriors, result.comparison.loss, strict=True)
    ):
        lost = "next to nothing" if loss < 1e-9 * abs(control.mean) else unit.gap(loss)
        money = [_money(loss, s)] if stake else []
        choices.append([name, unit.span(*plausible(belief, s)), chance(best[i]), lost, *money])
        if i:
            lifted = lift_in_words(control, belief, s) if has_lift(control) else "none"
            contrasts.append([name, gap_in_words(control, belief, s), lifted])
    header = [
        "If you choose",
        f"{level(s)} range",
        "Chance it is best",
        "You expect to lose (less is better)",
    ]
    tables = [
        Table("Each choice", header + ["Money lost a month"] * bool(stake), choices),
        Table(
            f"Against {names[0]}: median and {level(s)} range",
            ["Arm", "Difference", "Lift"],
            contrasts,
        ),
    ]
    chart = Chart(
        "",
        "The chance that each arm is best.",
        categories(names),
        Axis("Chance of being best", 0, 1.15, PERCENT),
    )
    for i, name in enumerate(names):
        chart.bars(name, [i], [best[i]], styles.series(i), 0.5)
        chart.label(chance(best[i]), i, best[i], styles.series(i))
    needed = (
        "the orders a month" if setup.kind(s) == "measurement" else "your traffic and its value"
    )
    hint = "" if stake else f"To see the loss in money, give {needed} under More."
    return Scene(
        answer,
        charts=[chart] if len(names) > 2 else [],
        tables=tables,
        notes=[hint],
        alerts=checks.alerts(found),
    )


def steps(s: Settings) -> Scene:
    result, names, model = arms.verdict(s), setup.names(s), arms.model(s)
    rows = [("Prior for every arm", prior_name(model.prior(s)))]
    unit, raw = arms.unit(s), s[setup.FIGURES[setup.kind(s)][0]]
    for i, (name, seen) in enumerate(zip(names, arms.arms(s), strict=True)):
        if shift := s[setup.ADJUSTMENTS[i]]:
            rows.append(
                (
                    f"{name}: over the same mix of {s[setup.WITHIN] or 'units'} as the others",
                    f"{signed(unit.gap(shift))}, so {brief(raw[i])} → {brief(seen.outcome)}",
                )
            )
        rows += [(f"{name}: {step}", text) for step, text in discount(seen, arms.words(s))]
        rows.append((f"{name}: {arms.words(s).evidence(seen)}", notation(result.posteriors[i])))
    leader = names[result.leader]
    rows += [
        (
            f"Chance that {leader} is best: ∫ its density × the chance that all others are worse",
            chance(result.comparison.best[result.leader]),
        ),
        (
            f"Expected loss of {leader}: the mean of (best arm − {leader})",
            unit.gap(result.comparison.loss[result.leader]),
        ),
        (
            "Tolerated loss",
            (
                f"{exact_percent(s[TOLERATED_LOSS])} of {unit.show(result.posteriors[0].mean)}, the"
                f" mean of {names[0]}"
            ),
        ),
        (
            "Verdict",
            decision(result, names)
            + (f"; tied with {listed([names[i] for i in result.tied])}" if result.tied else ""),
        ),
    ]
    return working("Each arm is updated alone. The chances are integrals, not simulations.", rows)


def prior_matters(s: Settings) -> Scene:
    model, names = arms.model(s), setup.names(s)
    rival = arms.challenger(arms.verdict(s))
    rows, conclusions = [], {}
    for name, prior in alternatives(model, s).items():
        with suppress(InputError):  # A vague prior gives no result until there are data.
            result = arms.verdict(s, prior)
            conclusions[name] = found = Conclusion(
                decision(result, names), chance(result.comparison.best[rival])
            )
            rows.append([name, prior_name(prior), found.figure, found.decision])
    table = Table(
        "The same data under each prior",
        ["Prior", "Which is", f"Chance that {names[rival]} is best", "Verdict"],
        rows,
    )
    return Scene(decision_sentence(conclusions), tables=[table], notes=[model.prior_in_words(s)])
