"""The groups that the settings describe: their controls, their words and their pooled posterior."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from bayeslab.core.controls import Choice, Text
from bayeslab.core.formats import Noun, capital, listed, number
from bayeslab.core.nouns import noun
from bayeslab.core.own_words import Words, renamed
from bayeslab.core.scene import strong
from bayeslab.core.settings import Settings
from bayeslab.core.wording import Wording
from bayeslab.data.mapping.groups import MOST_GROUPS
from bayeslab.errors import quoted
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.numerics.validation import tail_of
from bayeslab.inference.pooling import Pooled, noise, pool_means, pool_rates, pool_readings
from bayeslab.inference.pooling.ranking import Ranking
from bayeslab.models.direction import LOWER
from bayeslab.topics.many_groups import shipped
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
NOUN = Words("group_name", "What the groups are, such as “wards”", "", 30)
CURRENCY = Text("currency", "Currency, if it is money", "", 8)
LISTS = {"rate": RATES, "mean": MEANS}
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


def figures_in(s: Settings) -> Figures:
    control = LISTS[s[KIND]]
    return control.figures(s[control])


def story(s: Settings) -> shipped.Story | None:
    return shipped.BY_TEXT.get(s[LISTS[s[KIND]]])


def has_readings(s: Settings) -> bool:
    return figures_in(s).form == "readings"


def noun_of(s: Settings) -> Noun:
    told = story(s)
    return noun(told.noun if told else s[NOUN] or "groups")


@lru_cache(maxsize=16)
def full_names(seen: Figures, one: str) -> tuple[str, ...]:
    """ "Ward 9" for a bare 9, which would read as a count; and "Clinic A" for a bare A."""
    is_known = one != "group"
    full = tuple(
        f"{capital(one)} {name}" if name.isdigit() or (is_known and _is_a_letter(name)) else name
        for name in seen.names
    )
    return full if len(set(full)) == len(full) else seen.names


def _is_a_letter(name: str) -> bool:
    return len(name) == 1 and name.isascii() and name.isalpha()


def words_of(s: Settings) -> Wording:
    form, told = figures_in(s).form, story(s)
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
    noun: Noun
    lower_is_better: bool
    allowance: str
    # The name, or part of one, that the user is looking for.
    wanted: str

    @classmethod
    def of(cls, s: Settings) -> "Groups":
        seen = figures_in(s)
        pooled, allowance = _fit(seen, s[RARE if seen.form == "rate" else NOISE])
        return cls(seen, pooled, words_of(s), noun_of(s), s[LOWER], allowance, s[FIND])

    @property
    def names(self) -> tuple[str, ...]:
        return full_names(self.seen, self.one)

    @cached_property
    def found(self) -> int | None:
        """The group with the shortest name that holds what is wanted."""
        wanted, names = self.wanted.casefold(), self.names
        fitting = (at for at, name in enumerate(names) if wanted in name.casefold())
        return min(fitting, key=lambda at: len(names[at]), default=None) if wanted else None

    @property
    def alerts(self) -> list[str]:
        is_missing = bool(self.wanted) and self.found is None
        return [f"No {self.one} has {quoted(self.wanted)} in its name."] * is_missing

    @property
    def one(self) -> str:
        return self.noun.one

    @property
    def sign(self) -> int:
        """What turns a value into a merit."""
        return -1 if self.lower_is_better else 1

    @property
    def ranking(self) -> Ranking:
        return self.pooled.ranking(lowest_first=self.lower_is_better)

    @property
    def better_than_average(self) -> Floats:
        """Each group's chance."""
        return 1 - self.pooled.above_average if self.lower_is_better else self.pooled.above_average

    def clearly(self, level: float) -> tuple[list[int], list[int]]:
        """Those that are clearly better than average, and those worse, each from the extreme."""
        tail, chances = tail_of(level), self.better_than_average
        order = np.argsort(-self.sign * self.pooled.means, kind="stable")
        better, worse = order[chances[order] > 1 - tail], order[chances[order] < tail]
        return better.tolist(), worse[::-1].tolist()

    def those(self, chosen: list[int], most: int) -> str:
        """ "Ward 4 is", or "A, B and 3 more are"."""
        names = listed([self.names[at] for at in chosen], most)
        return f"{strong(names)} {'are' if len(chosen) > 1 else 'is'}"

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
