"""What a file does not settle, asked in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayeslab.data.typed import parse_number
from bayeslab.errors import InputError, Question
from bayeslab.ui import widgets
from bayeslab.ui.upload.store import UploadStore


@contextmanager
def putting_questions(store: UploadStore) -> Iterator[tuple[DeltaGenerator, DeltaGenerator]]:
    """Places for a table's source and for its outcome. What reading it raises is put between."""
    source, asked, outcome = st.container(), st.container(gap="xsmall"), st.container()
    try:
        yield source, outcome
    except Question as question:
        store.questions[question.keyword] = question
    except InputError as error:
        with outcome:
            widgets.message(str(error))
    with asked:
        _show_questions(store)


def _show_questions(store: UploadStore) -> None:
    """Each stays on show once answered, so that the answer can be changed."""
    for keyword, question in list(store.questions.items()):
        (widgets.remark if keyword in store.choices else widgets.message)(str(question))
        (_options if question.options else _count)(
            store, question, f"upload-answer-{keyword}-{store.version}"
        )


def _options(store: UploadStore, question: Question, key: str) -> None:
    # By position, as None is an answer too.
    values, labels = list(question.options), list(question.options.values())
    answer = store.choices.get(question.keyword, question)
    st.session_state[key] = values.index(answer) if answer in values else None
    st.radio(
        "Your answer",
        range(len(values)),
        None,
        format_func=lambda at: widgets.label(labels[at]),
        key=key,
        on_change=lambda: store.choose(question.keyword, values[st.session_state[key]]),
        horizontal=True,
        label_visibility="collapsed",
    )


def _count(store: UploadStore, question: Question, key: str) -> None:
    shown = str(store.choices.get(question.keyword, ""))
    if typed := st.text_input("How many in all", shown, key=key, width=200):
        try:
            answer = int(parse_number(typed, whole=True))
        except InputError as error:
            widgets.message(str(error))
        else:
            if store.choices.get(question.keyword) != answer:
                store.choices[question.keyword] = answer
                st.rerun()
