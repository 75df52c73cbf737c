"""A problem on screen: the answer first, then a check, a hint and the solution."""

from dataclasses import dataclass, field

import streamlit as st

from bayeslab.core import markup
from bayeslab.core.settings import Changes
from bayeslab.topics.practice.marking import Part, Pick, marked
from bayeslab.topics.practice.page import KIND, SEED, new_seed, problem
from bayeslab.topics.practice.problem import Problem
from bayeslab.topics.practice.problems import FAMILIES
from bayeslab.ui import shell, widgets
from bayeslab.ui.keys import bound
from bayeslab.ui.my_lesson.adding import add_button
from bayeslab.ui.share import share_menu
from bayeslab.ui.visit import Visit


@dataclass
class Attempt:
    """The work on one problem. Widgets forget their values as soon as they are off the screen."""

    answers: dict[int, str] = field(default_factory=dict)
    pressed: set[str] = field(default_factory=set)


@dataclass
class Workbook:
    """A visitor's attempts, by the problem and its numbers."""

    attempts: dict[str, Attempt] = field(default_factory=dict)
    before_reset: tuple[Changes, dict[str, Attempt]] | None = None

    def reset(self, visit: Visit) -> None:
        tried = {name: each for name, each in self.attempts.items() if each != Attempt()}
        # A second press must not push the answers out of reach.
        if tried or not self.before_reset:
            self.before_reset = visit.settings.only([KIND, SEED]), tried
        self.attempts = {}
        visit.reset()

    def undo(self, visit: Visit) -> None:
        if self.before_reset:
            (chosen, attempts), self.before_reset = self.before_reset, None
            self.attempts |= attempts
            visit.change(chosen)


def _name(visit: Visit) -> str:
    return f"{visit.settings[KIND]}-{visit.settings[SEED]}"


def _box(visit: Visit, attempt: Attempt, i: int, part: Part | Pick) -> None:
    def entered(answer: str | None) -> None:
        attempt.answers[i] = answer or ""

    kept, name = attempt.answers.get(i, ""), f"{_name(visit)}-{i}"
    if isinstance(part, Pick):
        binding = bound(visit, "answer", name, kept or None, entered)
        st.selectbox(part.label, FAMILIES, None, width=280, **binding)
    else:
        binding = bound(visit, "answer", name, kept, entered)
        example = "0.25, 25% or 1/4" if part.share else ""
        st.text_input(part.label, max_chars=40, placeholder=example, width=240, **binding)


def _feedback(task: Problem, attempt: Attempt) -> None:
    """An answer is marked once it is entered. Check also points out those that are missing."""
    results = [
        marked(part, attempt.answers.get(i))
        for i, part in enumerate(task.parts)
        if attempt.answers.get(i) or "Check" in attempt.pressed
    ]
    if results:
        lines = (f"<p>{'✓' if right else '✗'} {markup.words(text)}</p>" for right, text in results)
        st.html(f'<div role="status" class="bl-marks">{"".join(lines)}</div>')
    if "Hint" in attempt.pressed:
        widgets.typeset(f'<div role="status">{markup.alert(f"Hint: {task.hint}")}</div>')
    if "Show the solution" in attempt.pressed:
        steps = "".join(f"<li>{markup.words(step)}</li>" for step in task.solution)
        widgets.typeset(f'<ol class="bl-solution">{steps}</ol>')
    # The page shows the answer, so the way there opens only after a try.
    if results or attempt.pressed:
        label = "Open this problem on its page →"
        st.page_link(shell.page_file(task.address), label=label, query_params=task.query)


def exercise(visit: Visit) -> None:
    task = problem(visit.settings)
    work: Workbook = st.session_state.setdefault("practice", Workbook())
    attempt = work.attempts.setdefault(_name(visit), Attempt())
    left, right = st.columns([2.4, 1], gap="large")
    with right:
        widgets.entry(visit, "main", KIND)
        with st.container(horizontal=True):
            st.button("New numbers", on_click=lambda: visit.change({SEED: new_seed()}))
            share_menu(visit, add_button)
            st.button("Reset", on_click=work.reset, args=(visit,))
            if work.before_reset:
                st.button("Undo reset", on_click=work.undo, args=(visit,))
    with left:
        st.html(f'<p class="bl-answer">{markup.words(task.text)}</p>')
        with st.container(horizontal=True):
            for i, part in enumerate(task.parts):
                _box(visit, attempt, i, part)
        with st.container(horizontal=True):
            st.button("Check", type="primary", on_click=attempt.pressed.add, args=("Check",))
            for label in ("Hint", "Show the solution"):
                st.button(label, on_click=attempt.pressed.add, args=(label,))
        _feedback(task, attempt)
