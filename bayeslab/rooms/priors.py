"""Everyone's prior: the class's beliefs about a rate, and how the teacher's data draw them in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from bayeslab.core import editing, styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.densities import Curve, heights, rate_axis
from bayeslab.core.formats import PERCENT, capital, exact_percent, percent
from bayeslab.core.groups import flatten
from bayeslab.core.model import Model
from bayeslab.core.page import DRAWING, Page
from bayeslab.core.recipes import Recipe
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Control, Settings
from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.observations import Trials
from bayeslab.models.intervals import level, plausible
from bayeslab.rooms.activity import UNREADABLE, Activity, Answers, cell, one_rate
from bayeslab.rooms.beliefs import HEIGHTS, Beliefs
from bayeslab.rooms.outlines import WORTHS, outlines
from bayeslab.rooms.question import Answer, Question

TALLEST = 100
# More would be a blur. Those drawn are spread evenly over the class, and everyone gets a dot.
_MOST_CURVES = 40
_POINTS = 160
_BEFORE = replace(styles.PRIOR, dash="solid", symbol="circle")


def _model(question: Question) -> Model:
    model = question.page.model(question.settings)
    assert model
    return model


@lru_cache(maxsize=256)
def _seen(question: Question) -> Trials:
    seen = _model(question).seen(question.settings)
    assert isinstance(seen, Trials)
    return seen


@lru_cache(maxsize=8)
def _before(answers: Answers) -> tuple[Beliefs, Recipe]:
    priors = Beliefs(answers)
    return priors, priors.averaged()


def _across(axis: Axis) -> Floats:
    return axis.low + (axis.high - axis.low) * (np.arange(_POINTS) + 0.5) / _POINTS


def _top(densities: Floats) -> float:
    """Room for most of the peaks, but not for a curve that runs off to infinity at an end."""
    return float(np.quantile(densities[:, 3:-3].max(axis=1), 0.9, method="higher")) or 1.0


def _overlay(
    title: str, axis: Axis, beliefs: Beliefs, chosen: Sequence[int], style: styles.Style
) -> Chart:
    x = _across(axis)
    curves = replace(beliefs, answers=tuple(beliefs.answers[i] for i in chosen)).densities(x)
    top, count = _top(curves), len(beliefs.answers)
    about = f"{title}. The best guesses are {_spread(beliefs)}."
    chart = Chart(title, about, axis, heights(top, below=0.2), "half")
    for curve in np.minimum(curves, 3 * top):
        chart.line("", x, curve, style, *((2, 0.85) if len(chosen) < 8 else (1.2, 0.45)))
    # The golden ratio scatters neighbours over the strip's height.
    lanes = -top * (0.04 + 0.12 * ((0.5 + 0.618 * np.arange(count)) % 1))
    chart.dots("Best guesses", beliefs.means, lanes, style, 10 if count < 80 else 4, 0.7)
    return chart


def _spread(beliefs: Beliefs) -> str:
    low, high = percent(beliefs.means.min()), percent(beliefs.means.max())
    return f"all {low}" if low == high else f"{low} to {high}"


class Priors(Activity):
    key, title = "priors", "Everyone's prior"
    in_a_link = "has these data, with the class as one for its prior"

    def suits(self, page: Page, settings: Settings) -> bool:
        model = one_rate(page, settings)
        return bool(model and model.prior_form.shape)

    def controls(self, page: Page, settings: Settings) -> Sequence[Control[Any]]:
        model = page.model(settings)
        unused = {page.model_menu, *(model.prior_form.controls if model else ())}
        beside = flatten(page.main.controls, settings)
        return [control for control in beside if control.stored not in unused]

    def prompt(self, question: Question) -> str:
        return f"Before any data, what do you believe about {question.words.subject}?"

    def form(self, question: Question, phone: str) -> dict[str, Any]:
        words = question.words
        about = {"axis": words.axis, "sizes": words.sizes, "outlines": outlines()}
        return about | {"worths": WORTHS, "heights": HEIGHTS, "tallest": TALLEST}

    def checked(self, question: Question, phone: str, numbers: Answer) -> Answer:
        if len(numbers) == 2 and 0.01 <= numbers[0] <= 0.99 and numbers[1] in WORTHS:
            return round(numbers[0], 2), numbers[1]
        if len(numbers) != HEIGHTS or not 0 <= min(numbers) <= max(numbers) <= TALLEST:
            raise InputError(UNREADABLE)
        if not any(drawing := tuple(map(round, numbers))):
            raise InputError("Your drawing rules out every value. Raise some part of it.")
        return drawing

    def result(self, question: Question, answers: Answers) -> Scene:
        words, seen, (priors, recipe) = question.words, _seen(question), _before(answers)
        as_one: Distribution = seen.posterior(recipe.uncut())
        span = plausible(as_one, question.settings)
        ranks = np.linspace(0, len(answers) - 1, min(len(answers), _MOST_CURVES)).round()
        chosen = np.argsort(priors.means)[ranks.astype(int)].tolist()
        facts = [
            Fact("Students, a dot each", f"{len(answers):,}"),
            *([Fact("Curves shown", f"{len(chosen)}")] if len(chosen) < len(answers) else []),
            Fact(f"The class as one: {level(question.settings)} range", span.words(words.unit)),
        ]
        whole = Axis(words.axis, 0, 1, PERCENT)
        before = _overlay("Before (priors)", whole, priors, chosen, _BEFORE)
        answer = f"Before any data, the class's best guesses were {strong(_spread(priors))}."
        if not seen.trials:
            return Scene(f"{answer} Now add some data.", facts, [replace(before, size="full")])
        posteriors = Beliefs(answers, seen)
        axis = rate_axis(words.axis, PERCENT, [Curve("", as_one, styles.POSTERIOR)])
        ends = min(axis.low, posteriors.means.min()), max(axis.high, posteriors.means.max())
        axis = replace(axis, low=ends[0], high=ends[1])
        after = _overlay("Now (posteriors)", axis, posteriors, chosen, styles.POSTERIOR)
        answer += f" After {words.evidence(seen)}, they are {strong(_spread(posteriors))}."
        return Scene(answer, facts, [before, after])

    def own_result(self, question: Question, answers: Answers, own: Answer) -> Scene:
        words, seen = question.words, _seen(question)
        axis = Axis(words.axis, 0, 1, PERCENT)
        prior, posterior, x = Beliefs((own,)), Beliefs((own,), seen), _across(axis)
        answer = f"Your best guess was {strong(percent(prior.means[0]))}."
        curves = [("Your prior", x, prior.densities(x), styles.PRIOR)]
        if seen.trials:
            now = posterior.means[0]
            answer += f" After {words.evidence(seen)}, it is {strong(percent(now))}."
            # A posterior from many trials is narrower than the steps across the whole axis.
            reach = 3 / np.sqrt(seen.trials / seen.variation)
            near = reach * (np.round(4 * now / reach) / 4 + np.linspace(-1, 1, 81))
            x = np.union1d(x, near[(near > 0) & (near < 1)]) if reach < 0.1 else x
            curves.append(("Your posterior", x, posterior.densities(x), styles.POSTERIOR))
        tops = [y[0, (at > 0.005) & (at < 0.995)].max() for _, at, y, _ in curves]
        chart = Chart("", answer, axis, heights(max(tops)))
        for (name, at, (y,), style), top in zip(curves, tops, strict=True):
            chart.line(name, at, np.minimum(y, 3 * max(tops)), style, 3)
            chart.label(name, at[y.argmax()], top, style)
        return Scene(answer, charts=[chart])

    def rows(self, question: Question, answers: Answers) -> list[list[str]]:
        words, seen = question.words, _seen(question)
        places = [f"height at {exact_percent(x, 3)}" for x in np.linspace(0, 1, HEIGHTS)]
        data = [capital(words.events), capital(words.sizes)]
        rows = [["best guess before", "best guess now", *data, "guess", "worth", *places]]
        means = zip(Beliefs(answers).means, Beliefs(answers, seen).means, answers, strict=True)
        for before, now, answer in means:
            said = list(map(cell, answer))
            said = ["", "", *said] if len(said) == HEIGHTS else [*said, *[""] * HEIGHTS]
            rows.append([*map(cell, (before, now, seen.successes, seen.trials)), *said])
        return rows

    def kept(self, question: Question, answers: Answers) -> tuple[Page, Settings]:
        changes = {**_model(question).prior_form.shaped(_before(answers)[1]), DRAWING: False}
        return question.page, editing.edited(question.page, question.settings, changes)
