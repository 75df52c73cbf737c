"""The gallery: priors to pick, each with what it believes and when to use it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.densities import Curve, crest_of
from bayeslab.core.display import scene_of
from bayeslab.core.gestures import Pick
from bayeslab.core.recipes import Recipe, parse
from bayeslab.core.scene import Scene, strong
from bayeslab.core.settings import Changes, Settings
from bayeslab.errors import InputError
from bayeslab.inference.observations import VAGUE
from bayeslab.models.events import RATE_GUESS, RATE_WORTH
from bayeslab.models.intervals import plausible
from bayeslab.models.mean import NOISE, PRIOR_MEAN, PRIOR_SD, TERMS
from bayeslab.models.rate import ALPHA, BETA
from bayeslab.models.updating import range_sentence
from bayeslab.topics.prior_gallery.choice import KIND, model

_HUMP_WORTH = 300


class Card(NamedTuple):
    title: str
    about: str
    # A recipe, or values for the sliders, or nothing for the vague prior.
    prior: str | Changes | None


def two_humps(fair: float = 0.5, trick: float = 0.7) -> str:
    """About fair with that chance, or else about the trick coin's rate."""
    humps = [(fair, 0.5), (1 - fair, trick)]
    return ";".join(
        f"{weight:.12g}*beta({_HUMP_WORTH * rate:.12g},{_HUMP_WORTH * (1 - rate):.12g})"
        for weight, rate in humps
    )


def closed_mind(ceiling: float = 0.5) -> str:
    return f"uniform(0,{ceiling:.12g})"


def _for_a_rate(_: Settings) -> list[Card]:
    def beta(title: str, about: str, alpha: float, beta: float) -> Card:
        return Card(title, about, {ALPHA: alpha, BETA: beta})

    return [
        beta("Flat", "Every rate is alike. Use it when you know nothing.", 1, 1),
        beta("Jeffreys", "Favours the extremes a little. Use it for rare events.", 0.5, 0.5),
        beta("Low", "About 30%, loosely. Use it when success is the exception.", 3, 7),
        beta("High", "About 70%, loosely. Use it when success is the rule.", 7, 3),
        beta("Firm", "Close to 50%. Use it for a coin that looks ordinary.", 30, 30),
        Card(
            "Fair, or anything",
            "Exactly 50%, or else any rate. Use it to test a claim.",
            "0.5*spike(0.5);0.5*beta(1,1)",
        ),
        Card("Two humps", "Fair, or a 70% trick coin. Use it for rival stories.", two_humps()),
        Card("A closed mind", "Never over 50%. Use it only if more is impossible.", closed_mind()),
    ]


def _for_a_count(s: Settings) -> list[Card]:
    guess = s[RATE_GUESS]

    def worth(events: float) -> Changes:
        return {
            RATE_WORTH: min(max(float(f"{events / guess:.3g}"), RATE_WORTH.low), RATE_WORTH.high)
        }

    def times(factor: float) -> str:
        return f"{min(factor * guess, RATE_GUESS.high):.3g}"

    return [
        Card("Vague", "No size is special. Use it when you know nothing.", None),
        Card("A loose guess", "Worth 4 events. Use it to steady a small count.", worth(4)),
        Card("A firm guess", "Worth 50 events. Use it when you have a long record.", worth(50)),
        Card(
            "The right size",
            "Within about five times the guess. Use it for rare failures.",
            f"lognormal({times(1)},1)",
        ),
        Card(
            "Probably small",
            "Low, but open to a huge value. Use it to be hard to fool.",
            f"cauchy(0,{times(1)})",
        ),
        Card(
            "Up to a limit",
            "Anything to twice the guess. Use it when there is a cap.",
            f"uniform(0,{times(2)})",
        ),
        Card(
            "Two humps",
            "As guessed, or double. Use it when a fault may have set in.",
            f"0.5*lognormal({times(1)},0.1);0.5*lognormal({times(2)},0.1)",
        ),
        Card(
            "Known, or not",
            "Exactly the guess, or only near it. Use it to test a claim.",
            f"0.5*spike({times(1)});0.5*lognormal({times(1)},0.6)",
        ),
    ]


def _for_a_mean(s: Settings) -> list[Card]:
    def at(noises: float) -> str:
        return f"{np.clip(s[PRIOR_MEAN] + noises * s[NOISE], PRIOR_MEAN.low, PRIOR_MEAN.high):.12g}"

    def sd(noises: float) -> float:
        return min(max(float(f"{noises * s[NOISE]:.3g}"), PRIOR_SD.low), PRIOR_SD.high)

    def normal(noises: float) -> Changes:
        return {PRIOR_SD: sd(noises), TERMS: "sd"}

    return [
        Card("Vague", "Every value is alike. Use it when you know nothing.", None),
        Card(
            "A loose guess", "Somewhere near the guess. Use it to rule out the absurd.", normal(2.5)
        ),
        Card("A firm guess", "Worth four readings. Use it when you have a record.", normal(0.5)),
        Card(
            "Heavy tails",
            "Near the guess, but it yields. Use it if the guess may be far out.",
            f"cauchy({at(0)},{sd(0.5)})",
        ),
        Card(
            "A sharp peak",
            "Small changes are likeliest. Use it to shrink, as the lasso does.",
            f"laplace({at(0)},{sd(1)})",
        ),
        Card(
            "Between limits",
            "Anything inside, nothing outside. Use it for hard bounds.",
            f"uniform({at(-4)},{at(4)})",
        ),
        Card(
            "Two humps",
            "As guessed, or shifted up. Use it for rival stories.",
            f"0.5*normal({at(0)},{sd(0.5)});0.5*normal({at(3)},{sd(0.5)})",
        ),
        Card(
            "No change, or any",
            "Exactly the guess, or anywhere near. Use it to test a claim.",
            f"0.5*spike({at(0)});0.5*normal({at(0)},{sd(2.5)})",
        ),
    ]


def _stretch(s: Settings) -> tuple[float, float]:
    if s[KIND] == "mean":
        reach = max(6 * s[NOISE], abs(s[PRIOR_MEAN]) * 1e-9)
        return snapped(s[PRIOR_MEAN] - reach, s[PRIOR_MEAN] + reach)
    return (0, 1) if s[KIND] == "rate" else snapped(0, 3 * s[RATE_GUESS])


_CARDS: dict[str, Callable[[Settings], Sequence[Card]]] = {
    "rate": _for_a_rate,
    "count": _for_a_count,
    "mean": _for_a_mean,
}


def _pick(card: Card, s: Settings) -> Pick:
    form = model(s).prior_form
    if card.prior is None:
        changes = form.made_vague()
    elif isinstance(card.prior, str):
        changes = form.shaped(parse(card.prior))
    else:
        changes = {**form.shaped(Recipe()), **card.prior}
    return Pick(changes, all(s[control] == value for control, value in changes.items()))


def present_title(s: Settings) -> str:
    """Of the card that the page's prior is, if it is one."""
    return next((card.title for card in _CARDS[s[KIND]](s) if _pick(card, s).chosen), "")


def _picture(card: Card, s: Settings) -> Chart:
    pick, title = _pick(card, s), f"{card.title}\n{card.about}"
    axis = Axis("", *_stretch(s), model(s).unit(s))
    chart = Chart(title, title, axis, Axis("", 0, 1.1, kind="bare"), "card", pick=pick)
    with suppress(InputError):  # A card can be picked even while its picture cannot be drawn.
        prior = model(s).prior(s.changed(pick.changes))
        if pick.chosen:
            after = Curve("Posterior", model(s).posterior(s), styles.POSTERIOR)
            low, high = snapped(min(axis.low, after.bulk[0]), max(axis.high, after.bulk[1]))
            chart.x = axis if s[KIND] == "rate" else replace(axis, low=low, high=high)
        if prior is VAGUE:
            chart.level("", 0.2, styles.PRIOR)
        else:
            _draw(chart, Curve("", prior.marginal, styles.PRIOR))
        if pick.chosen:
            _draw(chart, after)
    return chart


def _draw(chart: Chart, curve: Curve) -> None:
    """As tall as the card, but a flat belief stays low."""
    top = max(crest_of(curve, chart.x)[1], 3 / (chart.x.high - chart.x.low))
    replace(curve, shaded=(chart.x.low, chart.x.high)).draw(
        chart, np.minimum(curve.points[1] / top, 1.1)
    )


def gallery(s: Settings) -> Scene:
    def result(s: Settings) -> Scene:
        return Scene(range_sentence(model(s), s, plausible(model(s).posterior(s), s)))

    model(s).seen(s)  # Bad data are refused, whereas a prior that fails leaves the others to pick.
    whose = f"“{title}”" if (title := present_title(s)) else "your own"
    outcome = scene_of(result, s)
    said = outcome.answer[0].lower() + outcome.answer[1:]
    return Scene(
        f"{strong('Pick one of eight priors.')}" + f" With {whose}, {said}" * (not outcome.problem),
        charts=[_picture(card, s) for card in _CARDS[s[KIND]](s)],
        notes=["Orange is the prior. Blue is what the data make of the one that you pick."],
        alerts=[outcome.answer] * outcome.problem,
    )
