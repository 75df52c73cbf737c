"""A recipe as lines of a PyMC model."""

import math
from collections.abc import Iterable

import numpy as np

from bayeslab.core.families import FAMILIES
from bayeslab.core.recipes import Part, Recipe
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.numerics.weights import normalise

# PyMC's name for each family, and its keywords in the order of the recipe's numbers.
_IN_PYMC = {
    "uniform": ("Uniform", "lower={}, upper={}"),
    "triangle": ("Triangular", "lower={}, c={}, upper={}"),
    "beta": ("Beta", "alpha={}, beta={}"),
    "gamma": ("Gamma", "alpha={}, beta={}"),
    "normal": ("Normal", "mu={}, sigma={}"),
    "student": ("StudentT", "mu={}, sigma={}, nu={}"),
    "cauchy": ("Cauchy", "alpha={}, beta={}"),
    "laplace": ("Laplace", "mu={}, b={}"),
    "lognormal": ("LogNormal", "mu=np.log({}), sigma={}"),
}


def spelled(number: float) -> str:
    return f"{number:.12g}"


def _listed(numbers: Iterable[float]) -> str:
    return f"[{', '.join(map(spelled, numbers))}]"


def _picked(name: str, options: str, weights: str) -> list[str]:
    """By a continuous number, as `sample_smc` takes a `Categorical` past its last option."""
    return [
        f"weights = {weights}",
        f'pick = pm.Uniform("{name}_pick", 0, weights.sum())',
        "which = pm.math.sum(pick > weights.cumsum()[:-1])",
        f'{name} = pm.Deterministic("{name}", {options}[which])',
    ]


def _one_of(name: str, belief: Distribution) -> list[str]:
    values, chances = belief.atoms
    if len(values) == 1:
        return [f"{name} = {float(values[0])!r}"]
    listed, weights = f"np.array({_listed(values)})", f"np.array({_listed(chances)})"
    if len(values) > 12 and np.ptp(np.diff(values)) < 1e-9 * np.ptp(values):
        listed = f"np.linspace({spelled(values[0])}, {spelled(values[-1])}, {len(values)})"
    if np.ptp(chances) < 1e-12:
        weights = f"np.ones({len(values)})"
    return [
        f"values = {listed}",
        *_picked(name, "pm.math.constant(values)", weights),
    ]


def _by_hand(name: str, belief: Distribution) -> list[str]:
    """Straight lines through the corners, with a point on each side of a jump."""
    (low, high), corners, jumps = belief.support, belief.corners, belief.jumps
    nudge = 1e-7 * (high - low)
    x = np.concatenate([[low + nudge, high - nudge], np.setdiff1d(corners, jumps)])
    x = np.unique(np.concatenate([x, jumps - nudge, jumps + nudge]))
    x = x[(x > low) & (x < high)]
    return [
        f"x = np.array({_listed(x)})",
        f"heights = np.array({_listed(float(f'{y:.6g}') for y in belief.pdf(x))})",
        f'{name} = pm.Interpolated("{name}", x_points=x, pdf_points=heights)',
    ]


def _part(name: str, part: Part, whole: Distribution, cut: Distribution) -> list[str]:
    if part.family not in _IN_PYMC:
        return _by_hand(name, cut) if cut.smooth_parts else _one_of(name, cut)
    family, keywords = _IN_PYMC[part.family]
    numbers = cut.support if part.family == "uniform" else part.numbers
    keywords = keywords.format(*map(spelled, numbers))
    ends = zip(("lower", "upper"), cut.support, whole.support, strict=True)
    cuts = ", ".join(f"{end}={spelled(at)}" for end, at, own in ends if at != own)
    if not cuts or part.family == "uniform":
        return [f'{name} = pm.{family}("{name}", {keywords})']
    return [f'{name} = pm.Truncated("{name}", pm.{family}.dist({keywords}), {cuts})']


def prior_lines(name: str, recipe: Recipe, low: float, high: float) -> list[str]:
    """Lines that give `name` this prior, cut to the range from `low` to `high`."""
    live = []
    for part in recipe.parts:
        whole = FAMILIES[part.family].build(*part.numbers)
        if part.weight and (cut := whole.cut(low, high)):
            live.append((part, whole, cut[0], math.log(part.weight) + cut[1]))
    if len(live) == 1:
        return _part(name, *live[0][:3])
    names = [f"part_{i}" for i in range(1, len(live) + 1)]
    weights, _ = normalise(np.array([each[3] for each in live]))
    return [
        *(line for at, each in zip(names, live, strict=True) for line in _part(at, *each[:3])),
        *_picked(name, f"pm.math.stack([{', '.join(names)}])", f"np.array({_listed(weights)})"),
    ]


def is_smooth(recipe: Recipe) -> bool:
    """Whether it has one hump and no jumps, as a sampler that follows slopes needs."""
    return len(recipe.parts) <= 1 and all(part.family in _IN_PYMC for part in recipe.parts)
