"""What an edit or new data do to a page's settings, and to whose each value is."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from bayeslab.core.controls import Number, Text
from bayeslab.core.groups import flatten
from bayeslab.core.guessing import guessed
from bayeslab.core.model import Model
from bayeslab.core.own_words import NOUNS, proposed
from bayeslab.core.page import GUESS_FOR, HIDE, MY_GUESS, PIN, Page
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Control, ListOf, Origin, Settings
from bayeslab.errors import InputError


def slid(page: Page, before: Settings, control: Control[Any], value: object) -> Settings:
    """A slider asks "what if". It changes nothing else, and a file's totals stay a file's."""
    if before.origins.get(control.stored) == "rows":
        return before.changed({control: value})
    return _stated(page, before, {control: value})


def edited(page: Page, before: Settings, changes: Changes) -> Settings:
    """With these changes of the user's, and all that they entail."""
    if changes.get(HIDE) and not before[HIDE]:  # A new round starts with no guess.
        changes = {**guessed(page, before, None), **changes}
    if changes and changes.keys() <= {HIDE, MY_GUESS, GUESS_FOR}:  # The question must hold still.
        return before.changed(changes)
    entailed = page.consequences(before, before.changed(changes))
    moved = {control: value for control, value in entailed.items() if value != before[control]}
    after = _stated(page, before, {**moved, **changes})
    model, was = page.model(after), page.model(before)
    if not (model and was):
        return after
    findings, form = model.data.findings, model.prior_form
    if was.data.kind != model.data.kind:
        after = _with_another_kind(was, model, after)
    elif any(before[size] != after[size] for size in flatten(findings.sizes, after)):
        after = after.changed(findings.anew(model.data.rows(after)))
    if {control.stored for control in changes}.isdisjoint(form.controls):
        with suppress(InputError):  # Past a control's range, the prior keeps its present numbers.
            after = after.changed(form.restated(was.prior_form, before, after))
    after = after.changed(changes)
    with suppress(InputError):  # Settings that cannot be used suit nothing.
        if after.whose("user").isdisjoint(suited := page.proposals(after)):
            return after.changed(suited)
    return after


def _stated(page: Page, before: Settings, changes: Changes) -> Settings:
    own = {control: value for control, value in changes.items() if control not in page.viewing}
    after = before.changed(changes).set_by("user", own)
    model = page.model(after)
    # To set a prior's width itself is to state it by its parameters.
    if model and (terms := model.prior_form.terms) and terms not in changes:
        width = model.prior_form.statements[0].boxes[1]
        return after.set_by("example", {terms: terms.default}) if width in changes else after
    return after


def _with_another_kind(was: Model, model: Model, after: Settings) -> Settings:
    """One kind's findings and names must not describe another's numbers, and wait aside."""
    names = was.data.names.cells if was.data.names and was.data.names is model.data.names else ()
    names = [*names, *NOUNS]
    theirs = [*flatten(was.data.findings.controls), *set(names) - after.whose("user")]
    aside = {**after.aside, was.data.kind: after.only(theirs)}
    back = after.aside.get(model.data.kind) or model.data.findings.anew(model.data.rows(after))
    blank = {control: control.default for control in theirs}
    restored = {c: value for c, value in back.items() if c not in names or c in theirs}
    return replace(after, aside=aside).changed({**blank, **restored})


def with_rows(page: Page, before: Settings, rows: Rows, *, meant: bool = False) -> Settings:
    """With a user's table in use. `before` has the page's menu at that kind of data.

    With `meant`, what the user has stated was stated for these very rows.
    """
    data = _model(page, before).data
    totals = dict(rows.once(data.totals))
    if data.names and rows.sample.groups:
        renamed = _new_names(data.names, before)
        for cell, name in zip(data.names.cells, rows.sample.groups.names, strict=False):
            assert isinstance(cell, Text)
            totals[cell] = renamed.get(name) or cell.fitted(name)
    for control, value in {**totals, **data.findings.anew(rows)}.items():
        try:
            control.from_link(control.to_link(value))
        except InputError as error:  # What a link could not hold is refused now.
            raise InputError(f"{control.title(before)}: {error}") from None
    after = _with_data(page, before, totals, rows, meant)
    usual = _model(page, after).words(after.changed(page.defaults.only(NOUNS)))
    words, typed = proposed(rows, usual), after.whose("user")
    return after.set_by("rows", {c: w for c, w in words.items() if not (c in typed and after[c])})


def _new_names(names: ListOf[str], s: Settings) -> dict[str, str]:
    """What the page calls each arm or category of the present rows, by its name in the file."""
    groups = s.upload.sample.groups if s.upload else None
    pairs = zip(groups.names, names.cells, strict=False) if groups else ()
    return {name: s[cell] for name, cell in pairs if cell in s.origins}


def with_figures(page: Page, before: Settings, totals: Changes) -> Settings:
    """With totals that the user typed. To change some of a file's is to edit them."""
    same = {control for control, value in totals.items() if value == before[control]}
    names = _model(page, before).data.names
    length = names.length if names else None
    figures = {c for c in same & before.whose("rows") if isinstance(c, Number) and c is not length}
    if figures or (same == totals.keys() and same <= before.whose("rows")):
        return edited(page, before, {c: value for c, value in totals.items() if c not in same})
    return _with_data(page, before, totals, None)


def _with_data(
    page: Page, before: Settings, totals: Changes, rows: Rows | None, meant: bool = False
) -> Settings:
    """All that was the example's or the last data's goes. What the user stated stays."""
    was = _model(page, before)
    origin: Origin = "rows" if rows else "user"
    after = replace(without_data(page, before), upload=rows).set_by(origin, totals)
    after = after.changed({PIN: before[PIN], **was.data.findings.anew(rows)})
    after = after if meant else was.data.carried(before, after)
    suggested, stated = was.data.suggested(after), after.whose("user")
    after = after.changed({c: value for c, value in suggested.items() if c not in stated})
    after = after.set_by("example", was.data.fresh(after))
    if was.data.answers:
        after = after.set_by(origin, was.data.answers(before, after))
    form = (model := _model(page, after)).prior_form
    if stated.isdisjoint(form.controls) or form.is_vague(after):
        plain: Changes = {form.shape: form.shape.default} if form.shape else {}
        after = after.changed({**plain, **form.vague_for(model.seen(after))})
    after = after.changed(form.restated(was.prior_form, before, after))
    matched = form.matched(before, after)
    return after.set_by("user", {c: value for c, value in matched.items() if value != after[c]})


def without_data(page: Page, before: Settings) -> Settings:
    """The page's first example, with what the user has stated about anything but the data."""
    stated = before.whose("user")
    kept = {*page.viewing, *filter(None, [page.model_menu])} - {PIN}
    for model in page.models.values():
        if not stated.isdisjoint(model.prior_form.controls):
            kept.update(model.prior_form.controls)
        stated -= set(flatten([*model.data.summary, *model.data.findings.controls]))
        if model.data.answers:
            stated -= set(flatten(model.data.asks))
    return page.defaults.changed(before.only(kept)).set_by("user", before.only(stated))


def awaiting_figures(page: Page, before: Settings) -> Settings:
    """While totals are being typed. What is asked beside them starts as they will leave it."""
    blank, data = without_data(page, before), _model(page, before).data
    unset = set(flatten(data.asks)) - blank.whose("user")
    return blank.changed({c: value for c, value in data.suggested(blank).items() if c in unset})


def _model(page: Page, settings: Settings) -> Model:
    model = page.model(settings)
    assert model
    return model
