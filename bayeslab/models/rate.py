"""Beta-Binomial: a rate, from successes among trials."""

from dataclasses import replace

from bayeslab.core import spacing
from bayeslab.core.controls import Number, amount, count, share
from bayeslab.core.data_form import DataForm
from bayeslab.core.formats import counted
from bayeslab.core.model import Model
from bayeslab.core.prior_form import PARAMETERS, SURE, PriorForm, Statement
from bayeslab.core.settings import Changes, Settings
from bayeslab.core.shape import Shape
from bayeslab.core.wording import Wording
from bayeslab.errors import InputError
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.observations import Observations, Trials
from bayeslab.models import allowance
from bayeslab.models.priors import by_mean_and_sd, by_quantiles, by_range, guess_of, worth_of
from bayeslab.models.stories import OWN, STORY, rows_for, story, worded, words_for

FLAT = Beta(1, 1)


def _shapes(anchor: float) -> list[float]:
    return spacing.evenly(0.5, 40, 0.5) if 0.5 <= anchor <= 40 else spacing.ratios(0.1, 100)(anchor)


ALPHA = amount("alpha", worded("rate", "prior {events}", "α"), 1, _shapes, low=0.001, high=1e9)
BETA = amount("beta", worded("rate", "prior {others}", "β"), 1, _shapes, low=0.001, high=1e9)
GUESS = guess_of("guess", "Prior guess", 0.5)
WORTH = worth_of("worth", worded("rate", "prior worth, in {sizes}"), 2)
SHAPE = Shape("prior", "The prior's shape", "", low=0, high=1)
NAMED_BETAS = {
    "Flat: every rate alike": FLAT,
    "Jeffreys: let the data speak": Beta(0.5, 0.5),
    "Probably not extreme": Beta(2, 2),
    "Probably low": Beta(3, 7),
    "Probably high": Beta(7, 3),
    "Close to a half": Beta(30, 30),
}


def guessed_beta(rate: float, worth: float) -> Beta:
    """Rounded, so that a guess of 10% worth 10 is exactly Beta(1, 9)."""
    prior = Beta.from_guess(rate, worth=worth)
    return Beta(float(f"{prior.alpha:.12g}"), float(f"{prior.beta:.12g}"))


def beta_form(guess: Number[float] | None = None) -> PriorForm:
    """With a `guess` control the sliders are a guess and its worth; otherwise α and β."""
    in_ppm = guess.in_ppm if guess else None
    by_guess = Statement(
        "A guess",
        (guess or GUESS, WORTH),
        lambda prior, _: (prior.mean, prior.worth),
        lambda rate, worth, _: guessed_beta(rate, worth),
    )

    def box(key: str, label: str) -> Number[float]:
        return replace(share(key, label, 0.5, low=1e-12), in_ppm=in_ppm)

    ranged = by_range(box, lambda low, high, _: Beta.from_range(low, high, level=SURE))
    raw = Statement(
        PARAMETERS, (ALPHA, BETA), lambda p, _: (p.alpha, p.beta), lambda a, b, _: Beta(a, b)
    )
    statements = [by_guess, ranged, raw] if guess else [raw, by_guess, ranged]
    statements += [
        by_mean_and_sd(box, lambda mean, sd, _: Beta.from_mean_sd(mean, sd)),
        by_quantiles(box, lambda lower, upper, _: Beta.from_quantiles(lower, upper)),
    ]

    def moved_to(place: float, s: Settings) -> Beta:
        """A Beta worth 2 or less has no peak to move, and its mean moves instead."""
        worth = statements[0].belief(s).worth
        mean = (1 + place * (worth - 2)) / worth if worth > 2 else place
        return guessed_beta(min(max(float(f"{mean:.3g}"), 1e-9), 0.999), worth)

    flat: Changes = {guess: 0.5, WORTH: 2} if guess else {ALPHA: 1, BETA: 1}
    shape = replace(SHAPE, in_ppm=in_ppm) if in_ppm else SHAPE
    return PriorForm(
        statements[0].belief,
        lambda _: flat,
        statements,
        NAMED_BETAS,
        shape=shape,
        moved_to=moved_to,
    )


TRIALS = count("trials", worded("rate", "{sizes}"), 10, spacing.sizes)
SUCCESSES = count("successes", worded("rate", "{events}"), 7, spacing.counts(), of=TRIALS)


def check_counts(successes: int, trials: int, words: Wording, where: str = "") -> None:
    if successes > trials:
        raise InputError(
            f"{where}{counted(successes, words.events)} cannot come from "
            f"{counted(trials, words.sizes)}. Lower the {words.events} or raise the {words.sizes}."
        )


def trials_seen(s: Settings) -> Trials:
    check_counts(s[SUCCESSES], s[TRIALS], story(s, "rate"))
    return Trials(s[SUCCESSES], s[TRIALS], **allowance.trust(s))


def counts_of(seen: Observations) -> tuple[int, int]:
    """The successes and trials, as they were seen."""
    return int(seen.outcome), int(seen.size)


RATE_DATA = DataForm(
    "rate",
    "A row for each trial (1/0, yes/no or any two labels), or rows of successes and trials.",
    [SUCCESSES, TRIALS],
    lambda s: [trials_seen(s)],
    lambda rows: {SUCCESSES: int(rows.sample.values.sum()), TRIALS: int(rows.sample.sizes.sum())},
    allowance.findings(TRIALS),
    lambda _: {STORY: OWN},
    rows_for("rate"),
)
BY_SHAPES = Model(beta_form(), RATE_DATA, words_for("rate"))
BY_GUESS = Model(beta_form(GUESS), RATE_DATA, words_for("rate"))
