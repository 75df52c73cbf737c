"""The questions that a table can answer, found by reading it as each page would."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from bayeslab.core import editing, intake
from bayeslab.core.display import scene_of
from bayeslab.core.formats import listed
from bayeslab.core.intake import Tables
from bayeslab.core.page import Page
from bayeslab.data.mapping.sense import Standing, sensible, standing
from bayeslab.data.reading.table import MADE_FROM
from bayeslab.data.sample import Purpose
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.kinds import Kind

_QUESTIONS: dict[tuple[Purpose, Kind], str] = {
    ("arms", "rate"): "Does one group have a better rate?",
    ("arms", "measurement"): "Does one group have a better average?",
    ("arms", "count"): "Does it happen more often in one group?",
    ("lots", "rate"): "Is the defect rate over a limit?",
    ("lots", "count"): "Are the defects per unit over a limit?",
    ("lots", "measurement"): "Are the parts within their limits?",
    ("groups", "rate"): "Which group really has the best rate?",
    ("groups", "measurement"): "Which group really has the best average?",
    ("line", "measurement"): "Does one rise or fall with the other?",
    ("estimate", "rate"): "What is the rate?",
    ("estimate", "measurement"): "What is the average?",
    ("estimate", "count"): "How often does it happen?",
    ("estimate", "wait"): "How long is the average wait?",
    ("estimate", "category"): "What is each one's share?",
}
NOTHING = (
    "Nothing here can be counted or measured. A table needs a column of results, such as numbers,"
    " yes and no, pass and fail, or labels that repeat."
)
NOT_ARMS = (
    "Several tables are read as the arms of a test, and these have no result to compare. Give them"
    " the same column of results, or open one at a time."
)


@dataclass(frozen=True)
class Offer:
    question: str
    page: Page
    kind: Kind
    # The columns that would answer it, in words.
    columns: str
    standing: Standing
    # Whether the page must ask something first; or what is wrong with the rows.
    asks: bool = False
    fault: str = ""


def offers(pages: Sequence[Page], tables: Tables) -> list[Offer]:
    """What these pages can answer, best first. Earlier pages win a tie."""
    found = [offer for page in pages for offer in _on_page(page, tables)]
    if not found:
        raise InputError(NOTHING if len(tables) == 1 else NOT_ARMS)
    return sorted(found, key=lambda offer: -offer.standing)


def _on_page(page: Page, tables: Tables) -> Iterator[Offer]:
    purpose = intake.purpose_of(page)
    if len(tables) > 1 and purpose != "arms":
        return
    survey, first = intake.survey(page, tables), next(iter(tables.values()))
    kinds = [kind for kind in intake.KIND_NAMES if kind in intake.kinds_of(page)]
    for rank, (kind, columns) in enumerate(sensible(survey, kinds)):
        words = _in_the_files_words(intake.in_words(columns, kind, purpose), survey.table)
        # Any table can be estimated from, so only its surest reading is plainly about that.
        stands = (
            Standing.ALLOWED if purpose == "estimate" and rank else standing(survey, kind, columns)
        )
        if len(tables) > 1:
            words += ", with a table for each group"
        elif purpose == "estimate" and survey.arms:
            words += ", all groups together"
        # Few tables say what their limit is.
        asks = purpose == "lots"
        offer = Offer(_QUESTIONS[purpose, kind], page, kind, words, stands, asks)
        try:
            _try_out(page, intake.reading(page, page.defaults, tables, survey, {"kind": kind}))
        except Question:
            yield replace(offer, asks=True)
        except InputError as error:
            # A bad cell must not hide the very question that the table is about.
            if stands >= Standing.EVIDENT and rank == 0 and columns.value in first:
                yield replace(offer, fault=str(error))
        else:
            yield offer


def _in_the_files_words(words: str, table: pd.DataFrame) -> str:
    """A reshaped table has columns that the user never saw. One made of the headers has no name."""
    for made, own in table.attrs.get(MADE_FROM, {}).items():
        words = words.replace(quoted(made), listed([*map(quoted, own)], 4) or "column")
    return words


def _try_out(page: Page, reading: intake.Reading) -> None:
    """Raises whatever the page would say in place of an answer."""
    settings = editing.with_rows(page, reading.settings, reading.rows())
    assert page.main.view
    # The totals give the same answer as the rows, and cost nothing.
    scene = scene_of(page.main.view, replace(settings, upload=None))
    if scene.problem:
        raise InputError(scene.answer)
