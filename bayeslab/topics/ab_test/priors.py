"""An arm's prior: the page's, unless the arm has one of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from bayeslab.core.controls import Number, Switch, count
from bayeslab.core.groups import Group, Varying, is_, only
from bayeslab.core.prior_form import PriorForm
from bayeslab.core.recipes import Recipe
from bayeslab.core.settings import Changes, Control, Member, Settings
from bayeslab.inference.observations import Belief
from bayeslab.models.events import COUNT_PRIOR
from bayeslab.models.mean import STUDENT_PRIOR
from bayeslab.models.rate import BY_GUESS
from bayeslab.topics.ab_test import setup
from bayeslab.topics.ab_test.setup import ARMS, LETTERS, METRIC

SHARED = {"rate": BY_GUESS.prior_form, "count": COUNT_PRIOR, "mean": STUDENT_PRIOR}
WHOSE = count("prior_for", "The arm that “Your prior” sets, or 0 for all", 0, high=len(LETTERS))


@dataclass(frozen=True, kw_only=True)
class _OwnForm(PriorForm):
    """It reads as the shared prior until `own` is on. To state a prior in it turns that on."""

    shared: PriorForm
    own: Switch
    # Its controls, by those of the shared prior.
    copies: Mapping[Control[Any], Control[Any]]

    def as_shared(self, s: Settings) -> Settings:
        """The settings with this prior in the place of the shared one."""
        return s.changed({c: s[copy] for c, copy in self.copies.items()}) if s[self.own] else s

    def belief(self, settings: Settings) -> Belief:
        return self.shared.belief(self.as_shared(settings))

    def recipe(self, settings: Settings) -> Recipe:
        return super().recipe(settings) if settings[self.own] else self.shared.recipe(settings)

    def is_vague(self, settings: Settings) -> bool:
        return super().is_vague(settings) if settings[self.own] else self.shared.is_vague(settings)

    def shaped(self, recipe: Recipe) -> Changes:
        return {**super().shaped(recipe), self.own: True}


def _own_form(metric: str, arm: int) -> _OwnForm:
    shared, letter = SHARED[metric], LETTERS[arm].lower()
    assert shared.shape

    def copy(control: Any, words: str, **more: Any) -> Any:
        def label(s: Settings) -> str:
            return f"{setup.names(s, arm)[arm]}: {words.lower()}"

        return replace(control, key=f"{letter}_{control.key}", label=label, **more)

    def slider(box: Number[float], words: str) -> Number[float]:
        placed = box.placed
        moved = (lambda s: placed(form.as_shared(s))) if placed else None
        own: Number[float] = copy(box, words, short=words, placed=moved)
        return own

    first, *others = shared.statements
    guess, width = first.boxes
    firmness = "Prior doubt (sd)" if metric == "mean" else "Prior worth"
    boxes = slider(guess, "Prior guess"), slider(width, firmness)
    shape = copy(shared.shape, "the prior's shape")
    vague = shared.vague and copy(shared.vague, "vague prior")
    pairs = zip((guess, width, shared.shape, shared.vague), (*boxes, shape, vague), strict=True)
    differences = {
        "stated": lambda s: shared.stated(form.as_shared(s)),
        "statements": [replace(first, boxes=boxes), *others],
        "shape": shape,
        "vague": vague,
        "terms": None,
        "moved_to": None,
    }
    form: _OwnForm = _OwnForm(
        **{field.name: getattr(shared, field.name) for field in fields(shared)} | differences,
        shared=shared,
        own=Switch(
            f"{letter}_own_{metric}",
            lambda s: f"{setup.names(s, arm)[arm]} has its own prior",
            False,
        ),
        copies={control: own for control, own in pairs if control and own},
    )
    return form


OWN = {metric: [_own_form(metric, arm) for arm in range(len(LETTERS))] for metric in SHARED}


def _in_use(metric: str, arm: int, *members: Member) -> Member:
    return only(lambda s: s[METRIC] == metric and arm < s[ARMS], *members)


def _lines(form: _OwnForm) -> list[Member]:
    assert form.shape
    boxes = Group(form.statements[0].boxes, form.on_the_sliders, row=True)
    vague = only(form.is_vague, *form.switches)
    return [form.own, only(is_(form.own, True), vague, boxes, Varying(form.shape.sliders))]


_EVERY = [(metric, arm, form) for metric in OWN for arm, form in enumerate(OWN[metric])]
CONTROLS = [_in_use(metric, arm, *_lines(form)) for metric, arm, form in _EVERY]
WITHOUT_WIDGET = [
    only(lambda s: s[WHOSE] > 0, WHOSE),
    *(
        _in_use(metric, arm, only(is_(form.own, True), *form.controls))
        for metric, arm, form in _EVERY
    ),
]


def has_own(s: Settings) -> list[bool]:
    return [s[form.own] for form in OWN[s[METRIC]][: s[ARMS]]]


def prior_of(s: Settings, arm: int) -> Belief:
    return OWN[s[METRIC]][arm].belief(s)


def of_each(s: Settings) -> list[Belief]:
    return [prior_of(s, arm) for arm in range(s[ARMS])]


def start_from_the_shared(before: Settings, after: Settings) -> Changes:
    """An arm's own prior begins as the shared one, unless the user has set it before.

    In place of a vague one it takes the guess that waits on the sliders.
    """
    stated = before.whose("user")
    return {
        copy: after[shared]
        for form in OWN[after[METRIC]]
        if after[form.own] and not before[form.own] and stated.isdisjoint(form.controls)
        for shared, copy in form.copies.items()
        if copy is not form.vague
    }
