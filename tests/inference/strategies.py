"""Inputs over the whole range of each model, for seeded property tests."""

import math
import os

from hypothesis import settings
from hypothesis import strategies as st

from bayeslab import Beta, Gamma, Mixture, Normal, StudentT, TruncatedBeta

seeded = settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("BAYESLAB_EXAMPLES", "30")),
)


def magnitudes(low, high):
    """Numbers spread evenly over the orders of magnitude."""
    steps = st.integers(round(1000 * math.log10(low)), round(1000 * math.log10(high)))
    return steps.map(lambda step: 10 ** (step / 1000))


shapes = magnitudes(1e-3, 2e9) | st.sampled_from([0.5, 1.0, 1.001, 2.0, 30.0, 1000.0, 1e9])
scales = magnitudes(1e-6, 1e9)
rates = st.integers(0, 1000).map(lambda n: n / 1000) | magnitudes(1e-9, 1)
sizes = st.integers(0, 30) | magnitudes(1, 1e9).map(round)
levels = st.sampled_from([0.01, 0.5, 0.9, 0.95, 0.9999])
batches = st.builds(lambda n, rate: {"successes": round(n * rate), "trials": n}, sizes, rates)

betas = st.builds(Beta, shapes, shapes)
gammas = st.builds(Gamma, shapes, scales)
normals = st.builds(lambda z, sd: Normal(z * sd, sd), st.integers(-1000, 1000), scales)
students = st.builds(lambda df, n: StudentT(df, n.mean, n.sd), shapes, normals)
waits = st.builds(Gamma.waiting_time, gammas, sizes.map(lambda n: n + 1))
mixtures, gamma_mixtures, normal_mixtures = (
    st.builds(lambda a, b, w: Mixture((a, b), (w, 1 - w)), parts, parts, rates)
    for parts in (betas, gammas, normals)
)
truncations = st.builds(
    lambda base, ends: TruncatedBeta(base, *ends),
    betas,
    st.sampled_from([(0, 0.5), (0.5, 1), (0.2, 0.3), (0, 1), (0.01, 0.99), (0, 0.001)]),
)

FAMILIES = {
    "beta": betas,
    "gamma": gammas,
    "normal": normals,
    "student": students,
    "waiting time": waits,
    "mixture": mixtures | gamma_mixtures | normal_mixtures,
    "truncated": truncations,
}
