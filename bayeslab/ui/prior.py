"""The shared control for stating a prior: by name, by a guess, by a range or by its parameters."""

import streamlit as st

from bayeslab.core.model import Model
from bayeslab.core.prior_form import SURE, Statement
from bayeslab.core.settings import Changes
from bayeslab.errors import InputError
from bayeslab.ui import widgets
from bayeslab.ui.visit import Visit

_NAMED = "A named prior"
_REFUSED = "prior"


def prior_menu(visit: Visit) -> None:
    model = visit.page.model(visit.settings)
    if model is None or not model.prior_form.statements:
        return
    with (menu := widgets.menu(visit, "Your prior", "prior")), widgets.drawer("prior"):
        if not menu.open:
            visit.refused.pop(_REFUSED, None)
            return
        statements = {statement.title: statement for statement in model.prior_form.statements}
        chosen = st.radio(
            "State it as", [*sorted(statements), _NAMED], horizontal=True, key="prior-way"
        )
        try:
            if chosen == _NAMED:
                _named(visit, model)
            else:
                _boxes(visit, model, statements[chosen])
            if _REFUSED in visit.refused:
                widgets.message(visit.refused.pop(_REFUSED)[1])
            widgets.remark(model.prior_in_words(visit.settings))
        except InputError as error:
            widgets.message(str(error))


def _named(visit: Visit, model: Model) -> None:
    form = model.prior_form
    options: dict[str, Changes] = {}
    if form.vague:
        options["Vague: let the data decide"] = {form.vague: True}
    options |= {name: form.changes(prior, visit.settings) for name, prior in form.named.items()}
    with st.container(gap=None):
        for name, changes in options.items():
            st.button(name, on_click=visit.change, args=(changes,), type="tertiary")


def _boxes(visit: Visit, model: Model, statement: Statement) -> None:
    settings, form = visit.settings, model.prior_form
    prior = form.stated(settings)
    values = statement.read(prior, settings)
    boxes = [box.spelled(settings) for box in statement.boxes]
    # Five digits, or more where the prior is so narrow that both its ends would look the same.
    low, high = prior.marginal.interval(SURE)
    digits = next((d for d in range(2, 12) if f"{low:.{d}g}" != f"{high:.{d}g}"), 12) + 3
    shown = [box.to_box(float(f"{v:.{digits}g}")) for box, v in zip(boxes, values, strict=True)]
    # The keys hold the prior, so that the boxes refill when it changes and otherwise keep entries.
    keys = [f"prior-{statement.title}-{box.key}-{shown}" for box in statement.boxes]

    def use() -> None:
        try:
            first, second = (
                value if st.session_state[key] == text else box.from_box(st.session_state[key])
                for box, key, text, value in zip(boxes, keys, shown, values, strict=True)
            )
            stated = statement.build(first, second, settings)
            visit.change(form.changes(stated, settings, statement))
        except InputError as error:
            visit.refused[_REFUSED] = "", str(error)

    with st.form("prior-form", border=False):
        for box, key, text in zip(boxes, keys, shown, strict=True):
            st.text_input(box.title(settings), text, key=key)
        st.form_submit_button("Use this prior", on_click=use, type="primary")
