"""The arms, the model and the verdict that a test's settings describe."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from bayeslab.core.data_form import DataForm, Findings
from bayeslab.core.formats import Unit, brief, counted, exact, number
from bayeslab.core.groups import only
from bayeslab.core.model import Model
from bayeslab.core.own_words import renamed
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Settings
from bayeslab.core.wording import Wording
from bayeslab.data.classics import ORANGE_JUICE
from bayeslab.errors import InputError
from bayeslab.inference.arms.verdict import Verdict, decide
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.kinds import Kind
from bayeslab.inference.observations import VAGUE, Belief, Events, Observations, Readings, Trials
from bayeslab.models.allowance import UNITS, VARIED_BY, Trust
from bayeslab.models.direction import LOWER
from bayeslab.models.mean import guessed_noise
from bayeslab.models.rate import check_counts
from bayeslab.topics.ab_test import priors, setup, uploads
from bayeslab.topics.ab_test.setup import ADJUSTMENTS, FIGURES, METRIC, REVERSED, VARIATIONS


def arm(
    kind: Kind, result: float, size: float, sd: float, shift: float, trust: Trust
) -> Observations:
    """One arm's data, with `shift` added to its rate or mean."""
    if kind == "measurement":
        return Readings(int(size), result + shift, sd, **trust)
    events = max(round(result + shift * size), 0)
    if kind == "rate":
        return Trials(min(events, int(size)), int(size), **trust)
    return Events(events, size, **trust)


def _check(s: Settings, at: int, result: float, size: float, sd: float) -> None:
    kind, vague = setup.kind(s), priors.prior_of(s, at) is VAGUE
    name = setup.names(s)[at]
    if kind == "rate":
        check_counts(int(result), int(size), words(s), f"{name}: ")
    elif vague and (size < 2 if kind == "measurement" else not size):
        needs = "at least 2 values" if kind == "measurement" else "some exposure"
        raise InputError(
            f"{name} has {counted(size, words(s).sizes)}, and a vague prior needs {needs}."
            + " If its row is a total, say which column it is out of." * (size == 1)
        )
    elif vague and kind == "measurement" and not sd:
        found, remedy = f"values of {name} are {exact(result)}", "Add values, or state a prior."
        if setup.judges(s):
            found += "" if result or s.is_renamed else ": it has no sale yet"
            remedy = "Keep testing, or compare the conversion rates."
        raise InputError(
            f"All {size:,.0f} {found}. That says nothing of how much they vary. {remedy}"
        )
    elif size and 0 < sd / size**0.5 < 1e-11 * abs(result):
        raise InputError(
            f"{name}'s spread of {exact(sd)} is lost beside a mean of {exact(result)}. "
            "Subtract the same round number from every value."
        )


def arms(s: Settings) -> list[Observations]:
    kind, made = setup.kind(s), []
    for i in range(s[setup.ARMS]):
        result, size, sd, *_ = [*(s[column[i]] for column in FIGURES[kind]), 0.0]
        _check(s, i, result, size, sd)
        trust: Trust = {"variation": s[VARIATIONS[i]], "units": s[UNITS] // s[setup.ARMS]}
        made.append(arm(kind, result, size, sd, s[ADJUSTMENTS[i]], trust))
    return made


def _digest(s: Settings) -> str:
    kind, lines = setup.kind(s), []
    for i, name in enumerate(setup.names(s)):
        result, size = (s[column[i]] for column in FIGURES[kind][:2])
        summed = f"{brief(result)} in {brief(size)} ({unit(s).show(result / size)})"
        mean = f"mean {number(result, digits=5)} of {size:,}"
        lines.append(f"{name}: {mean if kind == 'measurement' else summed}")
    return "; ".join(lines)


def _suggested(s: Settings) -> Changes:
    """The direction, the currency, the noise, and the control to plan a new test from."""
    kind = setup.kind(s)
    result, size, *sd = (s[column[0]] for column in FIGURES[kind])
    starts = [result if sd else result / (size or 1), *sd]
    planned: Changes = {
        box: min(max(float(f"{value:.3g}"), box.low), box.high)
        for box, value in zip(setup.PLANNED_FROM[kind], starts, strict=True)
    }
    noise = guessed_noise(math.sqrt(fmean(each**2 for each in s[setup.SDS]))) if sd else {}
    currency = setup.MEAN_CURRENCY.fitted(s.upload.sample.currency if s.upload else "")
    unwanted = bool(s.upload and s.upload.sample.unwanted)
    return {**planned, **noise, LOWER: unwanted, setup.MEAN_CURRENCY: currency}


_JUICE = Rows(replace(ORANGE_JUICE, groups=ORANGE_JUICE.segments, segments=None))
_FOUND = [
    *setup.ALLOWANCES,
    only(lambda s: s[UNITS] > 0, UNITS, VARIED_BY),
    only(lambda s: bool(s[setup.WITHIN]) or s[setup.UNEVEN], setup.WITHIN, setup.UNEVEN),
    REVERSED,
]


def updated(s: Settings, each: Sequence[Belief]) -> list[Distribution]:
    """The arms' posteriors under these priors."""
    return [seen.posterior(prior) for seen, prior in zip(arms(s), each, strict=True)]


class _ArmsModel(Model):
    """Its `prior` is that of the arms that have none of their own."""

    def posteriors(self, s: Settings) -> list[Distribution]:
        return updated(s, priors.of_each(s))

    def prior_in_words(self, s: Settings) -> str:
        if not any(priors.has_own(s)):
            return super().prior_in_words(s)
        return " ".join(
            f"{name}: {model_of(s, i).prior_in_words(s)}" for i, name in enumerate(setup.names(s))
        )


def model_of(s: Settings, at: int) -> Model:
    """The model of one arm alone."""
    alone = replace(model(s).data, observations=lambda s: arms(s)[at : at + 1])
    return Model(priors.OWN[s[METRIC]][at], alone, model(s).words)


def _model(metric: str, wording: Wording, hint: str, neutral: Wording | None = None) -> Model:
    """`neutral` is the wording where there is no verdict, if that differs."""
    is_mean = wording.kind == "measurement"
    data = DataForm(
        wording.kind,
        f"{hint} Name the arm in a column, or give a file or sheet for each arm.",
        setup.TABLE,
        arms,
        uploads.totals,
        Findings(_FOUND, uploads.findings, [FIGURES[wording.kind][1], setup.ARMS]),
        shipped=lambda _: _JUICE,
        suggested=_suggested,
        names=setup.NAMES,
        digest=_digest,
        asks=[setup.SPLIT, only(setup.judges, LOWER), *[setup.MEAN_CURRENCY] * is_mean],
        purpose="arms",
    )

    def worded(s: Settings) -> Wording:
        chosen = wording if setup.judges(s) else neutral or wording
        return renamed(replace(chosen, currency=s[setup.MEAN_CURRENCY] * is_mean), s)

    return _ArmsModel(priors.SHARED[metric], data, worded)


MODELS = {
    "rate": _model(
        "rate",
        Wording("rate", "the conversion rate", "conversions", "visitors"),
        "A row for each visitor or trial, or rows of totals.",
        Wording("rate", "the rate", "events", "trials"),
    ),
    "count": _model(
        "count",
        Wording("count", "the event rate", "events", "units of exposure"),
        "Rows of events, with their exposure.",
    ),
    "mean": _model(
        "mean", Wording("measurement", "the mean", "", "values"), "One value in each row."
    ),
}


def model(s: Settings) -> Model:
    return MODELS[s[METRIC]]


def by_prior(s: Settings) -> dict[str, Model]:
    """The page's model with the shared prior's form, and then with each arm's."""
    shared = "Any without its own" if any(priors.has_own(s)) else f"Every {setup.noun(s)}"
    own = zip(setup.names(s), priors.OWN[s[METRIC]], strict=False)
    return {shared: model(s)} | {f"Only {n}": replace(model(s), prior_form=form) for n, form in own}


def words(s: Settings) -> Wording:
    return model(s).words(s)


def unit(s: Settings) -> Unit:
    return model(s).unit(s)


def verdict(s: Settings, each: list[Belief] | None = None) -> Verdict:
    """With a prior for `each` arm, what those would conclude in place of the page's."""
    result = decide(arms(s), each or priors.of_each(s), setup.rule(s))
    return replace(result, outcome="wait", waiting_for="balance") if s[REVERSED] else result


def challenger(result: Verdict) -> int:
    """The arm that is likeliest to beat the control."""
    return max(
        range(1, len(result.posteriors)),
        key=lambda i: (i == result.leader, result.comparison.best[i]),
    )
