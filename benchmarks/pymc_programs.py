"""Runs each program that the sampling page writes, as a user would. It needs PyMC installed."""

import subprocess
import sys

from bayeslab.core import links
from bayeslab.topics.sampling import pymc_model, target
from bayeslab.topics.sampling.page import PAGE
from benchmarks.common import table

# Settings of the sampling page that between them reach every line that its programs can hold.
PROGRAMS = {
    "a rate": "successes=4&trials=20",
    "rows that differ": "successes=400&trials=2000&variation=3&units=10",
    "two humps": "successes=6&trials=10&prior=0.5*beta(40,120);0.5*beta(120,40)",
    "a spike": "successes=14&trials=20&prior=0.5*spike(0.5);0.5*uniform(0,1)",
    "a cut mixture": "prior=0.7*normal(0,0.2);0.3*triangle(0.1,0.5,0.9);ceiling(0.6)",
    "a drawing": "prior=drawn(0,1,0,80,100,20,5);floor(0.1)",
    "chips": "prior=chips(0,0.5,1,5,0,3,1)",
    "a list": "prior=list(0.1:1,0.2:3,0.4:2)",
    "wrong answers": "model=misreported&successes=80&trials=1000",
    "a mean": "model=normal&mean_prior=laplace(36.5,0.3)",
    "a mean and its noise": "model=student",
    "the same, vague": "model=student&mean_vague=true&count=12&sample_mean=5000&sample_sd=30",
    "the same, with long tails": "model=student&mean_prior=student(36.5,0.2,3)",
    "counts": "model=poisson&rate_prior=lognormal(8,0.3)",
    "counts, vague": "model=poisson&rate_vague=true&events=2&exposure=5",
    "waits": "model=exponential",
    "serial numbers": "model=serials&drawn=60,30,90",
}


def _row(name: str) -> list[object]:
    settings, _ = links.read(PAGE, links.parsed(PROGRAMS[name]))
    exact, code = target.target(settings), pymc_model.in_pymc(settings).code
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    if run.returncode:
        return [name, run.stderr.strip().splitlines()[-1], ""]
    mean, sd = map(float, run.stdout.split()[-2:])
    return [name, f"{(mean - exact.mean) / exact.sd:+.3f}", f"{sd / exact.sd:.3f}"]


def main() -> None:
    header = ["Program", "Error of its mean, in sds", "Its sd over the exact one"]
    table("The sampling page's PyMC programs", header, map(_row, PROGRAMS))
