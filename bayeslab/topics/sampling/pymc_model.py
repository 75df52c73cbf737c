"""The page's present prior and data as a PyMC program. None of a user's words go into it."""

import math

from bayeslab.core.model import Model
from bayeslab.core.scene import Scene, strong
from bayeslab.core.settings import Settings
from bayeslab.inference.distributions.mean_and_noise import MeanAndNoise
from bayeslab.inference.distributions.normal_inverse_gamma import NormalInverseGamma
from bayeslab.inference.observations import (
    VAGUE,
    Belief,
    Events,
    Misreported,
    Observations,
    Readings,
    Serials,
    Trials,
    Waits,
)
from bayeslab.inference.sampling.ground import spread_of
from bayeslab.topics.sampling import target
from bayeslab.topics.sampling.pymc_priors import is_smooth, prior_lines, spelled


def _name(seen: Observations) -> str:
    return "mean" if isinstance(seen, Readings) else "size" if isinstance(seen, Serials) else "rate"


def _noise_prior(prior: Belief, seen: Readings) -> list[str]:
    if prior is VAGUE:
        log_noise = f'pm.Flat("log_noise", initval=np.log({spelled(seen.sd)}))'
        return [f"variance = pm.math.exp(2 * {log_noise})"]
    if isinstance(prior, MeanAndNoise):
        shape, scale = prior.worth / 2, prior.worth * prior.noise_guess**2 / 2
    else:
        shape, scale = prior.shape, prior.scale
    return [
        f'variance = pm.InverseGamma("variance", alpha={spelled(shape)}, beta={spelled(scale)})'
    ]


def _prior(model: Model, s: Settings) -> list[str]:
    prior, seen, form = model.prior(s), model.seen(s), model.prior_form
    name = _name(seen)
    noise = _noise_prior(prior, seen) if isinstance(seen, Readings) and not seen.noise else []
    if prior is VAGUE and isinstance(seen, Readings):
        return [*noise, f'mean = pm.Flat("mean", initval={float(seen.mean)!r})']
    if prior is VAGUE:
        return [
            f'rate = pm.HalfFlat("rate", initval={model.posterior(s).mean:.3e})',
            f'pm.Potential("jeffreys", {spelled(0.5 / seen.variation - 1)} * pm.math.log(rate))',
        ]
    if isinstance(prior, NormalInverseGamma):
        sigma = f"pm.math.sqrt(variance / {spelled(prior.count)})"
        return [*noise, f'mean = pm.Normal("mean", mu={spelled(prior.centre)}, sigma={sigma})']
    assert form.shape
    recipe = form.as_recipe(s)
    low, high = form.shape.ends(recipe)
    low = max(low, seen.largest) if isinstance(seen, Serials) else low
    return [*noise, *prior_lines(name, recipe, low, high)]


def _counted(family: str, keywords: str, outcome: float, variation: float) -> list[str]:
    if variation == 1:
        return [f'pm.{family}("data", {keywords}, observed={outcome})']
    return [
        "# The rows differ by more than chance, so the data count for less.",
        f"fit = pm.logp(pm.{family}.dist({keywords}), {outcome})",
        f'pm.Potential("data", fit / {spelled(variation)})',
    ]


def _readings(seen: Readings) -> list[str]:
    worth, mean = spelled(seen.count / seen.variation), float(seen.mean)
    if seen.noise:
        error = f"{spelled(seen.noise)} / np.sqrt({worth})"
        return [f'pm.Normal("data", mu=mean, sigma={error}, observed={mean!r})']
    spread = f"pm.math.log(variance) + {spelled(seen.sd)} ** 2 / variance"
    return [
        f'pm.Normal("data", mu=mean, sigma=pm.math.sqrt(variance / {worth}), observed={mean!r})',
        f'pm.Potential("spread", -{seen.count - 1} / 2 * ({spread}))',
    ]


def _likelihood(seen: Observations) -> list[str]:
    match seen:
        case Trials():
            chance = "rate"
            if isinstance(seen, Misreported):
                chance = f"{spelled(1 - seen.false_no)} * rate + {seen.false_yes!r} * (1 - rate)"
            keywords = f"n={seen.trials}, p={chance}"
            return _counted("Binomial", keywords, seen.successes, seen.variation)
        case Events() | Waits():
            keywords = f"mu=rate * {spelled(seen.exposure)}"
            return _counted("Poisson", keywords, seen.events, seen.variation)
        case Readings():
            return _readings(seen)
    return [f'pm.Potential("data", -{seen.size} * pm.math.log(size))']


def program(model: Model, s: Settings) -> str:
    seen = model.seen(s)
    has_data = seen.size or (isinstance(seen, Waits) and seen.exposure)
    sampler = "pm.sample(random_seed=1)"
    if not is_smooth(model.prior_form.recipe(s)) or isinstance(seen, Serials):
        sampler = "pm.sample_smc(4000, random_seed=1)  # Copes with humps, lists and corners."
    body = ["# The prior", *_prior(model, s)]
    body += ["# The data", *_likelihood(seen)] if has_data else []
    inside = "\n    ".join(body)
    return (
        "import numpy as np\n"
        * ("np." in inside)
        + f"import pymc as pm\n\nwith pm.Model() as model:\n    {inside}\n\n"
        f'if __name__ == "__main__":\n    with model:\n        result = {sampler}\n'
        f'    draws = result.posterior["{_name(seen)}"].values\n'
        "    print(draws.mean(), draws.std())"
    )


def in_pymc(s: Settings) -> Scene:
    belief, expected = target.target(s), ""
    if math.isfinite(belief.sd):
        places = max(2 - math.floor(math.log10(spread_of(belief))), 0)
        mean, sd = (strong(f"{value:.{places}f}") for value in (belief.mean, belief.sd))
        expected = f" It should print a mean near {mean} and an sd near {sd}."
    return Scene(
        f"This is your prior and data as a program for PyMC, a sampling library.{expected}",
        notes=["Run “pip install pymc”, and paste it into a Python file or a notebook."],
        code=program(target.model(s), s),
    )
