"""The update, step by step, with the user's numbers filled in.

Each conjugate family shows its own rule. Any other belief gets the general one.
"""

import re
from collections.abc import Sequence
from functools import singledispatch

from bayeslab.core.formats import counted, number, odds, percent
from bayeslab.core.formulas import formula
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
    Waits,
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
            formula(r"\frac{#1}{#2}", seen.size, seen.variation) + ": they count as"
            f" {counted(float(f'{seen.size / seen.variation:.4g}'), noun)}",
        )
    ]


def _named(part: str, belief: Belief) -> str:
    """A belief's notation, in the colour of the prior or of the posterior."""
    # In pieces, so that a line can break between them.
    pieces = re.split("(?<=,) ", notation(belief))
    return " ".join(formula(rf"\{part}{{#1}}", piece) for piece in pieces)


def _added(family: str, pairs: Sequence[tuple[float, float]], posterior: Belief) -> str:
    """A family whose every parameter is the prior's plus the data's."""
    sums = (rf"\prior{{#{2 * i + 1}}} + \likelihood{{#{2 * i + 2}}}" for i in range(len(pairs)))
    added = formula(rf"\text{{{family}}}({', '.join(sums)})", *(x for pair in pairs for x in pair))
    return f"{added} = {_named('posterior', posterior)}"


def _weighted_mean(prior: tuple[float, float], data: tuple[float, float], mean: str) -> str:
    """Each pair is a total and the size that it is out of."""
    latex = r"\frac{\prior{#1} + \likelihood{#3}}{\prior{#2} + \likelihood{#4}} = \posterior{#5}"
    return formula(latex, *prior, *data, mean)


@singledispatch
def _rule(posterior: object, prior: Belief, seen: Observations, words: Wording) -> Steps:
    belief, evidence = seen.posterior(prior), odds(seen.log_evidence(prior))
    only_values = len(belief.atoms[0]) and not belief.curve()[1].any()
    total = r"\sum" if only_values else r"\int"
    over = "" if only_values else r" \, d\theta"
    product = r"\prior{p(\theta)} \, \likelihood{p(\text{data} \mid \theta)}"
    how = "Added up over the values" if only_values else "Integrated in closed form"
    if belief.is_numerical:
        how = "Integrated numerically, as this prior has no formula for it"
    return [
        ("Prior", _named("prior", prior)),
        ("Data", words.evidence(seen)),
        (how, formula(f"{total} {product}{over} = #1", evidence)),
        (
            "Prior times likelihood, divided by that",
            formula(
                rf"\posterior{{p(\theta \mid \text{{data}})}} = \frac{{{product}}}{{#1}}",
                evidence,
            ),
        ),
    ]


@_rule.register
def _rate(posterior: Beta, prior: Beta, seen: Trials, words: Wording) -> Steps:
    successes, trials = seen.successes / seen.variation, seen.trials / seen.variation
    failures, mean = trials - successes, words.unit.show(posterior.mean)
    weight = percent(trials / posterior.worth)
    return [
        ("Prior", f"{_named('prior', prior)}, worth {counted(prior.worth, words.sizes)}"),
        (
            f"Likelihood of a rate {formula('θ')}",
            formula(r"\likelihood{\theta^{#1} (1 - \theta)^{#2}}", successes, failures),
        ),
        (
            f"Add the {words.events} to {formula('α')}, and the rest to {formula('β')}",
            _added("Beta", [(prior.alpha, successes), (prior.beta, failures)], posterior),
        ),
        ("Posterior mean", _weighted_mean((prior.alpha, prior.worth), (successes, trials), mean)),
        (
            "Weight of the data in that mean",
            formula(r"\frac{\likelihood{#1}}{#2} = #3", trials, posterior.worth, weight),
        ),
    ]


@_rule.register
def _events(posterior: Gamma, prior: Belief, seen: Events | Waits, words: Wording) -> Steps:
    before = (0.5 / seen.variation, 0.0) if prior is VAGUE else (prior.shape, prior.rate)
    data = seen.events / seen.variation, seen.exposure / seen.variation
    return [
        ("Prior, by its shape and rate", formula(r"\prior{\text{Gamma}(#1, #2)}", *before)),
        (
            f"Likelihood of a rate {formula('λ')}",
            formula(r"\likelihood{\lambda^{#1} \, e^{-#2 \lambda}}", *data),
        ),
        (
            f"Add the {words.events} to the shape, and the {words.sizes} to the rate",
            _added("Gamma", list(zip(before, data, strict=True)), posterior),
        ),
        ("Posterior mean", _weighted_mean(before, data, words.unit.show(posterior.mean))),
    ]


@_rule.register
def _known_noise(posterior: Normal, prior: Belief, seen: Readings, _: Wording) -> Steps:
    vague = prior is VAGUE
    pull = 0.0 if vague else (posterior.sd / prior.sd) ** 2
    of_prior = r"\prior{0}" if vague else r"\prior{\frac{1}{#1^2}}"
    precision, mean = number(posterior.sd**-2, digits=4), number(posterior.mean, posterior.sd)
    return [
        (
            "Add the precisions of the prior and the data",
            formula(
                of_prior + r" + \likelihood{\frac{#2}{#3^2}} = \posterior{#4}",
                *(0 if vague else prior.sd, seen.count / seen.variation, seen.noise or 0),
                precision,
            ),
        ),
        (
            "Standard deviation",
            formula(r"\frac{1}{\sqrt{#1}} = \posterior{#2}", precision, number(posterior.sd)),
        ),
        (
            "Each pulls the mean by its share of the precision",
            formula(
                ("" if vague else r"\prior{#1 \times #2} + ")
                + r"\likelihood{#3 \times #4} = \posterior{#5}",
                *(percent(pull), 0 if vague else prior.mean, percent(1 - pull), seen.mean, mean),
            ),
        ),
        ("Posterior", _named("posterior", posterior)),
    ]


@_rule.register
def _unknown_noise(after: NormalInverseGamma, prior: Belief, seen: Readings, _: Wording) -> Steps:
    before = NormalInverseGamma.reference() if prior is VAGUE else prior
    worth, plus = seen.count / seen.variation, r"\prior{#1} + \likelihood{#2} = \posterior{#3}"
    return [
        ("Readings that the belief is worth", formula(plus, before.count, worth, after.count)),
        (
            "Centre: the weighted mean",
            formula(
                r"\frac{\prior{#1 \times #2} + \likelihood{#3 \times #4}}{#5} = \posterior{#6}",
                *(before.count, before.centre, worth, seen.mean, after.count, after.centre),
            ),
        ),
        (
            "Noise: add half the readings to the shape",
            formula(r"\prior{#1} + \likelihood{\frac{#2}{2}}", before.shape, seen.count),
        ),
        (
            "Noise: add half the squared deviations to the scale",
            formula(plus, before.scale, after.scale - before.scale, after.scale),
        ),
        ("Posterior of the mean", _named("posterior", after)),
    ]


@_rule.register
def _shares(posterior: Dirichlet, prior: Dirichlet, seen: Tallies, _: Wording) -> Steps:
    counts = [n / seen.variation for n in seen.counts]
    powers = (rf"\likelihood{{\theta_{{{i}}}^{{#{i}}}}}" for i in range(1, len(counts) + 1))
    return [
        ("Prior", _named("prior", prior)),
        (f"Likelihood of the shares {formula('θ')}", formula(r" \times ".join(powers), *counts)),
        (
            f"Add each count to its {formula('α')}",
            _added("Dirichlet", list(zip(prior.alphas, counts, strict=True)), posterior),
        ),
    ]
