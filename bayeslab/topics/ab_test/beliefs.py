"""Each arm's prior and posterior, as the views with a verdict and those without both give them."""

from collections.abc import Sequence

from bayeslab.core import styles
from bayeslab.core.charts import Axis
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.formats import brief, capital, listed, signed
from bayeslab.core.formulas import formula
from bayeslab.core.page import TEXTBOOK
from bayeslab.core.scene import Fact, Scene, Table, strong
from bayeslab.core.settings import Settings
from bayeslab.core.textbook import term
from bayeslab.core.wording import notation
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.observations import VAGUE, Belief
from bayeslab.models import sensitivity
from bayeslab.models.intervals import level, plausible
from bayeslab.models.rate import FLAT
from bayeslab.models.sensitivity import prior_name
from bayeslab.models.updating import centre
from bayeslab.models.working import discount
from bayeslab.topics.ab_test import arms, priors, setup

_MOST_IN_A_SENTENCE = 3


def _shared(each: Sequence[Belief]) -> bool:
    return all(prior == each[0] for prior in each)


def named(each: Sequence[Belief], s: Settings) -> str:
    """The arms' priors in notation, once where they are all the same."""
    if _shared(each):
        return prior_name(each[0])
    pairs = zip(setup.names(s), each, strict=True)
    return "; ".join(f"{name}: {prior_name(prior)}" for name, prior in pairs)


def prior_fact(s: Settings) -> Fact:
    each = priors.of_each(s)
    if not _shared(each):
        return Fact("Priors", named(each, s) if len(each) == 2 else "not all alike", styles.PRIOR)
    is_flat = each[0] == FLAT and not s[TEXTBOOK]
    return Fact("Prior", "flat" if is_flat else named(each, s), styles.PRIOR)


def estimates(posteriors: Sequence[Distribution], s: Settings) -> list[Fact]:
    unit, facts = arms.unit(s), []
    for i, (name, belief) in enumerate(zip(setup.names(s), posteriors, strict=True)):
        low, high = plausible(belief, s)
        facts.append(Fact(name, unit.show(belief.mean, high - low), styles.series(i)))
    return facts


def alternatives(s: Settings) -> dict[str, list[Belief]]:
    """The arms' priors, then those that it is fair to compare them with.

    Beside an arm with a stated prior, one with a vague prior keeps it.
    """
    each = [sensitivity.alternatives(arms.model_of(s, i), s) for i in range(s[setup.ARMS])]
    names = next((own for own in each if own["Yours"] is not VAGUE), each[0])
    return {name: [own.get(name, own["Yours"]) for own in each] for name in names}


def steps(s: Settings) -> list[tuple[str, str]]:
    """From each arm's prior to its posterior."""
    each, words, raw = priors.of_each(s), arms.words(s), s[setup.FIGURES[setup.kind(s)][0]]
    stated = [formula(r"\prior{#1}", prior_name(prior)) for prior in each]
    rows = [(f"Prior for every {setup.noun(s)}", stated[0])] if _shared(each) else []
    for i, (name, seen) in enumerate(zip(setup.names(s), arms.arms(s), strict=True)):
        if not _shared(each):
            rows.append((f"{name}: prior", stated[i]))
        if shift := s[setup.ADJUSTMENTS[i]]:
            rows.append(
                (
                    f"{name}: over the same mix of {s[setup.WITHIN] or 'units'} as the others",
                    f"{signed(words.unit.gap(shift))}, so {brief(raw[i])} → {brief(seen.outcome)}",
                )
            )
        rows += [(f"{name}: {step}", text) for step, text in discount(seen, words)]
        posterior = formula(r"\posterior{#1}", notation(seen.posterior(each[i])))
        rows.append((f"{name}: {words.evidence(seen)}", posterior))
    return rows


def before_and_after(s: Settings) -> Scene:
    names, words, each, seen = setup.names(s), arms.words(s), priors.of_each(s), arms.arms(s)
    posteriors, unit = arms.updated(s, each), words.unit
    spans = [plausible(belief, s) for belief in posteriors]
    drawn = [
        Curve(name, belief, styles.series(i), spans[i], lead=True)
        for i, (name, belief) in enumerate(zip(names, posteriors, strict=True))
    ]
    titles = ["Prior"] if _shared(each) else [f"Prior for {name}" for name in names]
    drawn += [
        Curve(title, arm.marginal(prior), styles.PRIOR)
        for title, arm, prior in zip(titles, seen, each, strict=False)
        if prior is not VAGUE
    ]
    ranges = [f"{strong(at.words(unit))} for {name}" for name, at in zip(names, spans, strict=True)]
    answer = (
        f"The {level(s)} plausible range of {words.subject} is"
        f" {listed(ranges, _MOST_IN_A_SENTENCE)}."
    )
    header = [
        *(capital(setup.noun(s)), "Prior", "Data", "Posterior"),
        term(s, "Best guess now", "Posterior mean"),
    ]
    rows = [
        [name, prior_name(prior), words.evidence(arm), notation(now), centre(now, unit, span)]
        for name, prior, arm, now, span in zip(names, each, seen, posteriors, spans, strict=True)
    ]
    if len(names) > _MOST_IN_A_SENTENCE:
        header.append(f"{level(s)} plausible range")
        rows = [[*row, span.words(unit)] for row, span in zip(rows, spans, strict=True)]
    chart = density_chart("", answer, Axis(words.axis, *window(drawn), unit), drawn)
    return Scene(answer, charts=[chart], tables=[Table("Before and after", header, rows)])
