"""Priors that the user has named and kept, side by side on the same data."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bayeslab.core import styles
from bayeslab.core.charts import Axis
from bayeslab.core.controls import Text
from bayeslab.core.densities import Curve, density_chart, rate_axis, window
from bayeslab.core.formats import chance, number, odds
from bayeslab.core.groups import Group, is_, only
from bayeslab.core.scene import Scene, Table, strong
from bayeslab.core.settings import Changes, Member, Settings
from bayeslab.core.shape import Shape
from bayeslab.core.textbook import term
from bayeslab.errors import InputError
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.models.intervals import level, plausible
from bayeslab.models.updating import centre, notes
from bayeslab.topics.prior_gallery.cards import present_title
from bayeslab.topics.prior_gallery.choice import KIND, MODELS, model

MOST_KEPT = 5
_AT_FIRST = {"rate": [f"beta({a},{a})" for a in (1, 0.5, 2, 5, 20)]}


class Place(NamedTuple):
    """Where one prior is kept. With no recipe, it is free."""

    name: Text
    recipe: Shape

    def filled(self, name: str, recipe: str) -> Changes:
        return {self.name: self.name.fitted(name), self.recipe: recipe}


def _places(kind: str) -> list[Place]:
    shape, recipes = MODELS[kind].prior_form.shape, _AT_FIRST.get(kind, [""] * MOST_KEPT)
    assert shape
    return [
        Place(
            Text(f"{kind}_name{n}", f"Name of kept prior {n}", "", 24, short="Name"),
            replace(
                shape, key=f"{kind}_kept{n}", label=f"Kept prior {n}", default=recipe, short="Prior"
            ),
        )
        for n, recipe in enumerate(recipes, 1)
    ]


PLACES = {kind: _places(kind) for kind in MODELS}


def _lines(kind: str) -> Iterator[Group]:
    """Those in use, and one more to type in."""
    places = PLACES[kind]

    def line(row: int) -> Group:
        later = places[max(row - 1, 0) :]
        return Group(places[row], lambda s: not row or any(s[p.recipe] for p in later), row=True)

    return map(line, range(MOST_KEPT))


TABLE: list[Member] = [only(is_(KIND, kind), *_lines(kind)) for kind in MODELS]


def only_these(kind: str, recipes: dict[str, str]) -> Changes:
    """The changes that leave just these priors kept."""
    entries = [*recipes.items(), *[("", "")] * MOST_KEPT]
    filled = (place.filled(*entry) for place, entry in zip(PLACES[kind], entries, strict=False))
    return {control: value for changes in filled for control, value in changes.items()}


def _present(s: Settings) -> str:
    form = model(s).prior_form
    if form.is_vague(s):
        raise InputError("A vague prior predicts nothing, so it cannot be compared. Pick another.")
    model(s).prior(s)
    return str(form.as_recipe(s))


def keep(s: Settings) -> Changes:
    places, recipe = PLACES[s[KIND]], _present(s)
    if twin := next((place for place in places if s[place.recipe] == recipe), None):
        raise InputError(f"This prior is already kept, as “{_name(twin, s)}”.")
    # Five that a link never named are no one's, and give way.
    if all(p.recipe.default and s[p.recipe] == p.recipe.default for p in places):
        return only_these(s[KIND], {present_title(s) or "Prior 1": recipe})
    for row, place in enumerate(places, 1):
        if not s[place.recipe]:
            return place.filled(present_title(s) or f"Prior {row}", recipe)
    raise InputError(f"{MOST_KEPT} priors are kept. Empty the box of one under “Side by side”.")


def _name(place: Place, s: Settings) -> str:
    return s[place.name] or place.recipe.show(s[place.recipe])


class _Entry(NamedTuple):
    name: str
    prior: Distribution
    # None where the prior rules the data out.
    posterior: Distribution | None
    log_evidence: float


def _entry(name: str, recipe: str, s: Settings) -> _Entry:
    chosen = model(s)
    assert chosen.prior_form.shape
    seen = chosen.seen(s)
    try:
        prior = chosen.prior(s.changed({chosen.prior_form.shape: recipe}))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    try:
        return _Entry(name, prior.marginal, seen.posterior(prior), seen.log_evidence(prior))
    except InputError:
        return _Entry(name, prior.marginal, None, -math.inf)


def _entries(s: Settings) -> list[_Entry]:
    """With fewer than two kept, the page's present prior joins them."""
    kept = [(_name(p, s), s[p.recipe]) for p in PLACES[s[KIND]] if s[p.recipe]]
    if len(kept) < 2 and not model(s).prior_form.is_vague(s):
        kept += [("Your present prior", _present(s))] * all(r != _present(s) for _, r in kept)
    return [_entry(name, recipe, s) for name, recipe in kept]


def _factor(ours: _Entry, theirs: _Entry) -> str:
    if not (ours.posterior and theirs.posterior):
        return "infinite" if ours.posterior else "0" if theirs.posterior else "none"
    return odds(ours.log_evidence - theirs.log_evidence)


def _answer(entries: list[_Entry], s: Settings) -> str:
    best, *others = sorted(entries, key=lambda entry: -entry.log_evidence)
    if not others:
        return f"Keep a second prior, or type one, to compare with “{best.name}”."
    if not model(s).seen(s).size:
        return "With no data, each posterior is its prior, and none has predicted anything."
    evidence, worst = model(s).evidence(s), others[-1]
    if not worst.posterior:
        return f"“{worst.name}” {strong('rules out')} {evidence}, so these data refute it."
    return (
        f"“{best.name}” predicted {evidence} {'best' if others[1:] else 'better'}:"
        f" {strong(f'{_factor(best, worst)} times as well')} as “{worst.name}” (the Bayes factor)."
    )


def _tables(entries: list[_Entry], s: Settings) -> list[Table]:
    unit, exact = model(s).unit(s), model(s).data.kind != "measurement"

    def row(entry: _Entry) -> list[str]:
        if not entry.posterior:
            return [entry.name, "none", "none", "0"]
        span, given = plausible(entry.posterior, s), math.exp(min(entry.log_evidence, 700))
        predicted = chance(given) if exact else number(given)
        return [entry.name, centre(entry.posterior, unit, span), span.words(unit), predicted]

    header = [
        "Prior",
        term(s, "Best guess now", "Posterior mean"),
        f"{level(s)} plausible range",
        term(s, f"{'Chance' if exact else 'Density'} it gave these data", "Marginal likelihood"),
    ]
    tables = [Table("After the data", header, list(map(row, entries)))]
    if len(entries) > 2:
        rows = [[a.name, *("" if a is b else _factor(a, b) for b in entries)] for a in entries]
        title = "Bayes factors: each row against each column"
        tables.append(Table(title, ["Prior", *(entry.name for entry in entries)], rows))
    return tables


def side_by_side(s: Settings) -> Scene:
    chosen, entries = model(s), _entries(s)
    if not entries:
        return Scene("No prior is kept yet. Pick one in the gallery, and press “Keep this prior”.")
    answer, before, after = _answer(entries, s), [], []
    for i, entry in enumerate(entries):
        given = replace(styles.series(i), role="given")
        before.append(
            Curve(f"Prior: {entry.name}", entry.prior, given, lead=True, label=entry.name)
        )
        if entry.posterior:
            after.append(Curve(entry.name, entry.posterior, styles.series(i), lead=True, label=""))
    title, unit = chosen.words(s).axis, chosen.unit(s)
    charts = []
    for heading, curves in (("Before the data", before), ("After the data", after)):
        if curves:
            rate = chosen.data.kind == "rate"
            axis = rate_axis(title, unit, curves) if rate else Axis(title, *window(curves), unit)
            charts.append(density_chart(heading, answer, axis, curves, "half"))
    return Scene(answer, charts=charts, tables=_tables(entries, s), notes=notes(chosen, s))
