"""The words of each example, and the rows behind it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bayeslab.core.controls import Choice
from bayeslab.core.formats import Noun, capital
from bayeslab.core.own_words import renamed
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Settings
from bayeslab.core.textbook import term
from bayeslab.core.wording import Wording
from bayeslab.data import classics
from bayeslab.inference.kinds import Kind

# Where the chosen story is of another kind, one on the same subject stands in, or else the first.
_STORIES = {
    "clicks": Wording("rate", "the click rate", "clicks", "visits", others="misses"),
    "coin": Wording("rate", "the rate of heads", "heads", "flips", others="tails"),
    "buyers": Wording("rate", "the share who buy", "buyers", "visitors", others="non-buyers"),
    "defects": Wording("rate", "the defect rate", "defects", "items", others="good items"),
    "juice": Wording("rate", "the defect rate", "faulty cans", "cans", others="good cans"),
    "euro": Wording("rate", "the rate of heads", "heads", "spins", others="tails"),
    "paris": Wording("rate", "the share of boys", "boys", "births", others="girls"),
    "placenta": Wording("rate", "the share of girls", "girls", "births", others="boys"),
    "swabs": Wording("rate", "the share infected", "positives", "tests", others="negatives"),
    "survey": Wording(
        "rate", "the share who cheat", Noun("yeses", "yes"), "answers", others=Noun("noes", "no")
    ),
    "calls": Wording("count", "the call rate", "calls", "hours", " an hour"),
    "kicks": Wording("count", "the death rate", "deaths", "corps-years", " a corps-year"),
    "flaws": Wording("count", "the defect rate", "defects", "units", " a unit"),
    "aircon": Wording("wait", "the failure rate", "failures", "hours", " an hour"),
    "fever": Wording("measurement", "the true temperature", "", "readings", " °C"),
    "midges": Wording("measurement", "the mean wing length", "", "wings", " mm"),
    "newcomb": Wording("measurement", "the passage time", "", "readings", " ns"),
}
ROWS = {
    "juice": Rows(classics.ORANGE_JUICE),
    "euro": Rows(classics.EURO_COIN),
    "paris": Rows(classics.PARIS_BIRTHS),
    "placenta": Rows(classics.PLACENTA_PREVIA),
    "calls": Rows(classics.shipped("count", "", [8, 12, 15, 9, 11])),
    "kicks": Rows(classics.HORSE_KICKS),
    "aircon": Rows(classics.AIR_CONDITIONER),
    "fever": Rows(classics.shipped("measurement", "", [37.1, 37.3, 36.9, 37.2, 37.0])),
    "midges": Rows(classics.MIDGES),
    "newcomb": Rows(classics.NEWCOMB),
}
OWN = "own"
_OWN_WORDS = {
    "rate": Wording("rate", "the rate", "successes", "trials"),
    "count": Wording("count", "the rate", "events", "units", " a unit"),
    "wait": Wording("wait", "the rate", "events", "time units", " a time unit"),
    "measurement": Wording("measurement", "the true mean", "", "readings"),
}
# A user's own data, whose exposures or waits are in one of these.
_TIMES = {"hours": " an hour"} | {
    f"{unit}s": f" a {unit}" for unit in ("second", "minute", "day", "week", "month", "year")
}
STORY = Choice("story", "Wording", "coin", {key: key for key in [*_STORIES, OWN, *_TIMES]})


def is_own(settings: Settings) -> bool:
    return settings[STORY] not in _STORIES


def own_words(settings: Settings) -> Changes:
    """The wording for data that have just come in."""
    return {STORY: (settings.upload and settings.upload.sample.unit_of_time) or OWN}


def _key(settings: Settings, kind: Kind) -> str:
    chosen = settings[STORY]
    if is_own(settings) or _STORIES[chosen].kind == kind:
        return chosen
    akin = [key for key, words in _STORIES.items() if words.subject == _STORIES[chosen].subject]
    return next(key for key in [*akin, *_STORIES] if _STORIES[key].kind == kind)


def story(settings: Settings, kind: Kind) -> Wording:
    key = _key(settings, kind)
    if key in _TIMES and kind in ("count", "wait"):
        return renamed(replace(_OWN_WORDS[kind], sizes=key, suffix=_TIMES[key]), settings)
    return renamed(_STORIES.get(key) or _OWN_WORDS[kind], settings)


def words_for(kind: Kind) -> Callable[[Settings], Wording]:
    return partial(story, kind=kind)


def rows_for(kind: Kind) -> Callable[[Settings], Rows | None]:
    return lambda settings: ROWS.get(_key(settings, kind))


def worded(kind: Kind, template: str, symbol: str = "") -> Callable[[Settings], str]:
    """A label in the words of the story, such as "{events}", and its textbook symbol."""

    def label(settings: Settings) -> str:
        words = capital(template.format_map(vars(story(settings, kind))))
        return term(settings, words, f"{words} ({symbol})") if symbol else words

    return label
