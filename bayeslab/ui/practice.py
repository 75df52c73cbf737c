"""A problem on screen: the answer first, then a check, a hint and the solution."""

import streamlit as st

from bayeslab.core import markup
from bayeslab.topics.practice.marking import Pick, marked
from bayeslab.topics.practice.page import KIND, SEED, new_seed, problem
from bayeslab.topics.practice.problems import FAMILIES
from bayeslab.ui import shell, widgets
from bayeslab.ui.share import share_menu
from bayeslab.ui.visit import Visit


def exercise(visit: Visit) -> None:
    task = problem(visit.settings)
    name = f"{visit.settings[KIND]}-{visit.settings[SEED]}"
    # Kept apart from the widgets, so that answers survive a look at the problem's page.
    work = st.session_state.setdefault("practice", {})
    if work.get("name") != name:
        work.clear()
        work["name"] = name
    left, right = st.columns([2.4, 1], gap="large")
    with right:
        widgets.entry(visit, "main", KIND)
        with st.container(horizontal=True):
            st.button("New numbers", on_click=lambda: visit.change({SEED: new_seed()}))
            share_menu(visit)
            st.button("Reset", on_click=visit.reset)
    with left:
        st.html(f'<p class="bl-answer">{markup.words(task.text)}</p>')
        with st.form(f"answers-{name}", border=False):
            with st.container(horizontal=True):
                answers = [
                    st.selectbox(
                        part.label,
                        FAMILIES,
                        FAMILIES.index(kept) if kept else None,
                        key=f"{name}-{i}",
                        width=280,
                    )
                    if isinstance(part, Pick)
                    else st.text_input(
                        part.label,
                        kept or "",
                        max_chars=40,
                        key=f"{name}-{i}",
                        placeholder="0.25, 25% or 1/4" if part.share else "",
                        width=240,
                    )
                    for i, part in enumerate(task.parts)
                    for kept in [work.get(i)]
                ]
            with st.container(horizontal=True):
                if st.form_submit_button("Check", type="primary"):
                    work.update(enumerate(answers), checked=True)
                if st.form_submit_button("Hint"):
                    work.update(enumerate(answers), hint=True)
                if st.form_submit_button("Show the solution"):
                    work.update(enumerate(answers), solution=True)
        if work.get("checked"):
            results = [
                marked(part, answer) for part, answer in zip(task.parts, answers, strict=True)
            ]
            lines = "".join(
                f"<p>{'✓' if right else '✗'} {markup.words(text)}</p>" for right, text in results
            )
            st.html(f'<div role="status" class="bl-marks">{lines}</div>')
        if work.get("hint"):
            widgets.message(f"Hint: {task.hint}")
        if work.get("solution"):
            st.html(
                f"<ol>{''.join(f'<li>{markup.words(step)}</li>' for step in task.solution)}</ol>"
            )
        # The page shows the answer, so the way there opens only after a try.
        if len(work) > 1:
            label = "Open this problem on its page →"
            st.page_link(shell.page_file(task.address), label=label, query_params=task.query)
