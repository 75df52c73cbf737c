"""How files and typed figures become the groups, and what goes with the data they replace."""

from bayeslab.core.data_form import DataForm, Findings
from bayeslab.core.formats import counted, listed
from bayeslab.core.groups import only
from bayeslab.core.model import Model
from bayeslab.core.page import fits_a_link
from bayeslab.core.prior_form import PriorForm
from bayeslab.core.settings import Changes, Settings
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.kinds import Kind
from bayeslab.inference.observations import VAGUE, Observations, Readings, Trials
from bayeslab.models.direction import LOWER, kept_direction
from bayeslab.topics.many_groups import uploads
from bayeslab.topics.many_groups.figures import GroupList
from bayeslab.topics.many_groups.groups import (
    CURRENCY,
    FIND,
    KIND,
    LISTS,
    MEANS,
    NOISE,
    NOUN,
    RATES,
    Groups,
    figures_in,
    full_names,
    has_readings,
    noun_of,
    story,
    words_of,
)
from bayeslab.topics.many_groups.slider import BY_THE_DATA, POOLING


def provenance(s: Settings) -> str:
    """A link has all that this page shows or none of it, so there is no word of rows now gone."""
    data, fits = MODELS[s[KIND]].data, fits_a_link(s[LISTS[s[KIND]]])
    source = data.provenance(s) if s.upload or data.rows(s) else ""
    return source + " They do not fit in a link, so a reload loses them." * (not fits)


def _in_all(s: Settings) -> list[Observations]:
    seen = figures_in(s)
    size = int(seen.sizes.sum())
    if seen.form == "rate":
        return [Trials(int(seen.values.sum()), size)]
    sd = float(seen.sizes @ seen.spreads / size)
    return [Readings(size, float(seen.sizes @ seen.values / size), sd)]


def _digest(s: Settings) -> str:
    names, evidence = full_names(figures_in(s), noun_of(s).one), MODELS[s[KIND]].evidence(s)
    return f"{counted(len(names), noun_of(s))} ({listed(list(names), 3)}), with {evidence}"


def _suggested(s: Settings) -> Changes:
    sample = s.upload.sample if s.upload else None
    currency = CURRENCY.fitted(sample.currency if sample else "")
    return {LOWER: bool(sample and sample.unwanted), CURRENCY: currency}


def _direction(before: Settings, after: Settings) -> Changes:
    had_data = not before.origins.keys().isdisjoint(LISTS.values())
    return kept_direction(before, after, had_data=had_data)


def _fresh(s: Settings) -> Changes:
    """New data get their own answer, whatever was asked of the last."""
    named = s.upload.sample.group_noun if s.upload else ""
    return {POOLING: BY_THE_DATA, FIND: "", NOUN: named}


class _PooledModel(Model):
    """Its prior is learnt from the groups, so there is none to state."""

    def posteriors(self, s: Settings) -> list[Distribution]:
        return Groups.of(s).pooled.posteriors

    def prior_in_words(self, s: Settings) -> str:
        return "Each group's prior is learnt from all the groups, from a start that is vague."


def _model(kind: Kind, control: GroupList, findings: Findings, hint: str) -> Model:
    data = DataForm(
        kind,
        f"A column that names each row's group (3 to 1,000 of them), and {hint}",
        [control],
        _in_all,
        lambda rows: {control: control.from_link(str(rows.once(uploads.figures_of)))},
        findings,
        fresh=_fresh,
        shipped=lambda s: told.rows if (told := story(s)) else None,
        suggested=_suggested,
        digest=_digest,
        asks=[LOWER],
        answers=_direction,
        in_a_link="A link holds every group's name and totals: whoever has it can read them all.",
        links_rows=True,
        purpose="groups",
    )
    return _PooledModel(PriorForm(lambda _: VAGUE, lambda _: {}), data, words_of)


MODELS = {
    "rate": _model(
        "rate", RATES, Findings([], lambda _: {}, []), "a yes or no, or a count and its total."
    ),
    "mean": _model(
        "measurement",
        MEANS,
        Findings(
            [only(has_readings, NOISE)], lambda rows: {NOISE: uploads.noise_of(rows)}, [MEANS]
        ),
        "a value; or a mean with its count and sd; or an estimate with its standard error.",
    ),
}
