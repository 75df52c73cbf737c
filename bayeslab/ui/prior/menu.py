"""The menu of ways to state a prior. The three that most people want come first."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from bayeslab.core.model import Model
from bayeslab.core.page import DRAWING
from bayeslab.core.prior_form import SURE, Statement
from bayeslab.core.recipes import Recipe
from bayeslab.core.settings import Changes
from bayeslab.core.sketches import heights_of, with_heights
from bayeslab.errors import InputError
from bayeslab.models.drawing import start_drawing
from bayeslab.ui import widgets
from bayeslab.ui.keys import bound
from bayeslab.ui.prior import shapes
from bayeslab.ui.prior.forms import Box, attempt, form, read, refusal
from bayeslab.ui.visit import Visit

_FIRST = ("A guess", "A range", "Draw it")
_MORE = "More"
_LISTED, _SHAPED, _MIXED = "A list of values", "Another shape", "A mixture"


def prior_menu(visit: Visit) -> None:
    model = visit.page.prior_model(visit.settings)
    if model is None or not model.prior_form.shape:
        return
    with (menu := widgets.menu(visit, "Your prior", "prior")), widgets.drawer("prior"):
        if not menu.open:
            return
        _whose(visit)
        try:
            _chosen_way(visit, model)()
            if model.prior_form.statements and not model.prior_form.is_vague(visit.settings):
                shapes.cuts(visit, model)
            widgets.remark(model.prior_in_words(visit.settings))
        except InputError as error:
            widgets.message(str(error))


def _whose(visit: Visit) -> None:
    if choice := visit.page.prior_choice:
        names, at = list(choice.options(visit.settings)), choice.at(visit.settings)
        binding = bound(
            visit,
            "prior",
            f"whose-{len(names)}",
            at,
            lambda now: visit.change({choice.position: now}),
        )
        labels = list(map(widgets.label, names))
        st.radio(
            "A prior for", range(len(names)), at, labels.__getitem__, horizontal=True, **binding
        )


def _chosen_way(visit: Visit, model: Model) -> Callable[[], None]:
    prior_form = model.prior_form
    listed = partial(shapes.listed, visit, model)
    if not prior_form.statements:  # An unknown that is a whole number.
        return listed
    ways: dict[str, Callable[[], None]] = {
        "A named prior": partial(_named, visit, model),
        "Draw it": partial(_by_hand, visit, model),
        _LISTED: listed,
        _SHAPED: partial(shapes.parts, visit, model, mixed=False),
        _MIXED: partial(shapes.parts, visit, model, mixed=True),
        **{each.title: partial(_stated, visit, model, each) for each in prior_form.statements},
    }
    further = [way for way in ways if way not in _FIRST]
    present = _way_of(prior_form.recipe(visit.settings))
    first = [*_FIRST, _MORE]
    at = first.index(present if present in first else _MORE)
    chosen = st.radio("State it as", first, at, horizontal=True, key="prior-way")
    if chosen == _MORE:
        at = further.index(present) if present in further else 0
        chosen = st.selectbox("How", further, at, key="prior-further", filter_mode=None)
    return ways[chosen]


def _way_of(recipe: Recipe) -> str:
    """The menu opens on the way in which the present prior was stated."""
    if not recipe.parts:
        return _FIRST[0]
    if len(recipe.parts) > 1:
        return _MIXED
    if recipe.by_hand:
        return "Draw it"
    return _LISTED if recipe.parts[0].family in ("list", "steps") else _SHAPED


def _begin_sketch(visit: Visit, model: Model, family: str) -> None:
    def changes() -> Changes:
        return {**start_drawing(model, visit.settings, family), visit.page.tab: "main"}

    if attempt(visit, changes):
        widgets.closing(visit, "prior")()
        visit.scrolls += 1


def _by_hand(visit: Visit, model: Model) -> None:
    widgets.remark("Higher means more plausible. The result follows your hand.")
    with st.container(horizontal=True):
        for label, family in (("Draw a curve", "drawn"), ("Stack chips", "chips")):
            st.button(label, on_click=_begin_sketch, args=(visit, model, family), type="primary")
    refusal(visit)


def sketch_buttons(visit: Visit) -> None:
    """For a prior that was made by hand, beside the chart."""
    settings, model = visit.settings, visit.page.prior_model(visit.settings)
    if not (model and (sketch := (recipe := model.prior_form.recipe(settings)).by_hand)):
        return
    if not settings[DRAWING] or visit.page.open_tab(settings) is not visit.page.main:
        st.button("Redraw the prior", on_click=_begin_sketch, args=(visit, model, sketch.family))
        return
    empty = recipe.with_part(0, with_heights(sketch, 0 * heights_of(sketch)))
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Done drawing", on_click=visit.change, args=({DRAWING: False},), type="primary")
        st.button("Clear", on_click=visit.change, args=(model.prior_form.shaped(empty),))


def _named(visit: Visit, model: Model) -> None:
    prior_form, settings = model.prior_form, visit.settings
    options: dict[str, Changes] = {}
    if prior_form.vague:
        options["Vague: let the data decide"] = prior_form.made_vague()
    options |= {name: prior_form.changes(each, settings) for name, each in prior_form.named.items()}
    with st.container(gap=None):
        for name, changes in options.items():
            st.button(name, on_click=visit.change, args=(changes,), type="tertiary")


def _stated(visit: Visit, model: Model, statement: Statement) -> None:
    settings, prior_form = visit.settings, model.prior_form
    prior = prior_form.stated(settings)
    values = statement.read(prior, settings)
    boxes = [box.spelled(settings) for box in statement.boxes]
    # Five digits, or more where the prior is so narrow that both its ends would look the same.
    low, high = prior.marginal.interval(SURE)
    digits = next((d for d in range(2, 12) if f"{low:.{d}g}" != f"{high:.{d}g}"), 12) + 3
    shown = [box.to_box(float(f"{v:.{digits}g}")) for box, v in zip(boxes, values, strict=True)]

    def changes(texts: list[str]) -> Changes:
        numbers = (
            value if text == before else read(box, text)
            for box, text, before, value in zip(boxes, texts, shown, values, strict=True)
        )
        return prior_form.changes(statement.build(*numbers, settings), visit.settings, statement)

    each = [Box(box.title(settings), text) for box, text in zip(boxes, shown, strict=True)]
    lines = [each[:2], each[2:]] if len(each) > 2 else [[box] for box in each]
    form(visit, statement.title, lines, changes)
