"""The groups that the settings describe: their controls, their words and their pooled posterior."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from bayeslab.core.controls import Choice, Text
from bayeslab.core.data_form import DataForm, Findings
from bayeslab.core.formats import counted, listed, number
from bayeslab.core.groups import only
from bayeslab.core.model import Model
from bayeslab.core.own_words import renamed
from bayeslab.core.prior_form import PriorForm
from bayeslab.core.settings import Changes, Settings
from bayeslab.core.wording import Wording
from bayeslab.data.mapping.groups import MOST_GROUPS
from bayeslab.errors import quoted
from bayeslab.inference.distributions.distribution import Distribution
from bayeslab.inference.kinds import Kind
from bayeslab.inference.observations import VAGUE, Observations, Readings, Trials
from bayeslab.inference.pooling import Pooled, noise, pool_means, pool_rates, pool_readings
from bayeslab.inference.pooling.ranking import Ranking
from bayeslab.models.direction import LOWER
from bayeslab.topics.many_groups import shipped, uploads
from bayeslab.topics.many_groups.figures import Figures, Form, GroupList

KIND = Choice("kind", "What is compared?", "rate", {"rate": "Rates", "mean": "Means"})
RATES = GroupList(
    "rates",
    "Each group, like “North: 12/40; South: 8/35; West: 20/52”",
    shipped.STORES.text,
    120 * MOST_GROUPS,
    forms=("rate",),
)
MEANS = GroupList(
    "means",
    "Each group, like “North: 76 sd 19.7 n 5; …” or “North: 28 se 15; …”",
    shipped.SCHOOLS.text,
    120 * MOST_GROUPS,
    forms=("readings", "estimate"),
)
NOISE = Choice(
    "noise",
    "The noise in a reading is",
    "auto",
    {
        "auto": "As the figures suggest",
        "same": "The same in every group",
        "own": "Each group's own",
        "skewed": "Skewed, as spend is",
    },
)
RARE = Choice(
    "rare",
    "For a few groups of rare rates, use",
    "auto",
    {"auto": "A prior that suits any scale", "book": "The textbook's prior, which hardly pools"},
)
FIND = Text("find", "Find one by name", "", 40)
CURRENCY = Text("currency", "Currency, if it is money", "", 8)
_LISTS = {"rate": RATES, "mean": MEANS}
_OWN_WORDS: dict[Form, Wording] = {
    "rate": Wording("rate", "the rate", "successes", "trials"),
    "readings": Wording("measurement", "the mean", "", "readings"),
    "estimate": Wording("measurement", "the estimate", "", "estimates"),
}
_ALLOWED_FOR = {
    "rare": "The textbook's prior hardly pools so few and such extreme rates, so this one is"
    " scale-free (see More).",
    "own": "Some groups are noisier than others, and those are pulled further.",
    "skewed": "The values have a long tail, so one large one counts for less.",
}


def _figures(s: Settings) -> Figures:
    control = _LISTS[s[KIND]]
    return control.figures(s[control])


def story(s: Settings) -> shipped.Story | None:
    return shipped.BY_TEXT.get(s[_LISTS[s[KIND]]])


def has_readings(s: Settings) -> bool:
    return _figures(s).form == "readings"


def _words(s: Settings) -> Wording:
    form, told = _figures(s).form, story(s)
    words = renamed(told.words if told else _OWN_WORDS[form], s)
    sizes = "estimates" if form == "estimate" else words.sizes
    return replace(words, sizes=sizes, currency=s[CURRENCY] * (form != "rate"))


@lru_cache(maxsize=16)
def _fit(seen: Figures, chosen: str) -> tuple[Pooled, str]:
    """The posterior, and what it allows for, given the option for the noise or the prior."""
    counts, values, sds = seen.sizes / seen.variations, seen.values, seen.spreads
    if seen.form == "rate":
        usual = pool_rates(values / seen.variations, counts)
        rare = chosen == "auto" and noise.pool_if_rare(values / seen.variations, counts, usual)
        return (rare, "rare") if rare else (usual, "same")
    if seen.form == "estimate":
        return pool_means(values, sds), "same"
    if chosen == "auto" and noise.seems_skewed(seen.sizes, values, sds):
        chosen = "skewed"
    elif chosen == "auto":
        chosen = "own" if noise.noise_differs(seen.sizes, sds) else "same"
    pool = {"same": pool_readings, "own": noise.pool_unequal, "skewed": noise.pool_amounts}[chosen]
    return pool(counts, values, sds), chosen


@dataclass(frozen=True)
class Groups:
    """All that a view needs."""

    seen: Figures
    pooled: Pooled
    words: Wording
    # What they are: "stores".
    noun: str
    lower_is_better: bool
    allowance: str
    # The name, or part of one, that the user is looking for.
    wanted: str

    @classmethod
    def of(cls, s: Settings) -> "Groups":
        seen, told = _figures(s), story(s)
        pooled, allowance = _fit(seen, s[RARE if seen.form == "rate" else NOISE])
        noun = told.noun if told else "groups"
        return cls(seen, pooled, _words(s), noun, s[LOWER], allowance, s[FIND])

    @cached_property
    def found(self) -> int | None:
        """The group with the shortest name that holds what is wanted."""
        wanted, names = self.wanted.casefold(), self.seen.names
        fitting = (at for at, name in enumerate(names) if wanted in name.casefold())
        return min(fitting, key=lambda at: len(names[at]), default=None) if wanted else None

    @property
    def alerts(self) -> list[str]:
        is_missing = bool(self.wanted) and self.found is None
        return [f"No {self.one} has {quoted(self.wanted)} in its name."] * is_missing

    @property
    def one(self) -> str:
        return self.noun.removesuffix("s")

    @property
    def sign(self) -> int:
        """What turns a value into a merit."""
        return -1 if self.lower_is_better else 1

    @property
    def ranking(self) -> Ranking:
        return self.pooled.ranking(lowest_first=self.lower_is_better)

    def show(self, value: float) -> str:
        """With the digits that tell the groups apart."""
        return self.words.unit.show(value, float(self.pooled.raw.std()))

    def size(self, at: int) -> str:
        """What a group's figure rests on."""
        if self.seen.form == "estimate":
            return f"±{number(self.seen.spreads[at], digits=2)}"
        return f"{self.seen.sizes[at]:,.0f}"

    @property
    def size_name(self) -> str:
        return "standard error" if self.seen.form == "estimate" else self.words.sizes

    @property
    def allowed_for(self) -> str:
        widest = float(self.seen.variations.max())
        varied = (
            "A group's rows differ by more than chance, so it counts for up to"
            f" {number(widest, digits=2)} times less than its total suggests."
        )
        return f"{_ALLOWED_FOR.get(self.allowance, '')} {varied * (widest > 1)}".strip()


def provenance(s: Settings) -> str:
    """A link loses nothing that this page shows, so there is no word of rows that are gone."""
    data = MODELS[s[KIND]].data
    return data.provenance(s) if s.upload or data.rows(s) else ""


def _in_all(s: Settings) -> list[Observations]:
    seen = _figures(s)
    size = int(seen.sizes.sum())
    if seen.form == "rate":
        return [Trials(int(seen.values.sum()), size)]
    sd = float(seen.sizes @ seen.spreads / size)
    return [Readings(size, float(seen.sizes @ seen.values / size), sd)]


def _digest(s: Settings) -> str:
    names, evidence = _figures(s).names, MODELS[s[KIND]].evidence(s)
    return f"{counted(len(names), 'groups')} ({listed(list(names), 3)}), with {evidence}"


def _suggested(s: Settings) -> Changes:
    sample = s.upload.sample if s.upload else None
    currency = CURRENCY.fitted(sample.currency if sample else "")
    return {LOWER: bool(sample and sample.unwanted), CURRENCY: currency}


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
        shipped=lambda s: told.rows if (told := story(s)) else None,
        suggested=_suggested,
        digest=_digest,
        asks=[LOWER],
        in_a_link="The link carries each group's name and totals, which give the same answer.",
        purpose="groups",
    )
    return _PooledModel(PriorForm(lambda _: VAGUE, lambda _: {}), data, _words)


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
