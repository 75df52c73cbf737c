"""The result of an A/B test: who is ahead, by how much, and what to do."""

from collections.abc import Callable
from contextlib import suppress

from bayeslab.errors import InputError
from bayeslab.inference.arms import difference, has_lift, lift
from bayeslab.inference.arms_contrast import Contrast
from bayeslab.inference.verdict import (
    MIN_EVENTS,
    MIN_VALUES,
    MIN_VISITORS,
    TIE_CHANCE,
    WIN_CHANCE,
    Verdict,
)
from bayeslab.views import inks
from bayeslab.views.charts import Axis, Chart, categories, snapped
from bayeslab.views.controls import Settings
from bayeslab.views.densities import Curve, density_chart, heights, shade, window
from bayeslab.views.experiment import checks, setup, uploads
from bayeslab.views.experiment.setup import LOWER, SMALLEST_LIFT, TOLERATED_LOSS, TRAFFIC, VALUE
from bayeslab.views.formats import (
    PERCENT,
    Unit,
    brief,
    chance,
    exact_percent,
    listed,
    number,
    percent,
    signed,
)
from bayeslab.views.models.model import LEVEL, level, plausible
from bayeslab.views.priors import FLAT, notation
from bayeslab.views.questions import read_back
from bayeslab.views.scene import Fact, Scene, Table, strong, working
from bayeslab.views.sensitivity import Conclusion, decision_sentence, prior_name

_IMMENSE = 1e7
_FLOORS = {
    "rate": f"{MIN_VISITORS} visitors and about {MIN_EVENTS} conversions",
    "count": f"about {MIN_EVENTS} events",
    "mean": f"{MIN_VALUES} values",
}


def decision(result: Verdict, names: list[str]) -> str:
    return {
        "switch": f"Choose {names[result.leader]}",
        "keep": f"Keep {names[0]}",
        "same": "No difference that matters",
        "wait": "Keep testing",
    }[result.outcome]


def _reason(result: Verdict, s: Settings) -> str:
    name, base = setup.names(s)[result.leader], abs(result.posteriors[0].mean)
    smallest, tolerated = exact_percent(s[SMALLEST_LIFT]), exact_percent(s[TOLERATED_LOSS])
    rule = f"You tolerate a loss of {tolerated}, and a lift under {smallest} does not matter."
    if result.waiting_for == "data":
        return f"No verdict is given until every arm has {_FLOORS[setup.metric(s)]}. {rule}"
    if result.outcome == "same":
        return f"The gap is {exact_percent(TIE_CHANCE)} sure to be too small to matter. {rule}"
    if result.waiting_for == "lift":
        return f"{name} is not yet {exact_percent(WIN_CHANCE)} sure to be better. {rule}"
    loss = result.loss / base if base else float("inf")
    risked = (
        "next to nothing"
        if loss < 1e-7
        else f"{percent(loss)} of the result"
        if loss < 100
        else "a great deal"
    )
    return f"Choosing {name} now would lose {risked} on average. {rule}"


def _quantiles(contrast: Contrast, s: Settings) -> list[float]:
    tail = (1 - s[LEVEL]) / 2
    return [float(x) for x in contrast.quantile([tail, 0.5, 1 - tail])]


def _lifted(x: float, spread: float = 0.01) -> str:
    return (
        "immense"
        if x > _IMMENSE
        else signed(percent(x, spread) if abs(x) >= 1e-4 else f"{100 * x:.2f}%".replace("-", "−"))
    )


def _described(contrast: Contrast, s: Settings, show: Callable[[float, float], str]) -> str:
    low, median, high = _quantiles(contrast, s)
    spread = min(high - low, 1e300)
    return f"{show(median, spread)} ({show(low, spread)} to {show(high, spread)})"


def _gap(unit: Unit) -> Callable[[float, float], str]:
    return lambda x, spread: signed(unit.gap(x, spread))


def headline(s: Settings) -> Scene:
    result, names, unit, model = setup.verdict(s), setup.names(s), setup.unit(s), setup.model(s)
    rival, control = setup.challenger(result), result.posteriors[0]
    if len(names) > 2:
        best = max(range(len(names)), key=lambda i: result.comparison.best[i])
        claim = (
            f"a {strong(chance(result.comparison.best[best]))} chance that {names[best]} is the"
            f" best of the {len(names)}"
        )
    else:
        verb = "converts" if setup.metric(s) == "rate" and not s[LOWER] else "does"
        claim = (
            f"a {strong(chance(result.comparison.best[1]))} chance that {names[1]} {verb} better"
            f" than {names[0]}"
        )
    found = checks.findings(s)
    answer = f"There is {claim}. {strong(decision(result, names) + '.')}{checks.caveat(found)}"

    spans = [plausible(belief, s) for belief in result.posteriors]
    drawn = [
        Curve(name, result.posteriors[i], inks.series(i), spans[i], True)
        for i, name in enumerate(names)
    ]
    chart = density_chart("", answer, Axis(setup.words(s).axis, *window(drawn), unit), drawn)
    facts = [
        Fact(
            f"Estimate for {name}" + f" ({arm.letter})" * (name != arm.letter),
            unit.show(belief.mean, span[1] - span[0]),
            inks.series(i),
        )
        for i, (name, arm, belief, span) in enumerate(
            zip(names, setup.ALL_ARMS, result.posteriors, spans, strict=False)
        )
        if len(names) <= 4 or i in (0, rival)
    ]
    if has_lift(control):
        lifted = _described(lift(control, result.posteriors[rival]), s, _lifted)
        facts.append(Fact(f"Lift of {names[rival]} ({level(s)} range)", lifted))
    prior = model.prior(s)
    facts.append(
        Fact("Prior", ("flat, " if prior == FLAT else "") + prior_name(model, prior, s), inks.PRIOR)
    )
    return Scene(
        answer,
        facts,
        [chart],
        notes=[_reason(result, s), uploads.data(s).provenance(s)],
        alerts=checks.alerts(found),
    )


def _contrast_chart(
    title: str, axis_title: str, contrast: Contrast, unit: Unit, s: Settings
) -> Chart:
    x, y = contrast.curve()
    low, _, high = _quantiles(contrast, s)
    start, end = contrast.quantile([0.001, 0.99])
    reach = min(end - start, 1e12)
    near_zero = -2 * reach < start < 2 * reach
    ends = snapped(
        min(start, 0) if near_zero else start, max(start + 1.2 * reach, 0 if near_zero else start)
    )
    chart = Chart(title, title, Axis(axis_title, *ends, unit), heights(float(y.max())), "half")
    shade(chart, x, y, (low, high), inks.POSTERIOR)
    chart.line("Posterior", x, y, inks.POSTERIOR, 3)
    if near_zero:
        chart.upright("No difference", 0, inks.DATA)
    return chart


def gaps(s: Settings) -> Scene:
    result, names, unit = setup.verdict(s), setup.names(s), setup.unit(s)
    rival, control = setup.challenger(result), result.posteriors[0]
    gap = difference(control, result.posteriors[rival])
    pair = f"{names[rival]} against {names[0]}"
    answer = (
        f"{pair}: {strong(_described(gap, s, _gap(unit)))}, as the median and its {level(s)} range."
    )
    in_points = " (percentage points)" if unit == PERCENT else ""
    charts = [
        _contrast_chart("Difference", f"{names[rival]} minus {names[0]}{in_points}", gap, unit, s)
    ]
    if not has_lift(control):
        return Scene(
            answer,
            charts=charts,
            notes=[f"A lift is not given, since {names[0]} may be 0 or less."],
        )
    ratio = lift(control, result.posteriors[rival])
    # Next to a control of almost 0, a ratio spans too many powers of ten to draw.
    if ratio.quantile(0.99) < _IMMENSE:
        charts.append(_contrast_chart("Relative lift", pair, ratio, PERCENT, s))
    sign = -1 if s[LOWER] else 1
    worthwhile = (ratio.prob_below if s[LOWER] else ratio.prob_above)(sign * s[SMALLEST_LIFT])
    facts = [
        Fact("Median lift", _described(ratio, s, _lifted)),
        Fact("Mean lift", "not finite" if ratio.mean is None else _lifted(ratio.mean)),
        Fact(f"Chance of gaining {exact_percent(s[SMALLEST_LIFT])} or more", chance(worthwhile)),
    ]
    return Scene(answer, facts, charts)


def each_arm(s: Settings) -> Scene:
    result, names, unit = setup.verdict(s), setup.names(s), setup.unit(s)
    control, best = result.posteriors[0], result.comparison.best
    # A mean is already in money.
    stake = s[TRAFFIC] * (1 if setup.metric(s) == "mean" else s[VALUE])
    found = checks.findings(s)
    answer = f"{strong(decision(result, names) + '.')}{checks.caveat(found)} {_reason(result, s)}"
    choices, contrasts = [], []
    for i, (name, belief, loss) in enumerate(
        zip(names, result.posteriors, result.comparison.loss, strict=True)
    ):
        lost = "next to nothing" if loss < 1e-9 * abs(control.mean) else unit.gap(loss)
        money = [number(round(loss * stake, 2), digits=4)] if stake else []
        choices.append([name, unit.span(*plausible(belief, s)), chance(best[i]), lost, *money])
        if i:
            lifted = _described(lift(control, belief), s, _lifted) if has_lift(control) else "none"
            contrasts.append([name, _described(difference(control, belief), s, _gap(unit)), lifted])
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
        chart.bars(name, [i], [best[i]], inks.series(i), 0.5)
        chart.label(chance(best[i]), i, best[i], inks.series(i))
    hint = (
        ""
        if stake
        else (
            "To see the loss in money, give your traffic and the value of a conversion under Exact"
            " values."
        )
    )
    return Scene(
        answer,
        charts=[chart] if len(names) > 2 else [],
        tables=tables,
        notes=[hint],
        alerts=checks.alerts(found),
    )


def steps(s: Settings) -> Scene:
    result, names, model = setup.verdict(s), setup.names(s), setup.model(s)
    rows = [("Prior for every arm", prior_name(model, model.prior(s), s))]
    for name, arm, belief in zip(names, setup.arms(s), result.posteriors, strict=True):
        seen = (
            f"mean {brief(arm.total)} of {brief(arm.size)}"
            if arm.sd
            else f"{brief(arm.total)} in {brief(arm.size)}"
        )
        discount = (
            f", its weight divided by {number(arm.spread)} for the daily swings"
            if arm.spread > 1
            else ""
        )
        rows.append((f"{name}: {seen}{discount}", notation(belief)))
    leader = names[result.leader]
    unit = setup.unit(s)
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
            f"Tolerated loss: {exact_percent(s[TOLERATED_LOSS])} of the mean of {names[0]}",
            unit.gap(result.allowed_loss),
        ),
        (
            "Verdict",
            decision(result, names)
            + (f"; tied with {listed([names[i] for i in result.tied])}" if result.tied else ""),
        ),
    ]
    return working("Each arm is updated alone. The chances are integrals, not simulations.", rows)


def prior_matters(s: Settings) -> Scene:
    model, names = setup.model(s), setup.names(s)
    rival = setup.challenger(setup.verdict(s))
    rows, conclusions = [], {}
    for name, prior in model.alternatives(s).items():
        with suppress(InputError):  # A vague prior gives no result until there are data.
            result = setup.verdict(s, prior)
            conclusions[name] = found = Conclusion(
                decision(result, names), chance(result.comparison.best[rival])
            )
            rows.append([name, prior_name(model, prior, s), found.figure, found.decision])
    table = Table(
        "The same data under each prior",
        ["Prior", "Which is", f"Chance that {names[rival]} is best", "Verdict"],
        rows,
    )
    return Scene(decision_sentence(conclusions), tables=[table], notes=[read_back(model, s)])
