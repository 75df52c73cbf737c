"""From tables to a page's settings. The dialog and `bayeslab.ask` both go this way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import PurePath
from typing import Any, get_args

import pandas as pd

from bayeslab.core.formats import listed
from bayeslab.core.model import Model
from bayeslab.core.page import Page
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Settings
from bayeslab.data.mapping.columns import PARTICULAR, Columns
from bayeslab.data.mapping.extract import extract
from bayeslab.data.mapping.proposal import Survey
from bayeslab.data.mapping.purposes import roles_of, survey_for
from bayeslab.data.mapping.roles import Sign
from bayeslab.data.nouns import Proposed, counted_by, measured_by, outcome_of
from bayeslab.data.reading.files import read_table
from bayeslab.data.reading.frames import from_frame
from bayeslab.data.reading.limits import check_shape
from bayeslab.data.sample import Purpose, Sample
from bayeslab.data.vocabulary import EXPOSURES, fit, unit_of_time
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.arms.comparison import MOST_ARMS
from bayeslab.inference.kinds import Kind

Tables = Mapping[str, pd.DataFrame]
File = str | PathLike[str] | bytes | pd.DataFrame
READING_KEYWORDS = ("decimal", "separator", "header")
"""What a user can choose about how a file becomes a table."""
KEYWORDS = ("kind", *(field.name for field in fields(Columns)))
"""What a user can choose about a table, once it has been read."""

KIND_NAMES: Mapping[Kind, str] = {
    "rate": "a rate",
    "measurement": "measurements",
    "count": "counts of events",
    "category": "categories",
    "wait": "waiting times",
}
"""Of two kinds that suit a table equally well, the earlier is proposed."""


@dataclass(frozen=True)
class Reading:
    """How some tables will be read for a page."""

    tables: Tables
    model: Model
    columns: Columns
    # The page's settings, with the model's menu turned to this kind of data.
    settings: Settings
    # Why the tables should not be read so, until the user says otherwise.
    doubt: InputError | None
    # A word on groups of rows that the answer does not tell apart.
    pooled: str

    def rows(self) -> Rows:
        if self.doubt:
            raise self.doubt
        # A file's name serves as its arm's name, without its ending.
        stems = [PurePath(k).stem if PurePath(k).suffix[1:].isalpha() else k for k in self.tables]
        tables = self.tables
        if 1 < len(set(stems)) == len(tables):
            tables = dict(zip(stems, tables.values(), strict=True))
        data = self.model.data
        sample = extract(tables, data.kind, self.columns, data.purpose)
        sample = replace(sample, account=f"{sample.account} {self.pooled}".rstrip())
        how = self.columns, data.kind, data.purpose
        words = _words_offered(sample, self.columns, data.purpose)
        return Rows(sample, listed(list(self.tables)), in_words(*how), words)


def read_files(
    files: Mapping[str, File], sheets: Mapping[str, Sequence[str]], **options: Any
) -> dict[str, pd.DataFrame]:
    """A table for each file, or for each of its chosen `sheets`, by the name to show for it."""
    parts = [(name, sheet) for name in files for sheet in sheets.get(name) or [""]]
    if len(parts) > MOST_ARMS:
        raise InputError(f"That is {len(parts)} tables, and the limit is {MOST_ARMS}. Remove some.")
    tables = {}
    for name, sheet in parts:
        title = f"{name}, {sheet}" if sheet else name
        title = sheet if sheet and len(files) == 1 < len(parts) else title
        if isinstance(file := files[name], pd.DataFrame):
            tables[title] = from_frame(file)
        else:
            tables[title] = read_table(file, name, sheet=sheet or None, **options)
        check_shape(sum(map(len, tables.values())), tables[title].shape[1])
    return tables


def kinds_of(page: Page) -> list[Kind]:
    return list(dict.fromkeys(model.data.kind for model in page.models.values()))


def purpose_of(page: Page) -> Purpose:
    return next(iter(page.models.values())).data.purpose


def survey(page: Page, tables: Tables) -> Survey:
    if not (page.models and page.takes_rows):
        raise InputError("This page takes no data. Use one such as conjugate_models or ab_test.")
    purpose = purpose_of(page)
    if len(tables) > 1 and purpose != "arms":
        raise InputError("This page takes one table. To compare several, use the A/B test page.")
    return survey_for(next(iter(tables.values())), purpose, one_arm=len(tables) > 1)


def reading(
    page: Page,
    settings: Settings,
    tables: Tables,
    looked_over: Survey,
    choices: Mapping[str, Any],
) -> Reading:
    """The proposed reading, with the user's `choices` of `KEYWORDS` put right."""
    looked_over, choices = looked_over.as_chosen(choices)
    tables = {**tables, next(iter(tables)): looked_over.table}
    chosen = {key: value for key, value in choices.items() if key != "kind"}
    model = page.model(settings)
    assert model
    kind, doubt = choices.get("kind"), None
    if kind is None:
        signs = {each: looked_over.sign(each, chosen.get("value")) for each in get_args(Kind)}
        if chosen.get("size") and signs["rate"] and not fit(chosen["size"], EXPOSURES):
            signs["rate"] = Sign.UNMISTAKABLE
        elif chosen.get("size", "") is None:
            signs["rate"] = min(signs["rate"], Sign.FAR_FETCHED)
        menu = page.model_menu
        set_to = menu.show(settings[menu]) if menu and menu in settings.whose("user") else ""
        kind, doubt = _kind(signs, kinds_of(page), model.data.kind, set_to)
    elif kind not in kinds_of(page):
        raise InputError(
            f"{quoted(kind)} is no kind for this page: give {', '.join(kinds_of(page))}."
        )
    if page.model_menu and kind != model.data.kind:
        option, model = next(pair for pair in page.models.items() if pair[1].data.kind == kind)
        settings = settings.set_by("example", {page.model_menu: option})
    columns = looked_over.columns(kind, chosen)
    for role in PARTICULAR:
        if getattr(columns, role) and role not in roles_of(looked_over.purpose, kind):
            raise InputError(
                f"This page has no use for {role} with {KIND_NAMES[kind]}. Leave that keyword out."
            )
    # Columns that the user picked are not second-guessed.
    doubt = looked_over.doubt(columns, kind, choices) or (None if "value" in chosen else doubt)
    return Reading(tables, model, columns, settings, doubt, looked_over.pooled(columns))


def _kind(
    signs: Mapping[Kind, Sign], offered: list[Kind], present: Kind, set_to: str
) -> tuple[Kind, InputError | None]:
    """The kind that the table suggests, or the one that is set. Columns are never bent to fit."""

    def merit(kind: Kind) -> tuple[Sign, bool, int]:
        return signs[kind], kind == present, -list(KIND_NAMES).index(kind)

    best_here, best = max(offered, key=merit), max(signs, key=merit)
    kind = present if set_to else best_here
    if signs[kind] > Sign.FAR_FETCHED or signs[best] <= max(signs[kind], Sign.FAR_FETCHED):
        return kind, None
    if signs[best_here] > Sign.FAR_FETCHED:
        options: dict[object, str] = {k: f"As {KIND_NAMES[k]}" for k in (best_here, kind)}
        message = (
            f"The page is set to “{set_to}”, but this table looks like"
            f" {KIND_NAMES[best_here]}. How should it be read?"
        )
        return kind, Question(message, "kind", options)
    return kind, InputError(
        f"This table looks like {KIND_NAMES[best]}, which the Conjugate models page reads. If it"
        f" does hold {KIND_NAMES[kind]}, choose the columns yourself."
    )


def _words_offered(sample: Sample, columns: Columns, purpose: Purpose) -> Proposed:
    kind = sample.kind
    if kind == "measurement" and purpose == "groups":
        words = measured_by(sample.value_name, any_name=True)
        return words._replace(unit="") if sample.currency else words
    if kind == "measurement":
        return measured_by(columns.value)
    if kind not in ("rate", "count"):
        return Proposed()
    # In these the result is no longer just what its column counts.
    reckoned = columns.plus or columns.counts == "good"
    events = "" if reckoned else outcome_of(columns.value, columns.positive)
    size = "" if columns.any_row else columns.size or ""
    trials = "" if unit_of_time(size) and purpose == "estimate" else counted_by(size)
    if purpose == "arms" and kind == "rate":
        events = events or "events"  # What a file counts is no conversion unless it says so.
    return Proposed(events, trials)


def in_words(columns: Columns, kind: Kind, purpose: Purpose) -> str:
    value = columns.result + " (the good ones)" * (columns.counts == "good")
    phrases = []
    for role, said in roles_of(purpose, kind).items():
        phrases.append((getattr(columns, role), said.phrase))
        phrases += [(name, " and {}") for name in columns.besides if role == "others"]
    kept = " or ".join(map(quoted, (columns.filter_values or ())[:5]))
    where = f", where {quoted(columns.filter_column)} is {kept}" if kept else ""
    return value + "".join(phrase.format(quoted(name)) for name, phrase in phrases if name) + where
