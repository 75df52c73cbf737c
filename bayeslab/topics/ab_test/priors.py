"""An arm's prior: the page's, unless the arm has one of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from bayeslab.core.controls import Number, Switch
from bayeslab.core.groups import is_, only
from bayeslab.core.prior_form import PriorForm
from bayeslab.core.recipes import Recipe
from bayeslab.core.settings import Changes, Control, Member, Settings
from bayeslab.inference.observations import Belief
from bayeslab.models.events import COUNT_PRIOR
from bayeslab.models.mean import STUDENT_PRIOR
from bayeslab.models.rate import BY_GUESS
from bayeslab.topics.ab_test import setup
from bayeslab.topics.ab_test.setup import ARMS, LETTERS, METRIC

FORMS = {"rate": BY_GUESS.prior_form, "count": COUNT_PRIOR, "mean": STUDENT_PRIOR}


@dataclass(frozen=True)
class _OwnPrior:
    """One arm's copies of the controls of the page's prior, and whether they are in use."""

    form: PriorForm
    switch: Switch
    copies: Mapping[Control[Any], Control[Any]]

    def as_the_pages(self, s: Settings) -> Settings:
        own = {shared: s[copy] for shared, copy in self.copies.items()}
        return s.changed({**own, **self.form.shaped(Recipe())})


def _own_prior(metric: str, arm: int) -> _OwnPrior:
    form, letter = FORMS[metric], LETTERS[arm].lower()

    def copy(box: Number[float], short: str) -> Number[float]:
        placed = box.placed
        return replace(
            box,
            key=f"{letter}_{box.key}",
            label=lambda s: f"{setup.names(s, arm)[arm]}: {short.lower()}",
            short=short,
            placed=(lambda s: placed(own.as_the_pages(s))) if placed else None,
        )

    guess, width = form.statements[0].boxes
    firmness = "Prior doubt (sd)" if metric == "mean" else "Prior worth"
    own = _OwnPrior(
        form,
        Switch(
            f"{letter}_own_{metric}",
            lambda s: f"{setup.names(s, arm)[arm]} has its own prior",
            False,
        ),
        {guess: copy(guess, "Prior guess"), width: copy(width, firmness)},
    )
    return own


_OWN = {metric: [_own_prior(metric, arm) for arm in range(len(LETTERS))] for metric in FORMS}


def _lines(metric: str, arm: int) -> Member:
    own = _OWN[metric][arm]
    boxes = replace(only(is_(own.switch, True), *own.copies.values()), row=True)
    return only(lambda s: s[METRIC] == metric and arm < s[ARMS], own.switch, boxes)


CONTROLS = [_lines(metric, arm) for metric in FORMS for arm in range(len(LETTERS))]


def has_own(s: Settings) -> list[bool]:
    return [s[own.switch] for own in _OWN[s[METRIC]][: s[ARMS]]]


def seen_by(s: Settings, arm: int) -> Settings:
    """The settings with this arm's prior as the page's, for whatever reads a page's prior."""
    own = _OWN[s[METRIC]][arm]
    return own.as_the_pages(s) if s[own.switch] else s


def prior_of(s: Settings, arm: int) -> Belief:
    return FORMS[s[METRIC]].belief(seen_by(s, arm))


def of_each(s: Settings) -> list[Belief]:
    return [prior_of(s, arm) for arm in range(s[ARMS])]


def start_from_the_pages(before: Settings, after: Settings) -> Changes:
    """An arm's own prior begins as the one that it had, unless the user has set it before."""
    stated = before.whose("user")
    return {
        copy: after[shared]
        for own in _OWN[after[METRIC]]
        if after[own.switch] and not before[own.switch] and stated.isdisjoint(own.copies.values())
        for shared, copy in own.copies.items()
    }
