"""Forms for a prior of any shape: a list, a family, a mixture, and a floor and a ceiling."""

import math
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from bayeslab.core.charts import snapped
from bayeslab.core.controls import Number, amount
from bayeslab.core.families import FAMILIES, Parameter
from bayeslab.core.formats import capital
from bayeslab.core.model import Model
from bayeslab.core.prior_form import SURE
from bayeslab.core.recipes import MOST_PARTS, Part, Recipe
from bayeslab.core.rounding import rounded_pair
from bayeslab.core.settings import Changes, Settings
from bayeslab.core.shape import Shape
from bayeslab.core.value_lists import read_list, written_list
from bayeslab.errors import InputError
from bayeslab.ui.prior.forms import Box, attempt, form, read, refusal
from bayeslab.ui.visit import Visit

_NOTHING = "nothing"
_WEIGHT = amount("weight", "Weight", 1, low=0)


def _shape(model: Model) -> Shape:
    assert model.prior_form.shape
    return model.prior_form.shape


def _box(model: Model, s: Settings, parameter: Parameter) -> Number[float]:
    return _shape(model).box(capital(parameter.label), parameter).spelled(s)


def _with_parts(model: Model, s: Settings, *parts: Part) -> Changes:
    return model.prior_form.shaped(replace(model.prior_form.recipe(s), parts=parts))


def _likely_span(model: Model, s: Settings, family: str) -> tuple[float, float]:
    """Where the sliders' prior lies, from which a new shape takes its first numbers."""
    prior = model.prior_form.stated(s).marginal
    if FAMILIES[family].has_ends:
        return snapped(*prior.interval(0.998))
    return rounded_pair(*prior.interval(SURE))


def _starting(family: str, span: tuple[float, float], shape: Shape) -> Part:
    spanning = FAMILIES[family].spanning
    assert spanning
    numbers = [1.0] * len(FAMILIES[family].parameters)
    with suppress(InputError):  # Too narrow a span to fit.
        numbers = list(spanning(*span))
    step = 10 ** math.floor(math.log10(span[1] - span[0] or 1) - 1.5)
    rounded = (
        min(max(round(x / step) * step, shape.low), shape.high) if each.means == "place" else x
        for each, x in zip(FAMILIES[family].parameters, numbers, strict=True)
    )
    digits = (12 if each.means == "place" else 2 for each in FAMILIES[family].parameters)
    return Part(family, tuple(float(f"{x:.{d}g}") for x, d in zip(rounded, digits, strict=True)))


def _chosen_families(shape: Shape, present: list[str], *, mixed: bool) -> list[str]:
    own = shape.conjugate
    offered = [n for n, f in FAMILIES.items() if f.spanning and n not in {"beta", "gamma"} - {own}]
    if mixed:
        offered = list(dict.fromkeys([*offered, *present]))
        start = present if len(present) > 1 else [*(present or [own]), "spike"]
    else:
        offered.remove("spike")
        start = [name for name in present if name in offered and name != own][:1] or ["uniform"]
    chosen = []
    for i, family in enumerate([*start, _NOTHING][: MOST_PARTS if mixed else 1]):
        options = [*offered, *[_NOTHING] * (i > 1)]
        chosen.append(
            st.selectbox(
                f"Part {i + 1}" if mixed else "Shape",
                options,
                options.index(family),
                lambda name: FAMILIES[name].title if name in FAMILIES else "No third part",
                key=f"prior-family-{shape.key}-{mixed}-{i}",
                filter_mode=None,
            )
        )
    return [family for family in chosen if family != _NOTHING]


def parts(visit: Visit, model: Model, *, mixed: bool) -> None:
    s, shape = visit.settings, _shape(model)
    present = () if model.prior_form.is_vague(s) else model.prior_form.as_recipe(s).parts
    families = _chosen_families(shape, [part.family for part in present], mixed=mixed)
    unused, starts = list(present), []
    for family in families:
        if kept := next((part for part in unused if part.family == family), None):
            unused.remove(kept)
        start = kept or _starting(family, _likely_span(model, s, family), shape)
        starts.append(
            start
            if kept and len(present) > 1
            else start._replace(weight=present[0].weight if present else 1)
        )
    boxes = [[_box(model, s, each) for each in FAMILIES[family].parameters] for family in families]
    lines = [
        [
            *[Box(f"Weight of part {i + 1}", _WEIGHT.in_box(start.weight))] * mixed,
            *(
                Box(box.title(s), box.in_box(x))
                for box, x in zip(line, start.numbers, strict=False)
            ),
        ]
        for i, (line, start) in enumerate(zip(boxes, starts, strict=True))
    ]

    def changes(entered: list[str]) -> Changes:
        texts, made = iter(entered), []
        for line, start in zip(boxes, starts, strict=True):
            weight = read(_WEIGHT, next(texts)) if mixed else 1.0
            numbers = [read(box, next(texts)) for box in line]
            made.append(Part(start.family, (*numbers, *start.numbers[len(line) :]), weight))
        return _with_parts(model, visit.settings, *made)

    form(visit, "parts", lines, changes)


def listed(visit: Visit, model: Model) -> None:
    s, place = visit.settings, _box(model, visit.settings, Parameter("values", "place"))
    present = model.prior_form.recipe(s).parts
    values, weights = written_list(present[0], place) if len(present) == 1 else ("", "")
    example = "20%, 50%, 80%\nor 0% to 100% by 10%" if place.percent else "4, 6, 8\nor 1 to 100"
    lines = [
        [Box("Values", values, example, tall=True)],
        [Box("Their weights", weights, "All alike, if left empty", tall=True)],
    ]
    form(
        visit,
        "list",
        lines,
        lambda texts: _with_parts(model, visit.settings, read_list(texts[0], texts[1], place)),
    )


def cuts(visit: Visit, model: Model) -> None:
    """Each box counts as soon as it is left, so that no button can pass it over."""
    s, prior_form = visit.settings, model.prior_form
    ends = {"floor": prior_form.recipe(s).floor, "ceiling": prior_form.recipe(s).ceiling}
    is_cut = any(map(math.isfinite, ends.values()))
    if not (is_cut or st.toggle("Add a floor or a ceiling", key="prior-cut")):
        return

    def entered(end: str, box: Number[float], key: str) -> None:
        def changes() -> Changes:
            text, recipe = st.session_state[key], prior_form.recipe(visit.settings)
            at = read(box, text) if text.strip() else getattr(Recipe(), end)
            return prior_form.shaped(recipe.with_end(end, at))

        attempt(visit, changes, "cuts")

    with st.container(horizontal=True, wrap=False, gap="xsmall", key="prior-cuts"):
        for end, at in ends.items():
            box = _box(model, s, Parameter(end, "place"))
            text, key = box.in_box(at) if math.isfinite(at) else "", f"{box.key}{end}-{at}"
            arguments = end, box, key
            st.text_input(
                box.title(s), text, key=key, placeholder="None", on_change=entered, args=arguments
            )
    refusal(visit, "cuts")
