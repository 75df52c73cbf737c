"""A belief, step by step."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.controls import count
from bayeslab.core.densities import ROOM_TO_GROW, Curve, density_chart, rate_axis
from bayeslab.core.formats import PERCENT, capital, counted, exact_percent, percent
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Settings
from bayeslab.core.textbook import term
from bayeslab.core.wording import notation
from bayeslab.inference import sequences
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.models.handles import on_the_range
from bayeslab.models.intervals import LEVEL, level, plausible
from bayeslab.models.rate import SHAPE
from bayeslab.models.rivals import rivals
from bayeslab.models.updating import alerts, estimate_to_guess, notes, range_sentence, working_scene
from bayeslab.topics.sequential_updates.flips import (
    MODEL,
    SHUFFLE,
    history,
    known_rate,
    seen_by,
    step,
)

CELLS = count("cells", "Cells in the grid", 50, spacing.ratios(5, 1000), low=2, high=2000)
_FADES = (0.45, 0.3, 0.2, 0.12)
_RECENT = 12
_TABLE_ROWS = 40
_PATH_POINTS = 200


def _belief(s: Settings, at: int) -> Distribution:
    return seen_by(s, at).posterior(MODEL.prior(s))


def _evenly_spaced(last: int, most: int) -> list[int]:
    return sorted({round(x) for x in np.linspace(0, last, min(last, most) + 1)})


def _outcomes(s: Settings, steps: Iterable[int]) -> list[str]:
    past, words = history(s), []
    faces = "TH" if MODEL.words(s).events == "heads" else "01"
    for i in steps:
        successes, trials = np.subtract(past.at(i), past.at(i - 1))
        words.append(faces[successes] if trials == 1 else f"{successes:,}/{trials:,}")
    return words


def scrub(s: Settings) -> Scene:
    now, past = step(s), history(s)
    posterior = _belief(s, now)
    span = plausible(posterior, s)
    stride = max(1, past.last // 20)
    earlier = [
        Curve("", _belief(s, max(0, now - stride * (i + 1))), styles.Style(styles.BLUE), fade=fade)
        for i, fade in enumerate(_FADES)
    ]
    main = [
        Curve("Now", posterior, styles.POSTERIOR, span, True, label=None if now else ""),
        Curve("Prior", MODEL.prior(s), styles.PRIOR),
    ]
    answer = range_sentence(MODEL, s, span)
    axis = rate_axis(MODEL.words(s).axis, PERCENT, main)
    if past.trials[-1] <= 20_000:
        axis = (
            Axis(axis.title, 0, 1, PERCENT)
            if past.successes[-1] >= 0.02 * past.trials[-1]
            else axis
        )
    chart = density_chart("", answer, axis, [*main, *earlier], at_least=ROOM_TO_GROW)
    if (truth := known_rate(s)) is not None:
        chart.upright(f"True rate {exact_percent(truth)}", truth, styles.GUIDE)
    on_the_range(chart, posterior, s)
    facts = [
        Fact(
            term(s, "Best guess now", "Posterior mean"),
            percent(posterior.mean, span[1] - span[0]),
            styles.POSTERIOR,
        ),
        *(rivals(MODEL, s, said=True) if s[SHAPE] else [Fact("Belief now", notation(posterior))]),
    ]
    if now and not (past.single and MODEL.words(s).events == "heads"):  # Coins show those.
        shown = _RECENT if past.single else 3
        latest = " ".join(_outcomes(s, range(max(1, now - shown + 1), now + 1)))
        facts.append(Fact("Latest", ("… " if now > shown else "") + latest, styles.DATA))
    shuffled = "The order is shuffled: the path differs, the end does not." if s[SHUFFLE] else ""
    return Scene(
        answer,
        facts,
        [chart],
        notes=[
            shuffled,
            *notes(MODEL, s),
        ],
        alerts=alerts(MODEL, s),
        guessable=estimate_to_guess(MODEL, s),
    )


def snapshots(s: Settings) -> Scene:
    past, words = history(s), MODEL.words(s)
    steps = sorted({min(1, past.last), *_evenly_spaced(past.last, 4)})
    curves = [
        Curve(
            "",
            _belief(s, at),
            styles.POSTERIOR if at else styles.PRIOR,
            plausible(_belief(s, at), s),
            True,
        )
        for at in steps
    ]
    charts = []
    for at, curve in zip(steps, curves, strict=True):
        successes, trials = past.at(at)
        seen = f"{counted(successes, words.events)} in {counted(trials, words.sizes)}"
        title = (
            f"{seen if at else 'Before any data'}\n{level(s)} range:"
            f" {plausible(curve.belief, s).words(PERCENT)}"
        )
        chart = density_chart(title, title, Axis("", 0, 1, PERCENT), [curve], "card")
        chart.y = Axis("", 0, chart.y.high, kind="bare")
        if (truth := known_rate(s)) is not None:
            chart.upright("", truth, styles.GUIDE)
        charts.append(chart)
    return Scene(
        "As the data come in, the belief narrows. Each curve is the prior for the next step.",
        charts=charts,
    )


def over_time(s: Settings) -> Scene:
    past = history(s)
    steps = np.array(_evenly_spaced(past.last, _PATH_POINTS))
    weight = 1 / MODEL.seen(s).variation
    means, lows, highs = sequences.belief_path(
        MODEL.prior(s),
        successes=weight * past.successes[steps],
        trials=weight * past.trials[steps],
        level=s[LEVEL],
    )
    answer = (
        f"The {level(s)} range (equal tails) began as {PERCENT.span(lows[0], highs[0])} and ends as"
        f" {strong(PERCENT.span(lows[-1], highs[-1]))}."
    )
    y = Axis(
        MODEL.words(s).axis,
        0,
        min(1, snapped(0, highs[len(highs) // 10 :].max() * 1.2)[1]),
        PERCENT,
    )
    chart = Chart("", answer, Axis("Step", 0, max(past.last, 1), kind="whole"), y)
    chart.band(steps, lows, highs, styles.POSTERIOR)
    chart.line("Posterior mean", steps, means, styles.POSTERIOR)
    chart.label("Posterior mean", steps[len(steps) // 3], means[len(steps) // 3], styles.POSTERIOR)
    chart.dots("Now", [step(s)], [_belief(s, step(s)).mean], styles.POSTERIOR, 11)
    if (truth := known_rate(s)) is not None:
        chart.level("True rate", truth, styles.GUIDE)
    return Scene(answer, charts=[chart])


def on_a_grid(s: Settings) -> Scene:
    seen = MODEL.seen(s)
    successes, trials = seen.outcome / seen.variation, seen.size / seen.variation
    middles, chances = sequences.grid_posterior(
        MODEL.prior(s), successes=successes, trials=trials, cells=s[CELLS]
    )
    exact, mean = MODEL.posterior(s), float(middles @ chances)
    answer = (
        f"A grid of {s[CELLS]:,} cells gives a mean of {strong(percent(mean, exact.sd / 30))}; "
        f"the exact one is {percent(exact.mean, exact.sd / 30)}."
    )
    drawn = [Curve("Exact", exact, styles.POSTERIOR, lead=True)]
    axis = rate_axis(MODEL.words(s).axis, PERCENT, drawn)
    reach = 0.5 / s[CELLS]
    peak = middles[chances.argmax()]
    axis = Axis(axis.title, min(axis.low, peak - reach), max(axis.high, peak + reach), PERCENT)
    chart = density_chart("", answer, axis, drawn)
    # Beside a list of values a cell is as tall as a value with the same chance.
    per_chance = s[CELLS] if exact.smooth_parts else drawn[0].peak / exact.atoms[1].max()
    heights = chances * per_chance
    chart.y = replace(chart.y, high=max(chart.y.high, 1.1 * heights.max()))
    edges = np.repeat(np.arange(s[CELLS] + 1) / s[CELLS], 2)[1:-1]
    chart.band(edges, 0, np.repeat(heights, 2), styles.DERIVED, 0.3)
    chart.line("Grid", edges, np.repeat(heights, 2), styles.DERIVED, 1)
    chart.label("Grid", peak + 0.1 * (axis.high - axis.low), 0.6 * heights.max(), styles.DERIVED)
    note = "A grid works for any prior: multiply each cell's chance by the likelihood, and rescale."
    return Scene(answer, charts=[chart], notes=[note])


def table_of_steps(s: Settings) -> Scene:
    past, words, now = history(s), MODEL.words(s), step(s)
    steps = _evenly_spaced(now, _TABLE_ROWS)
    rows = []
    for at in steps:
        belief, (successes, trials) = _belief(s, at), past.at(at)
        seen = _outcomes(s, [at])[0] if at else "nothing"
        span = plausible(belief, s)
        mean = percent(belief.mean, span[1] - span[0])
        rows.append(
            [
                f"{at:,}",
                seen,
                f"{successes:,} of {trials:,}",
                notation(belief),
                mean,
                span.words(PERCENT),
            ]
        )
    header = [
        "Step",
        "Seen",
        f"{capital(words.events)} so far",
        "Belief",
        "Mean",
        f"{level(s)} range",
    ]
    title = "Every step" if len(steps) > now else f"{len(steps)} of the steps, evenly spaced"
    scene = working_scene(MODEL, s)
    return Scene(
        "One step at a time or all at once, the totals are the same, and so is the posterior.",
        tables=[scene.tables[0], Table(title, header, rows)],
    )
