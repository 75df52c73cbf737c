"""A verdict and its reason in words, with losses in a unit that someone would repeat."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from bayeslab.core.formats import Unit, capital, chance, counted, exact_percent, listed, number
from bayeslab.core.scene import strong
from bayeslab.core.settings import Settings
from bayeslab.inference.arms.verdict import (
    MIN_EVENTS,
    MIN_VALUES,
    MIN_VISITORS,
    TIE_CHANCE,
    WIN_CHANCE,
    Verdict,
)
from bayeslab.models.direction import LOWER
from bayeslab.models.intervals import LEVEL, level
from bayeslab.models.money import CURRENCY
from bayeslab.topics.ab_test import arms, setup
from bayeslab.topics.ab_test.setup import SMALLEST_LIFT, TRAFFIC, VALUE

NOTHING = "next to nothing"
_SURE = exact_percent(WIN_CHANCE)
_FLOORS = {
    "rate": f"{MIN_VISITORS} visitors and about {MIN_EVENTS} conversions",
    "count": f"about {MIN_EVENTS} events",
    "measurement": f"{MIN_VALUES} values",
}


@dataclass(frozen=True)
class LossUnit:
    """How an expected loss is put: as so much a month, say, or as one conversion in so many."""

    # A loss to so many digits: alone, and with the words for what is lost.
    spell: Callable[[float, int], tuple[str, str]]
    # The largest loss that is too small to give a figure for.
    negligible: float

    def figure(self, loss: float, beside: float = math.inf) -> str:
        return self._told_apart(loss, beside)[0]

    def phrase(self, loss: float, beside: float = math.inf) -> str:
        return self._told_apart(loss, beside)[1] if loss > self.negligible else NOTHING

    def _told_apart(self, loss: float, beside: float) -> tuple[str, str]:
        """With the digits that tell it from the loss that it stands `beside`."""
        digits = 2
        while (
            digits < 9 and loss != beside and self.spell(loss, digits) == self.spell(beside, digits)
        ):
            digits += 1
        return self.spell(loss, digits)


def loss_unit(result: Verdict, s: Settings) -> LossUnit:
    """A month's worth if the traffic is known, and else a share of what the control yields."""
    words, base = arms.words(s), abs(result.posteriors[0].mean)
    negligible = result.allowed_loss / 100 or 1e-9 * base
    is_mean, extra = words.kind == "measurement", "extra " * s[LOWER]

    def amounts(factor: float, currency: str, of_what: str) -> LossUnit:
        def spell(loss: float, digits: int) -> tuple[str, str]:
            figure = Unit(currency=currency).show(loss * factor, digits=digits)
            return figure, f"{figure} {of_what}"

        return LossUnit(spell, negligible)

    def as_a_share(loss: float, digits: int) -> tuple[str, str]:
        if not loss or loss > base / 2:
            figure = number(100 * loss / base, digits=digits) + "%"
            return figure, f"{figure} {'more' if s[LOWER] else 'of the'} {words.events or 'money'}"
        many = float(f"{base / loss:.{digits}g}")
        one, whole = map(Unit(currency=words.currency).given, (1, many))
        thing = counted(1, words.events).removeprefix("1 ")
        return f"{one} in {whole}", f"{one} {extra}{thing}".strip() + f" in {whole}"

    if s[TRAFFIC] and is_mean:
        return amounts(s[TRAFFIC], words.currency, "a month")
    if s[TRAFFIC] and s[VALUE]:
        return amounts(s[TRAFFIC] * s[VALUE], s[CURRENCY], "a month")
    if s[TRAFFIC]:
        return amounts(s[TRAFFIC], "", f"{extra}{words.events} a month")
    if base < 1e-100 or (is_mean and not words.currency):
        return amounts(1, words.currency, f"{'on' if s[LOWER] else 'off'} the mean")
    return LossUnit(as_a_share, negligible)


def decision(result: Verdict, names: list[str]) -> str:
    return {
        "switch": f"Choose {names[result.leader]}",
        "keep": f"Keep {names[0]}",
        "same": "No difference that matters",
        "wait": "Keep testing",
    }[result.outcome]


def _risk(result: Verdict, s: Settings, name: str) -> str:
    """The leader's expected loss against the tolerated one. It is an average, and says so."""
    unit, loss, allowed = loss_unit(result, s), result.loss, result.allowed_loss
    act = f"{'choosing' if result.leader else 'keeping'} {name}"
    limit = f"your limit is {unit.figure(allowed, loss) if allowed else 'no risk at all'}"
    if loss <= unit.negligible:
        return f"{act} risks {NOTHING}" + f" ({limit})" * (loss > allowed)
    risks = "still risks" if loss > allowed else "risks just"
    return f"{act} {risks} {unit.phrase(loss, allowed)} on average ({limit})"


def overriding(result: Verdict, s: Settings) -> str:
    """A reason that comes before the chance and the loss, if there is one."""
    names = setup.names(s)
    if result.waiting_for == "data":
        return f"no verdict comes before each arm has {_FLOORS[setup.kind(s)]}"
    if result.waiting_for == "balance":
        return "the arms differ too much in who is in them for a verdict"
    if result.outcome != "same":
        return ""
    pair = f" between {names[0]} and {names[result.leader or result.tied[0]]}" * (len(names) > 2)
    return (
        f"the gap{pair} is at least {exact_percent(TIE_CHANCE)} sure to be under the"
        f" {exact_percent(s[SMALLEST_LIFT])} lift that you care about"
    )


def _doubt(result: Verdict, names: list[str]) -> str:
    """How sure the leader is, by the chance that the rule looks at."""
    rivals = [name for i, name in enumerate(names) if i not in (result.leader, *result.tied)]
    beaten = names[0] if names[0] in rivals else listed(rivals) if len(rivals) < 3 else "the rest"
    return (
        f"{names[result.leader]} is only {chance(result.sure, WIN_CHANCE)} sure to beat {beaten},"
        f" where a winner needs {_SURE}"
    )


def _featured(result: Verdict) -> int:
    """The arm whose chance is given: of two the challenger, and of more the likeliest best."""
    best = result.comparison.best
    return 1 if len(best) == 2 else best.index(max(best))


def _claim(result: Verdict, s: Settings) -> str:
    names, best = setup.names(s), result.comparison.best
    direction = "low" if s[LOWER] else "high"
    arm = _featured(result)
    does = f"is the {direction}est of the {len(names)}"
    if len(names) == 2:
        converts = setup.kind(s) == "rate" and not (s[LOWER] or s.nouns.subject)
        does = f"{'converts better' if converts else f'is {direction}er'} than {names[0]}"
    sure = strong(chance(best[arm], WIN_CHANCE, 1 - WIN_CHANCE))
    return f"There is a {sure} chance that {names[arm]} {does}"


def by_chance(result: Verdict, s: Settings) -> str:
    """Who is ahead, and the reason for the verdict.

    A leader that fails both conditions gets the plainer one: the chance, or a month's loss.
    """
    names, claim = setup.names(s), _claim(result, s)
    if first := overriding(result, s):
        return f"{claim}, but {first}."
    if result.sure >= WIN_CHANCE or (result.waiting_for == "loss" and s[TRAFFIC]):
        name = "it" if result.leader == _featured(result) else names[result.leader]
        return f"{claim}, {'but' if result.waiting_for else 'and'} {_risk(result, s, name)}."
    if len(names) == 2 and not result.leader:
        return f"{claim}, and ruling it out takes {exact_percent(1 - WIN_CHANCE)} or less."
    if result.leader == _featured(result) and result.sure == result.comparison.best[result.leader]:
        return f"{claim}, and a winner needs at least {_SURE}."
    return f"{claim}, and {_doubt(result, names)}."


def by_loss(result: Verdict, s: Settings) -> str:
    """The reason for the verdict, from what the leader risks."""
    names = setup.names(s)
    doubt = f", but {_doubt(result, names)}" if result.waiting_for == "lift" else ""
    return capital(f"{overriding(result, s) or _risk(result, s, names[result.leader])}{doubt}.")


def ties(result: Verdict, s: Settings) -> str:
    """The arms that the verdict treats as no worse than its leader."""
    names = setup.names(s)
    if not result.tied or (result.outcome == "same" and len(result.tied) == 1):
        return ""
    tied = listed([names[i] for i in (result.leader, *result.tied)])
    return f"{tied} are too close for the gap to matter, so it counts as no risk."


def stricter_range(result: Verdict, s: Settings) -> str:
    """Why a winner can stand beside a range that holds zero."""
    needed = (1 + s[LEVEL]) / 2
    if result.outcome in ("same", "wait") or needed <= result.sure:
        return ""
    return (
        f"The {level(s)} range can still hold zero: it asks to be {exact_percent(needed)} sure of a"
        f" gain, and a verdict {_SURE}."
    )
