"""How x, y and the slope are named and written."""

from contextlib import suppress
from dataclasses import dataclass

from bayeslab.core.formats import Noun, Unit, capital, counted
from bayeslab.core.nouns import noun
from bayeslab.core.own_words import QUANTITY, UNIT_NAME
from bayeslab.core.settings import Control, Settings
from bayeslab.core.wording import Wording
from bayeslab.data import vocabulary
from bayeslab.data.nouns import singular
from bayeslab.data.reading.numerals import currency_in
from bayeslab.data.timeline import STEPS, Timeline
from bayeslab.errors import InputError
from bayeslab.inference.observations import Observations
from bayeslab.topics.regression.controls import TIME, X_NAME, X_UNIT, Y_NAME, Y_UNIT
from bayeslab.topics.regression.points import points_in

_YEARS = frozenset(("year", "years", "yr", "jahr", "fy", "season", "date", "period"))


def _measure(unit: str, per: str = "") -> Unit:
    """ "£8.75" and "8.75 ft"."""
    is_money = unit and unit == currency_in(unit)
    suffix = f" {unit}" if unit and not is_money else ""
    return Unit(suffix=suffix + per, currency=unit if is_money else "", powers=True)


def _titled(name: str, unit: str) -> str:
    return (capital(name) if len(name) > 1 else name) + (f" ({unit})" if unit else "")


@dataclass(frozen=True)
class LineWords(Wording):
    """Its subject and unit are those of y."""

    x_name: str = "x"
    x_unit: str = ""
    timeline: Timeline | None = None

    def evidence(self, seen: Observations) -> str:
        return counted(seen.size, self.sizes)

    @property
    def y_name(self) -> str:
        return self.subject.removeprefix("the ")

    @property
    def y_unit(self) -> str:
        return self.suffix.strip()

    @property
    def unit(self) -> Unit:
        return _measure(self.y_unit)

    @property
    def x_axis(self) -> str:
        return "Date" if self.timeline and self.x_name == "x" else _titled(self.x_name, self.x_unit)

    @property
    def axis(self) -> str:
        return _titled(self.y_name, self.y_unit)

    @property
    def _period(self) -> str:
        """For dates, and for periods that are only numbered, such as weeks 1 to 8."""
        if self.timeline:
            return self.timeline.step
        name = singular(self.x_name).lower()
        return name if name in STEPS and not self.x_unit else ""

    @property
    def step(self) -> str:
        """One more of x: "mph", "month", "$1" or "unit of x"."""
        if self._period:
            return self._period
        if (across := _measure(self.x_unit)).currency:
            return across.given(1)
        is_a_word = self.x_unit.isalpha() and len(self.x_unit) > 3
        return singular(self.x_unit) if is_a_word else self.x_unit or f"unit of {self.x_name}"

    @property
    def extra(self) -> str:
        """The same in a sentence: "extra mph of speed"."""
        needs_name = self.x_unit and not self._period and self.x_name != "x"
        return f"extra {self.step}" + (f" of {self.x_name}" if needs_name else "")

    @property
    def slopes(self) -> Unit:
        return _measure(self.y_unit, f" per {self.step}")

    @property
    def slope_axis(self) -> str:
        return _titled("slope", f"{self.y_unit} per {self.step}".strip())

    def x_value(self, x: float) -> str:
        return self.timeline.show(x) if self.timeline else _measure("").given(x)

    def at(self, x: float) -> str:
        """ "21 mph", "Mar 2027", "week 9" or "x = 3"."""
        if self.timeline:
            return self.x_value(x)
        if self.x_unit:
            return _measure(self.x_unit).given(x)
        name = self._period or f"{self.x_name} ="
        return f"{name} {self.x_value(x)}"


def timeline_of(s: Settings) -> Timeline | None:
    """That of a file's dates; or years, if x is so named and its numbers can be."""
    if s[TIME]:
        return Timeline.from_link(s[TIME])
    if not s[X_UNIT] and not _YEARS.isdisjoint(vocabulary.words(s[X_NAME])):
        with suppress(InputError):
            low, high = points_in(s, None).span
            if low > 1000 and high < 3000:
                return Timeline.of_years(low + 0.01)
    return None


def words_of(s: Settings) -> LineWords:
    def typed(control: Control[str]) -> str:
        """What a file's header offers there is about a mean, and the line has its own names."""
        return "" if s.origins.get(control) == "rows" else s[control]

    return LineWords(
        "measurement",
        s.nouns.subject if typed(QUANTITY) else f"the {s[Y_NAME] or 'y'}",
        sizes=noun(s.nouns.trials) if s.nouns.trials else Noun("points", "point"),
        suffix=f" {typed(UNIT_NAME) or s[Y_UNIT]}".rstrip(),
        x_name=s[X_NAME] or "x",
        x_unit=s[X_UNIT],
        timeline=timeline_of(s),
    )
