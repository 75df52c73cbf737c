"""The MAP as an optimisation: a normal mean, and regression with a penalty."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from bayeslab.core import spacing, styles
from bayeslab.core.charts import Axis, Chart, snapped
from bayeslab.core.controls import Choice, amount
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.formats import brief, number, percent
from bayeslab.core.formulas import formula
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Settings
from bayeslab.core.wording import notation
from bayeslab.inference import regression, sequences
from bayeslab.inference.distributions.distribution import Floats
from bayeslab.inference.distributions.normal import Normal
from bayeslab.inference.estimators import optimised_map
from bayeslab.models.simulation import SEED

PRIOR_MEAN = amount("prior_mean", "Prior mean", 0, spacing.fixed(-5, 15, 0.2), low=-1e6, high=1e6)
PRIOR_SD = amount("prior_sd", "Prior sd", 1, spacing.ratios(0.1, 100), low=1e-4, high=1e6)
_DRAWS, _TRUE_MEAN, _NOISE = 10, 5, 1
_PRIORS = [Normal(5, 100), Normal(5, 2), Normal(0, 1), Normal(5, 0.5)]

SHAPE = Choice(
    "penalty",
    "Prior on each coefficient",
    "normal",
    {"normal": "Normal (ridge)", "laplace": "Laplace (lasso)"},
)
SCALE = amount(
    "prior_scale", "Width of the prior", 0.3, spacing.ratios(0.005, 10), low=1e-4, high=1e4
)
NOISE_SD = amount("noise_sd", "Noise (sd)", 2, spacing.ratios(0.2, 10), low=0.01, high=1000)
_TRUTH = (3.0, -2.0, 1.0, 0.0, 0.0)
_ROWS = regression.MADE_UP_ROWS
_FITTED = styles.Style(styles.RED, symbol="diamond", role="result")


def optimiser(s: Settings) -> Scene:
    values = sequences.draws(mean=_TRUE_MEAN, sd=_NOISE, count=_DRAWS, seed=s[SEED])
    mean = float(values.mean())

    def solved(prior: Normal) -> tuple[float, Normal]:
        found = optimised_map(prior, count=_DRAWS, sample_mean=mean, noise_sd=_NOISE)
        return found, prior.update(count=_DRAWS, sample_mean=mean, noise_sd=_NOISE)

    prior = Normal(s[PRIOR_MEAN], s[PRIOR_SD])
    found, posterior = solved(prior)
    answer = (
        f"Climbing your belief step by step, a computer finds its peak (MAP) at"
        f" {strong(number(found, 0.001))}. The data alone (MLE) say {number(mean, 0.001)}."
    )
    drawn = [
        Curve("Posterior", posterior, styles.POSTERIOR, lead=True),
        Curve("Prior", prior, styles.PRIOR),
        Curve("Data (likelihood)", Normal(mean, _NOISE / _DRAWS**0.5), styles.LIKELIHOOD),
    ]
    axis = Axis("The mean", *window(drawn, [values.min(), values.max()]))
    chart = density_chart("", answer, axis, drawn, below=0.12)
    chart.dots("Draws", values, np.full(_DRAWS, chart.y.low / 2), styles.DATA, 8, 0.7)
    chart.dots("MAP", [found], [posterior.peak], styles.POSTERIOR, 11)
    rows = [
        [notation(p), *(number(x, 1e-5) for x in (at, belief.mean, mean))]
        for p in _PRIORS
        for at, belief in [solved(p)]
    ]
    table = Table("Four priors", ["Prior", "MAP by optimiser", "MAP by formula", "MLE"], rows)
    note = f"The dots are {_DRAWS} draws round {_TRUE_MEAN}, with an sd of {_NOISE}."
    return Scene(answer, charts=[chart], tables=[table], notes=[note])


def _coefficient(value: float) -> str:
    """Three decimals, or as many more as tell it from an exact zero."""
    return number(value, 0.01, digits=1) if value else "0"


def _data(noise: float, seed: int) -> tuple[Floats, Floats]:
    return regression.seeded_regression(coefficients=_TRUTH, rows=_ROWS, noise_sd=noise, seed=seed)


@lru_cache(maxsize=16)
def _paths(
    shape: regression.Penalty, noise: float, seed: int, low: float, high: float
) -> tuple[Floats, Floats]:
    scales = np.geomspace(low, high, 60)
    return scales, regression.coefficient_paths(
        *_data(noise, seed), noise_sd=noise, prior=shape, scales=scales
    )


def as_one_line(s: Settings) -> Mapping[str, str]:
    """For the page about a line: the first feature, against what the other four leave of y.

    Ridge's penalty goes with it as the prior that it is, 95% sure of 0 give or take 1.96 sds.
    """
    x, outcomes = _data(s[NOISE_SD], s[SEED])
    fitted = regression.penalised_map(
        x, outcomes, noise_sd=s[NOISE_SD], prior="normal", prior_scale=s[SCALE]
    )
    low, high = Normal(0, s[SCALE]).interval(0.95)
    return {
        "x": ",".join(f"{value:.3f}" for value in x[:, 0]),
        "y": ",".join(f"{value:.3f}" for value in outcomes - x[:, 1:] @ fitted[1:]),
        "x_name": "feature 1",
        "y_name": "y, net of the other features",
        "slope_low": f"{low:.5g}",
        "slope_high": f"{high:.5g}",
        # The noise here is even and independent by construction.
        "allow": "false",
        "tab": "slope",
        # This prior is about these data, and must not outlast them.
        "own": "none",
    }


def regularisation(s: Settings) -> Scene:
    shape: regression.Penalty = "normal" if s[SHAPE] == "normal" else "laplace"
    scale, noise, ridge = s[SCALE], s[NOISE_SD], shape == "normal"
    strength = regression.penalty_strength(noise_sd=noise, prior=shape, prior_scale=scale)
    x, outcomes = _data(noise, s[SEED])
    fitted = regression.penalised_map(x, outcomes, noise_sd=noise, prior=shape, prior_scale=scale)
    unpenalised = np.linalg.lstsq(x, outcomes)[0]
    kept = float(np.linalg.norm(fitted) / np.linalg.norm(unpenalised))
    ratio = r"\frac{\likelihood{#1}^2}{\prior{#2}^2}"
    if not ridge:
        ratio = r"\frac{2 \times \likelihood{#1}^2}{\prior{#2}}"
    size = formula(rf"\lambda = {ratio} = #3", noise, scale, number(strength))
    effect = (
        f"On made-up data, the coefficients taken together shrink to {percent(kept)} of their size."
        if ridge
        else (
            f"It sets {int((fitted == 0).sum())} of the {len(fitted)} coefficients to exactly zero."
        )
    )
    answer = (
        f"This prior is a penalty on large coefficients: {strong('ridge' if ridge else 'lasso')}"
        f" regression, with {size}. {effect}"
    )
    w = np.linspace(-3 * scale, 3 * scale, 61)
    cost = w**2 / (2 * scale**2) if ridge else abs(w) / scale
    penalty = strength * (w**2 if ridge else abs(w)) / (2 * noise**2)
    left = Chart(
        "The penalty is the negative log prior",
        "The two curves coincide.",
        Axis("A coefficient", w[0], w[-1]),
        Axis("Cost", 0, 5.5),
        "half",
    )
    left.line("−log prior", w, cost, styles.PRIOR)
    left.dots("Penalty / (2 × noise²)", w[::5], penalty[::5], styles.DATA, 8)
    left.label("Line: −log prior", 0, 4.6, styles.PRIOR)
    left.label("Dots: penalty / (2 × noise²)", 0, 4.0, styles.DATA)
    scales, paths = _paths(shape, noise, s[SEED], min(0.005, scale), max(10, scale))
    y = Axis("Coefficient", *snapped(min(-2.5, paths.min()), max(3.5, 1.15 * paths.max())))
    right = Chart(
        "A narrower prior pulls them towards zero",
        answer,
        Axis("Width of the prior", scales[0], scales[-1], kind="log"),
        y,
        "half",
    )
    for i, path in enumerate(paths.T):
        right.line(f"w{i + 1}", scales, path, styles.series(i), 2)
        right.label(f"w{i + 1}", scales[-1 - 5 * i], path[-1 - 5 * i], styles.series(i))
    right.line("", [scale, scale], [y.low, y.high], styles.GUIDE, 1.5)
    right.dots("MAP", np.full(len(fitted), scale), fitted, _FITTED, 8)
    facts = [
        Fact(f"w{i + 1} (truly {brief(true)})", number(value), styles.series(i))
        for i, (true, value) in enumerate(zip(_TRUTH, fitted, strict=True))
    ]
    rows = [
        [f"w{i + 1}", *map(_coefficient, pair)]
        for i, pair in enumerate(zip(unpenalised, fitted, strict=True))
    ]
    return Scene(
        answer,
        facts,
        [left, right],
        tables=[
            Table("What the prior does to each", ["Coefficient", "No prior", "With it (MAP)"], rows)
        ],
        notes=[
            f"These {_ROWS} rows are this view's own, not yours. Logistic regression's L2 and L1"
            " penalties are these priors too."
        ],
    )
