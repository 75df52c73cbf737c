"""A prior as rival stories: the parts of a mixture, or the values of a list."""

import math
from dataclasses import replace

import numpy as np

from bayeslab.core.formats import chance, odds
from bayeslab.core.guesses import Guessable, a_chance, an_amount
from bayeslab.core.model import Model
from bayeslab.core.scene import Fact, Table
from bayeslab.core.settings import Settings
from bayeslab.errors import InputError
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.weights import log_shares, normalise

_MOST_ROWS, _FEW = 25, 8


def _part_chances(model: Model, s: Settings) -> tuple[Floats, Floats]:
    """Before and after the data. What a floor or a ceiling cuts from a part, it loses."""
    form, seen = model.prior_form, model.seen(s)
    recipe, shape = form.recipe(s), form.shape
    assert shape
    low, high = shape.ends(recipe)
    weights, evidence = np.zeros(len(recipe.parts)), np.full(len(recipe.parts), -math.inf)
    for i, part in enumerate(recipe.parts):
        alone = replace(recipe, parts=(part,))
        whole = alone.uncut()
        weights[i] = part.weight * max(1 - whole.prob_below(low) - whole.prob_above(high), 0)
        try:
            evidence[i] = seen.log_evidence(form.joint(shape.belief(alone), s))
        except InputError:  # Nothing is left of it, or it rules the data out.
            continue
    if not weights.any():  # So far into their tails that the chances are lost in rounding.
        weights = np.array([part.weight for part in recipe.parts])
    return weights / weights.sum(), normalise(log_shares(weights) + evidence)[0]


def _part_names(model: Model, s: Settings) -> list[str]:
    shape = model.prior_form.shape
    parts = model.prior_form.recipe(s).parts
    return [shape.name_of(part) for part in parts] if shape and len(parts) > 1 else []


def is_short_list(model: Model, s: Settings) -> bool:
    """Of so few values that a range would only recite them."""
    parts = model.prior_form.recipe(s).parts
    return len(parts) == 1 and 0 < len(model.prior(s).marginal.atoms[0]) <= _FEW


def likeliest(model: Model, s: Settings) -> tuple[str, str]:
    """The single value with the most chance now, and that chance."""
    values, chances = model.posterior(s).atoms
    share = "100%" if len(values) == 1 and is_short_list(model, s) else chance(chances.max())
    return model.unit(s).given(values[chances.argmax()]), share


def rivals(model: Model, s: Settings, *, said: bool = False) -> list[Fact]:
    """The chance of a mixture's first part, or a list's likeliest value.

    For a short list, `said` tells that the sentence has the latter already.
    """
    if names := _part_names(model, s):
        before, now = _part_chances(model, s)
        moved = f"{chance(before[0])} before, {chance(now[0])} now"
        return [Fact(f"Chance of part 1: {names[0]}", moved)]
    if not len(model.posterior(s).atoms[0]) or (said and is_short_list(model, s)):
        return []
    return [Fact("Likeliest value", ", with a chance of ".join(likeliest(model, s)))]


def rival_to_guess(model: Model, s: Settings) -> Guessable | None:
    """Among a few stories, a mean would be none of them."""
    if names := _part_names(model, s):
        return a_chance(f"the chance now of “{names[0]}”", float(_part_chances(model, s)[1][0]))
    if not is_short_list(model, s) or model.data.kind == "measurement":
        return None
    words, (values, chances) = model.words(s), model.posterior(s).atoms
    label = f"the likeliest value of {words.subject}"
    return an_amount(label, float(values[chances.argmax()]), words.unit, axis=words.axis)


def rivals_table(model: Model, s: Settings) -> list[Table]:
    """Bayes' rule for each part or value. Of a long list, for the likeliest."""
    title, first = "Each part of the prior", "Part"
    if names := _part_names(model, s):
        before, now = _part_chances(model, s)
    elif model.prior_form.recipe(s).parts and len((prior := model.prior(s).marginal).atoms[0]):
        values, before = prior.atoms
        now = np.zeros(len(values))
        left, chances = model.posterior(s).atoms
        now[np.searchsorted(values, left)] = chances
        shown = np.sort(np.argsort(-now, kind="stable")[:_MOST_ROWS])
        title = "Each value" if len(shown) == len(values) else f"The {_MOST_ROWS} likeliest values"
        names, first = [model.unit(s).given(values[i]) for i in shown], "Value"
        before, now = before[shown], now[shown]
    else:
        return []
    evidence = model.seen(s).log_evidence(model.prior(s))

    def row(name: str, prior: float, posterior: float) -> list[str]:
        sums = ["0", "0"]
        if posterior:
            product = evidence + math.log(posterior)
            sums = [odds(product - math.log(prior)), odds(product)]
        return [name, chance(prior), *sums, chance(posterior)]

    header = [first, "Prior", "Likelihood", "Their product", "Posterior"]
    return [Table(title, header, list(map(row, names, before, now)), given=2)]
