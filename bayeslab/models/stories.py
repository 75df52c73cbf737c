"""The words of each example: what is counted, in what, and the rows behind it."""

from collections.abc import Callable
from dataclasses import dataclass

from bayeslab.core.controls import Choice, Settings
from bayeslab.core.formats import capital
from bayeslab.core.rows import Rows
from bayeslab.data import classics
from bayeslab.data.sample import Kind, Sample


@dataclass(frozen=True)
class Story:
    kind: Kind
    subject: str
    events: str = ""
    sizes: str = ""
    suffix: str = ""
    rows: Rows | None = None

    @property
    def axis(self) -> str:
        unit = f" ({self.suffix.strip()})" if self.suffix else ""
        return capital(self.subject.removeprefix("the ")) + unit


def _with(
    kind: Kind, sample: Sample, subject: str, events: str, sizes: str, unit: str = ""
) -> Story:
    return Story(kind, subject, events, sizes, unit, Rows(kind, sample))


_READINGS = classics.shipped("", [37.1, 37.3, 36.9, 37.2, 37.0])
_CALLS = classics.shipped("", [8, 12, 15, 9, 11])

# Where the chosen story is of another kind, one on the same subject stands in, or else the first.
STORIES = {
    "clicks": Story("rate", "the click rate", "clicks", "visits"),
    "coin": Story("rate", "the rate of heads", "heads", "flips"),
    "buyers": Story("rate", "the share who buy", "buyers", "visitors"),
    "defects": Story("rate", "the defect rate", "defects", "items"),
    "juice": _with("rate", classics.ORANGE_JUICE, "the defect rate", "faulty cans", "cans"),
    "euro": _with("rate", classics.EURO_COIN, "the rate of heads", "heads", "spins"),
    "paris": _with("rate", classics.PARIS_BIRTHS, "the share of boys", "boys", "births"),
    "placenta": _with("rate", classics.PLACENTA_PREVIA, "the share of girls", "girls", "births"),
    "calls": _with("count", _CALLS, "the call rate", "calls", "hours", " an hour"),
    "kicks": _with(
        "count", classics.HORSE_KICKS, "the death rate", "deaths", "corps-years", " a corps-year"
    ),
    "flaws": Story("count", "the defect rate", "defects", "units", " a unit"),
    "aircon": _with(
        "wait", classics.AIR_CONDITIONER, "the failure rate", "failures", "hours", " an hour"
    ),
    "fever": _with("measurement", _READINGS, "the true temperature", "", "readings", " °C"),
    "midges": _with("measurement", classics.MIDGES, "the mean wing length", "", "wings", " mm"),
    "newcomb": _with("measurement", classics.NEWCOMB, "the passage time", "", "readings", " ns"),
}
OWN = "own"
_OWN_STORIES = (
    Story("rate", "the rate", "successes", "trials"),
    Story("count", "the rate", "events", "units", " a unit"),
    Story("wait", "the rate", "events", "time units", " a time unit"),
    Story("measurement", "the true mean", "", "readings"),
)
STORY = Choice("story", "Wording", "coin", {key: key for key in [*STORIES, OWN]})


def story(settings: Settings, kind: Kind) -> Story:
    chosen = STORIES.get(settings[STORY])
    if chosen and chosen.kind == kind:
        return chosen
    akin = [s for s in STORIES.values() if chosen and s.subject == chosen.subject]
    return next(
        s for s in ([*akin, *STORIES.values()] if chosen else _OWN_STORIES) if s.kind == kind
    )


def worded(kind: Kind, template: str) -> Callable[[Settings], str]:
    """A label in the words of the story, such as "{events}"."""

    def label(settings: Settings) -> str:
        words = story(settings, kind)
        return capital(template.format(events=words.events, sizes=words.sizes))

    return label
