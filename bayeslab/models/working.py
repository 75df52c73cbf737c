"""The update, step by step, with the user's numbers filled in.

Each conjugate family shows its own rule. Any other belief gets the general one.
"""

from collections.abc import Sequence
from functools import singledispatch

from bayeslab.core.formats import brief, counted, number, percent
from bayeslab.core.wording import Wording, notation
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.distributions.dirichlet import Dirichlet
from bayeslab.inference.distributions.gamma import Gamma
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.observations import (
    VAGUE,
    Belief,
    Events,
    Observations,
    Readings,
    Tallies,
    Trials,
)

Steps = Sequence[tuple[str, str]]


def steps(prior: Belief, seen: Observations, words: Wording) -> Steps:
    return [*discount(seen, words), *_rule(seen.update(prior), prior, seen, words)]


def discount(seen: Observations, words: Wording) -> Steps:
    """The step that allows for rows that vary more than the model expects, if they do."""
    if seen.variation == 1:
        return []
    noun = words.events if seen.kind == "wait" else words.sizes
    return [
        (
            "Divide the data's weight by the variance seen over the variance expected",
            f"{brief(seen.size)} / {brief(seen.variation)}: they count as"
            f" {counted(float(f'{seen.size / seen.variation:.4g}'), noun)}",
        )
    ]


def _power(base: str, exponent: float) -> str:
    return f"{base}^{brief(exponent).replace(',', '')}"


@singledispatch
def _rule(posterior: object, prior: Belief, seen: Observations, words: Wording) -> Steps:
    return [
        ("Prior", notation(prior)),
        ("Data", words.evidence(seen)),
        ("Prior times likelihood, scaled", notation(posterior)),
    ]


@_rule.register
def _rate(posterior: Beta, prior: Beta, seen: Trials, words: Wording) -> Steps:
    successes, trials = seen.successes / seen.variation, seen.trials / seen.variation
    failures = trials - successes
    return [
        ("Prior", f"{notation(prior)}, worth {counted(prior.worth, words.sizes)}"),
        ("Likelihood", f"{_power('rate', successes)} × {_power('(1 − rate)', failures)}"),
        (
            "Add the successes to α and the failures to β",
            f"Beta({brief(prior.alpha)} + {brief(successes)}, {brief(prior.beta)} +"
            f" {brief(failures)}) = {notation(posterior)}",
        ),
        (
            "Posterior mean, α / (α + β)",
            f"{brief(posterior.alpha)} / {brief(posterior.worth)} ="
            f" {words.unit.show(posterior.mean)}",
        ),
        (
            "Weight of the data in that mean",
            f"{brief(trials)} / {brief(posterior.worth)} = {percent(trials / posterior.worth)}",
        ),
    ]


@_rule.register
def _events(posterior: Gamma, prior: Belief, seen: Events, words: Wording) -> Steps:
    shape, rate = (
        (brief(0.5 / seen.variation), "0")
        if prior is VAGUE
        else (brief(prior.shape), brief(prior.rate))
    )
    events, exposure = seen.events / seen.variation, brief(seen.exposure / seen.variation)
    return [
        ("Prior, Gamma(shape, rate)", f"Gamma({shape}, {rate})"),
        ("Likelihood", f"{_power('λ', events)} × exp(−{exposure} λ)"),
        (
            "Add the events to the shape and the time to the rate",
            f"Gamma({shape} + {brief(events)}, {rate} + {exposure}) = {notation(posterior)}",
        ),
        (
            "Posterior mean, shape / rate",
            f"{brief(posterior.shape)} / {brief(posterior.rate)} ="
            f" {words.unit.show(posterior.mean)}",
        ),
    ]


@_rule.register
def _known_noise(posterior: Normal, prior: Belief, seen: Readings, _: Wording) -> Steps:
    vague = prior is VAGUE
    pull = 0.0 if vague else (posterior.sd / prior.sd) ** 2
    return [
        ("Precision of the prior, 1 / sd²", "0 (vague)" if vague else f"1 / {brief(prior.sd)}²"),
        (
            "Precision of the data, n / noise²",
            f"{brief(seen.count / seen.variation)} / {brief(seen.noise or 0)}²",
        ),
        ("Precisions add", f"{number(posterior.sd**-2, digits=4)}, so sd = {number(posterior.sd)}"),
        (
            "Each pulls the mean by its share of the precision",
            ("" if vague else f"{percent(pull)} × {brief(prior.mean)} + ")
            + f"{percent(1 - pull)} × {brief(seen.mean)} = {number(posterior.mean, posterior.sd)}",
        ),
        ("Posterior", notation(posterior)),
    ]


@_rule.register
def _unknown_noise(after: NormalInverseGamma, prior: Belief, seen: Readings, _: Wording) -> Steps:
    before = NormalInverseGamma.reference() if prior is VAGUE else prior
    worth = brief(seen.count / seen.variation)
    return [
        ("Readings that the belief is worth", f"{brief(before.count)} + {worth}"),
        (
            "Centre: the weighted mean",
            f"({brief(before.count)} × {brief(before.centre)} + {worth} × {brief(seen.mean)}) /"
            f" {brief(after.count)} = {brief(after.centre)}",
        ),
        ("Noise: add n / 2 to the shape", f"{brief(before.shape)} + {seen.count:,} / 2"),
        (
            "Noise: add half the squared deviations to the scale",
            f"{brief(before.scale)} + {brief(after.scale - before.scale)} = {brief(after.scale)}",
        ),
        ("Posterior of the mean", notation(after)),
    ]


@_rule.register
def _shares(posterior: Dirichlet, prior: Dirichlet, seen: Tallies, _: Wording) -> Steps:
    counts = [n / seen.variation for n in seen.counts]
    sums = ", ".join(f"{brief(a)} + {brief(n)}" for a, n in zip(prior.alphas, counts, strict=True))
    return [
        ("Prior", notation(prior)),
        ("Likelihood", " × ".join(_power(f"share{i}", n) for i, n in enumerate(counts, 1))),
        ("Add each count to its α", f"Dirichlet({sums}) = {notation(posterior)}"),
    ]
