"""A rate, from yes and no answers that are wrong at known rates."""

from dataclasses import replace

from bayeslab.core import spacing
from bayeslab.core.controls import share
from bayeslab.core.formats import exact_percent, percent
from bayeslab.core.formulas import formula
from bayeslab.core.scene import Fact
from bayeslab.core.settings import Settings
from bayeslab.core.textbook import term
from bayeslab.core.wording import Wording
from bayeslab.inference.observations import Misreported
from bayeslab.models import allowance
from bayeslab.models.rate import BY_SHAPES, RATE_DATA, trials_seen

FALSE_YES = share(
    "false_yes",
    lambda s: term(s, "False yeses", "False positive rate"),
    0.05,
    spacing.shares(0.5),
    low=0,
    high=1,
    help="The chance that a true no is reported as yes: 100% less the specificity.",
)
FALSE_NO = share(
    "false_no",
    lambda s: term(s, "False noes", "False negative rate"),
    0.1,
    spacing.shares(0.5),
    low=0,
    high=1,
    help="The chance that a true yes is reported as no: 100% less the sensitivity.",
)


def _seen(s: Settings) -> Misreported:
    seen = trials_seen(s)
    return Misreported(seen.successes, seen.trials, s[FALSE_YES], s[FALSE_NO], **allowance.trust(s))


def _words(s: Settings) -> Wording:
    words = BY_SHAPES.words(s)
    return replace(words, subject=f"the true {words.subject.removeprefix('the ')}")


MODEL = replace(BY_SHAPES, data=replace(RATE_DATA, observations=lambda s: [_seen(s)]), words=_words)


def at_face_value(s: Settings) -> list[Fact]:
    seen = _seen(s)
    return [Fact("At face value", percent(seen.successes / seen.trials))] if seen.trials else []


def steps(s: Settings) -> list[tuple[str, str]]:
    """The likelihood, which is all that differs from that of true answers."""
    seen, yes = _seen(s), r"q = #1 \times \theta + #2 \times (1 - \theta)"
    counts = (n / seen.variation for n in (seen.successes, seen.trials - seen.successes))
    return [
        (
            f"Chance that an answer is yes, at a true rate {formula('θ')}",
            formula(yes, exact_percent(1 - s[FALSE_NO]), exact_percent(s[FALSE_YES])),
        ),
        ("Likelihood, but for a constant", formula(r"\likelihood{q^{#1} (1 - q)^{#2}}", *counts)),
    ]
