"""Practice problems. The package computes every answer; a seed picks the numbers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from bayeslab import Beta, Gamma, bayes_rule
from bayeslab.core.controls import Changes
from bayeslab.core.formats import brief, exact_percent, listed, number
from bayeslab.inference.arms.comparison import compare
from bayeslab.inference.classical import confidence_interval
from bayeslab.models.events import EVENTS, EXPOSURE
from bayeslab.models.priors import ALPHA, BETA, FLAT, GUESS, RATE_GUESS, RATE_WORTH, WORTH, notation
from bayeslab.models.rate import SUCCESSES, TRIALS
from bayeslab.models.stories import STORY
from bayeslab.topics.ab_test.setup import A, B
from bayeslab.topics.bayes_theorem import screening
from bayeslab.topics.conjugate_models import update as conjugate
from bayeslab.topics.quality_control.lots import LIMIT
from bayeslab.topics.sequential_updates import flips as sequence

T = TypeVar("T")
FAMILIES = ("Beta", "Gamma", "Normal", "Dirichlet")


@dataclass(frozen=True)
class Part:
    label: str
    # A number to type, or one of FAMILIES to choose.
    answer: float | str
    # Whether the answer is a rate or a chance, so that 77 can only mean 77%.
    share: bool = True


@dataclass(frozen=True)
class Problem:
    text: str
    parts: Sequence[Part]
    hint: str
    solution: Sequence[str]
    address: str
    settings: Changes = field(default_factory=dict)


class Numbers:
    """Seed 0 gives each problem's classic numbers, the first of every list of options."""

    def __init__(self, seed: int) -> None:
        # RandomState's stream is frozen, so a link gives the same problem in every release.
        self._random = np.random.RandomState(seed) if seed else None

    def pick(self, classic: T, *others: T) -> T:
        return (
            (classic, *others)[self._random.randint(len(others) + 1)] if self._random else classic
        )

    def whole(self, classic: int, low: int, high: int) -> int:
        return int(self._random.randint(low, high + 1)) if self._random else classic


def _n(x: float) -> str:
    return number(x, digits=3)


def _spam(numbers: Numbers) -> Problem:
    prior, hit, false = (
        numbers.pick(0.3, 0.1, 0.2, 0.4, 0.5),
        numbers.pick(0.8, 0.6, 0.7, 0.9),
        numbers.pick(0.1, 0.02, 0.05, 0.15, 0.2),
    )
    beliefs = bayes_rule([prior, 1 - prior], [[hit, false]])
    return Problem(
        f"{exact_percent(prior)} of your email is spam. The word “free” is in {exact_percent(hit)}"
        f" of spam and {exact_percent(false)} of the rest. An email has the word.",
        [Part("The chance that it is spam", beliefs.posteriors[0])],
        "Imagine 1,000 emails. How many have the word, and how many of those are spam?",
        [
            f"Spam with the word: {prior} × {hit} = {_n(prior * hit)}.",
            (
                f"All email with the word: {_n(prior * hit)} + {_n(1 - prior)} × {false} ="
                f" {_n(beliefs.evidence)}."
            ),
            f"Divide: {_n(prior * hit)} / {_n(beliefs.evidence)} = {_n(beliefs.posteriors[0])}.",
        ],
        "bayes_theorem",
        {
            screening.CASE: "spam",
            screening.PREVALENCE: prior,
            screening.SENSITIVITY: hit,
            screening.FALSE_ALARMS: false,
        },
    )


def _families(numbers: Numbers) -> Problem:
    parts = [
        Part(numbers.pick("A click rate", "The share of seeds that sprout", "A pass rate"), "Beta"),
        Part(numbers.pick("Calls an hour", "Typos a page", "Goals a match"), "Gamma"),
        Part(
            numbers.pick(
                "A mean weight, with known variance", "A mean height, with known variance"
            ),
            "Normal",
        ),
    ]
    turn = numbers.whole(0, 0, 2)
    return Problem(
        "Choose the conjugate prior for each unknown.",
        parts[turn:] + parts[:turn],
        "What values can the unknown take: 0 to 1, anything positive, or anything at all?",
        [
            f"{parts[0].label} lies between 0 and 1 and has a binomial likelihood: Beta.",
            f"{parts[1].label} is a positive rate with a Poisson likelihood: Gamma.",
            f"{parts[2].label}, has a normal likelihood: Normal.",
        ],
        "conjugate_models",
    )


def _peaks(numbers: Numbers) -> Problem:
    trials = numbers.pick(100, 20, 40, 50)
    successes = numbers.whole(30, 2, trials - 2)
    priors = [Beta(1, 1), Beta(5, 5), Beta(1, 9), Beta(9, 1)]
    posteriors = [prior.update(successes=successes, trials=trials) for prior in priors]
    peaks = [posterior.mode or 0.0 for posterior in posteriors]
    return Problem(
        f"You see {successes} successes in {trials} trials. Find the MLE, and the MAP under each"
        " prior.",
        [
            Part("MLE", successes / trials),
            *(Part(f"MAP under {notation(p)}", x) for p, x in zip(priors, peaks, strict=True)),
        ],
        "Add the successes to α and the failures to β. The peak is at (α − 1) / (α + β − 2).",
        [
            f"MLE: {successes} / {trials} = {_n(successes / trials)}.",
            *(
                f"{notation(prior)} becomes {notation(p)}: {brief(p.alpha - 1)} /"
                f" {brief(p.worth - 2)} = {_n(x)}."
                for prior, p, x in zip(priors, posteriors, peaks, strict=True)
            ),
            "The flat prior gives the MLE. Each other prior pulls the peak its own way.",
        ],
        "map_vs_mle",
        {SUCCESSES: successes, TRIALS: trials, ALPHA: 5.0, BETA: 5.0},
    )


def _days(numbers: Numbers) -> Problem:
    buyers = [numbers.whole(classic, 1, 8) for classic in (3, 5, 4)]
    posterior = FLAT.update(successes=sum(buyers), trials=30)
    low, high = posterior.interval(0.95)
    return Problem(
        f"On three days, {listed([str(n) for n in buyers])} of 10 visitors buy. Start from a flat"
        " prior.",
        [
            Part("The posterior mean", posterior.mean),
            Part("Low end of the 95% interval", low),
            Part("High end", high),
        ],
        "Only the totals matter. The interval has no simple formula: read it off the page.",
        [
            (
                f"In all, {sum(buyers)} buy and {30 - sum(buyers)} do not, so Beta(1, 1) becomes"
                f" {notation(posterior)}."
            ),
            f"Its mean is {brief(posterior.alpha)} / 32 = {_n(posterior.mean)}.",
            f"Cutting 2.5% from each tail leaves {_n(low)} to {_n(high)}.",
        ],
        "sequential_updates",
        {
            sequence.SOURCE: "entered",
            sequence.ENTERED: " ".join(f"{n}/10" for n in buyers),
            sequence.STEP: 3,
            STORY: "buyers",
        },
    )


def _wald(numbers: Numbers) -> Problem:
    trials = numbers.pick(50, 25, 40, 100)
    heads = numbers.whole(30, trials // 4, 3 * trials // 4)
    low, high = confidence_interval("wald", successes=heads, trials=trials, level=0.95)
    mean, rate = FLAT.update(successes=heads, trials=trials).mean, heads / trials
    return Problem(
        f"A coin lands heads {heads} times in {trials} flips.",
        [
            Part("Low end of the 95% Wald interval", low),
            Part("High end", high),
            Part("Posterior mean, from a flat prior", mean),
        ],
        "Wald: the share ± 1.96 × √(share × (1 − share) / n). A flat prior adds one head and one"
        " tail.",
        [
            (
                f"{_n(rate)} ± 1.96 × √({_n(rate)} × {_n(1 - rate)} / {trials}) gives {_n(low)} to"
                f" {_n(high)}."
            ),
            f"The posterior mean is {heads + 1} / {trials + 2} = {_n(mean)}.",
        ],
        "frequentist_vs_bayesian",
        {SUCCESSES: heads, TRIALS: trials},
    )


def _worth(numbers: Numbers) -> Problem:
    guess, worth, successes = (
        numbers.pick(0.2, 0.3, 0.4, 0.6, 0.7),
        numbers.pick(20, 10, 30, 50),
        numbers.whole(7, 1, 9),
    )
    prior = Beta.from_guess(guess, worth=worth)
    posterior = prior.update(successes=successes, trials=10)
    return Problem(
        f"Your best guess is {exact_percent(guess)}, worth {worth} flips. Then you see {successes}"
        " heads in 10.",
        [
            Part("α of your prior", prior.alpha, False),
            Part("β of your prior", prior.beta, False),
            Part("The posterior mean", posterior.mean),
        ],
        f"Treat the prior as {worth} flips that you have already seen.",
        [
            f"α = {guess} × {worth} and β is the rest, so the prior is {notation(prior)}.",
            (
                f"The posterior is {notation(posterior)}, with mean {brief(posterior.alpha)} /"
                f" {worth + 10} = {_n(posterior.mean)}."
            ),
        ],
        "prior_gallery",
        {
            ALPHA: round(prior.alpha, 9),
            BETA: round(prior.beta, 9),
            SUCCESSES: successes,
            TRIALS: 10,
        },
    )


def _calls(numbers: Numbers) -> Problem:
    shape, hours = numbers.pick(10, 4, 6, 8), numbers.pick(5, 3, 4, 9)
    calls = numbers.whole(55, 4 * hours, 14 * hours)
    posterior = Gamma(shape, 1).update(events=calls, exposure=hours)
    return Problem(
        f"Your prior for calls an hour is Gamma({shape}, 1). You count {calls} calls in {hours}"
        " hours.",
        [Part("The posterior mean, in calls an hour", posterior.mean, False)],
        "Add the calls to the shape and the hours to the rate. The mean is shape / rate.",
        [
            f"The posterior is {notation(posterior)}, with mean {shape + calls} / {hours + 1} ="
            f" {_n(posterior.mean)}."
        ],
        "conjugate_models",
        {
            conjugate.MODEL: "poisson",
            STORY: "calls",
            RATE_GUESS: shape,
            RATE_WORTH: 1,
            EVENTS: calls,
            EXPOSURE: hours,
        },
    )


def _ab(numbers: Numbers) -> Problem:
    visitors = numbers.pick(200, 100, 400)
    a = numbers.whole(20, 12, 30)
    b = a + numbers.whole(9, 2, 12)
    arms = [FLAT.update(successes=n, trials=visitors) for n in (a, b)]
    best = compare(arms).best[1]
    return Problem(
        f"A converts {a} of {visitors} visitors, and B {b} of {visitors}. Both start from a flat"
        " prior.",
        [Part("The posterior mean of B", arms[1].mean), Part("The chance that B is better", best)],
        "The mean is (conversions + 1) / (visitors + 2). The chance is an integral: read it off the"
        " page.",
        [
            f"A is {notation(arms[0])} and B is {notation(arms[1])}, with mean {_n(arms[1].mean)}.",
            f"Summing over every pair of rates in which B's is higher gives {_n(best)}.",
        ],
        "ab_test",
        {A.successes: a, A.trials: visitors, B.successes: b, B.trials: visitors},
    )


def _clean(numbers: Numbers) -> Problem:
    items, limit = numbers.whole(20, 8, 40), numbers.pick(0.1, 0.02, 0.05, 0.08)
    posterior = FLAT.update(successes=0, trials=items)
    over = posterior.prob_above(limit)
    return Problem(
        f"You inspect {items} items and find no defect. Start from a flat prior.",
        [
            Part("The posterior mean of the defect rate", posterior.mean),
            Part(f"The chance that it is over {exact_percent(limit)}", over),
        ],
        "For Beta(1, β), the chance of being over x is (1 − x) to the power β.",
        [
            (
                f"The posterior is {notation(posterior)}, with mean 1 / {items + 2} ="
                f" {_n(posterior.mean)}."
            ),
            (
                f"The chance is {_n(1 - limit)}^{items + 1} = {_n(over)}. A clean sample proves"
                " less than it seems to."
            ),
        ],
        "quality_control",
        {SUCCESSES: 0, TRIALS: items, LIMIT: limit, GUESS: 0.5, WORTH: 2.0},
    )


KINDS: Mapping[str, tuple[str, Callable[[Numbers], Problem]]] = {
    "spam": ("A spam filter", _spam),
    "family": ("Choose the prior", _families),
    "map": ("MAP against MLE", _peaks),
    "days": ("Three days of buyers", _days),
    "wald": ("Two intervals", _wald),
    "worth": ("What a prior is worth", _worth),
    "calls": ("Calls an hour", _calls),
    "ab": ("An A/B test", _ab),
    "clean": ("A clean sample", _clean),
}
