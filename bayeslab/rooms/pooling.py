"""Everyone's data: each student's own range beside the pooled posterior, and how many miss."""

import secrets
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy import special

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.densities import Curve
from bayeslab.core.formats import PERCENT, capital, counted, exact_percent, number, percent
from bayeslab.core.own_words import NOUNS, TITLE
from bayeslab.core.page import Page
from bayeslab.core.scene import Fact, Scene, strong
from bayeslab.core.settings import Changes, Settings
from bayeslab.errors import InputError
from bayeslab.inference import classical
from bayeslab.inference.distributions.beta import Beta
from bayeslab.inference.numerics.arrays import Floats, floats
from bayeslab.inference.observations import Trials
from bayeslab.models.rate import ALPHA, BETA, FLAT, SUCCESSES, TRIALS
from bayeslab.models.stories import STORY
from bayeslab.rooms import codes
from bayeslab.rooms.activity import UNREADABLE, Activity, Answers, cell, one_rate
from bayeslab.rooms.question import Answer, Question
from bayeslab.topics.contents import page_at

LEVEL = 0.95
# For each student: the flips of the server's coin, and the most outcomes that can be tapped in.
FLIPS, MOST_TAPS = 20, 100
_MISS = replace(styles.ALERT, symbol="circle")


def with_coin(question: Question, *, simulated: bool) -> Question:
    return replace(question, seed=secrets.randbits(128) if simulated else None)


def true_rate(seed: int) -> float:
    return int(np.random.default_rng(seed).integers(20, 81)) / 100


def flips(seed: int, phone: str) -> list[int]:
    """A phone's own, which a reload cannot change."""
    draws = np.random.default_rng([seed, int(codes.digest(phone), 16)]).random(FLIPS)
    return [int(draw) for draw in draws < true_rate(seed)]


@lru_cache(maxsize=MOST_TAPS)
def _ranges(trials: int) -> tuple[Floats, Floats]:
    """The low and high ends, for each number of successes."""
    return classical.intervals(FLAT, successes=np.arange(trials + 1), trials=trials, level=LEVEL)


def _log_choose(n: float, k: Floats) -> Floats:
    return floats(special.gammaln(n + 1) - special.gammaln(k + 1) - special.gammaln(n - k + 1))


@dataclass(frozen=True)
class Pool:
    """Each answer is a student's successes and trials. `rate` is the truth, if that is known."""

    answers: Answers
    rate: float | None

    @cached_property
    def seen(self) -> Trials:
        return Trials(*map(int, np.sum(self.answers, axis=0)))

    @cached_property
    def posterior(self) -> Beta:
        return FLAT.update(successes=self.seen.successes, trials=self.seen.trials)

    @property
    def target(self) -> float:
        """What the ranges are held against."""
        return self.posterior.mean if self.rate is None else self.rate

    @cached_property
    def ranges(self) -> Floats:
        return floats([[end[int(k)] for end in _ranges(int(n))] for k, n in self.answers])

    @cached_property
    def missed(self) -> np.ndarray:
        return (self.ranges[:, 0] > self.target) | (self.ranges[:, 1] < self.target)

    @cached_property
    def expected_misses(self) -> float:
        """Exact for these numbers of trials. With few, it is not 5% of the class."""
        sizes, students = np.unique([n for _, n in self.answers], return_counts=True)
        return float(students @ [self._chance_of_a_miss(int(n)) for n in sizes])

    def _chance_of_a_miss(self, trials: int) -> float:
        if self.rate is not None:
            return 1 - float(
                classical.coverage(FLAT, trials=trials, true_rate=self.rate, level=LEVEL)
            )
        # Given the totals, one student's share of the successes is hypergeometric at any rate.
        ups, downs = self.seen.successes, self.seen.trials - self.seen.successes
        k = np.arange(max(trials - downs, 0), min(trials, ups) + 1)
        chances = special.softmax(
            _log_choose(ups, floats(k)) + _log_choose(downs, floats(trials - k))
        )
        low, high = (end[k] for end in _ranges(trials))
        return float(chances[(low > self.target) | (high < self.target)].sum())


@lru_cache(maxsize=8)
def _pool(question: Question, answers: Answers) -> Pool:
    return Pool(answers, None if question.seed is None else true_rate(question.seed))


def _target(pool: Pool) -> tuple[str, str]:
    if pool.rate is None:
        return "pooled best guess", percent(pool.target)
    return "true rate", exact_percent(pool.rate)


def _chart(pool: Pool, axis_title: str, about: str) -> Chart:
    """The students' ranges stand from 0 to 1, in order, and the pooled posterior above them."""
    title = f"Each line is one student's {LEVEL:.0%} range, from a flat prior. Red ones miss."
    chart = Chart(title, about, Axis(axis_title, 0, 1, PERCENT), Axis("", -0.02, 1.62, kind="bare"))
    count = len(pool.answers)
    rows = (np.argsort(np.argsort(pool.ranges.sum(axis=1), kind="stable")) + 0.5) / count
    width = float(np.clip(110 / count, 0.7, 6))
    for name, among, style in (
        ("Holds it", ~pool.missed, styles.DATA),
        ("Misses", pool.missed, _MISS),
    ):
        starts, ends = (np.column_stack([end, rows])[among] for end in pool.ranges.T)
        if among.any():
            chart.strokes(name, starts, ends, style, width)
            chart.traces[-1] = chart.traces[-1]._replace(fade=1 if style is _MISS else 0.5)
    pooled = Curve("Pooled", pool.posterior, styles.POSTERIOR)
    x, y = pooled.points
    x, y = np.pad(x, 1, constant_values=(0, 1)), 1.04 + 0.42 * np.pad(y, 1, "edge") / y.max()
    chart.band(x, 1.04, y, styles.POSTERIOR, 0.25)
    chart.line("Pooled posterior", x, y, styles.POSTERIOR, 2.5)
    chart.label("Everyone's data together", x[y.argmax()], y.max(), styles.POSTERIOR)
    line = styles.Style(styles.GREEN)
    chart.upright("", pool.target, line, 1.04)
    return chart


class Pooling(Activity):
    key, title = "data", "Everyone's data"
    in_a_link = "has the pooled data and their posterior"

    def suits(self, page: Page, settings: Settings) -> bool:
        return one_rate(page, settings) is not None

    def ask(self, page: Page, settings: Settings) -> Question:
        question = super().ask(page, settings)
        return with_coin(question, simulated=question.words.events == "heads")

    def afresh(self, question: Question) -> Question:
        return with_coin(question, simulated=question.seed is not None)

    def prompt(self, question: Question) -> str:
        words = question.words
        if question.seed is None:
            return f"Tap in each of your {words.sizes}: {words.events} or {words.others}?"
        return f"You have {FLIPS} {words.sizes}. {capital(words.subject)} is a secret."

    def form(self, question: Question, phone: str) -> dict[str, Any]:
        words, seed = question.words, question.seed
        return {
            "names": [capital(words.events), capital(words.others)],
            "verb": "Flip" if words.events == "heads" else "Try",
            "flips": None if seed is None else flips(seed, phone),
            "most": MOST_TAPS if seed is None else FLIPS,
        }

    def checked(self, question: Question, phone: str, numbers: Answer) -> Answer:
        most = MOST_TAPS if question.seed is None else FLIPS
        match numbers:
            case (k, n) if 0 <= k <= n <= most and k % 1 == n % 1 == 0:
                if question.seed is not None:
                    k = sum(flips(question.seed, phone)[: int(n)])
                return (int(k), int(n)) if n else ()
        raise InputError(UNREADABLE)

    def result(self, question: Question, answers: Answers) -> Scene:
        pool, words = _pool(question, answers), question.words
        (name, value), missed, expected = _target(pool), pool.missed.sum(), pool.expected_misses
        due = "almost none" if expected < 0.05 else f"about {number(expected, digits=2)}"
        odds = f", or 1 in {number(len(answers) / expected, digits=2)}" if expected >= 0.05 else ""
        count = strong(f"{missed:,} of {len(answers):,}")
        given = "By chance," if pool.rate is not None else "If all share one rate,"
        answer = f"Ranges that miss the {name}: {count}. {given} {due} should{odds}."
        facts = [
            Fact(capital(name), value, styles.Style(styles.GREEN)),
            Fact("Everyone's data", words.evidence(pool.seen)),
            Fact(
                f"Pooled {LEVEL:.0%} range",
                PERCENT.span(*pool.posterior.interval(LEVEL)),
                styles.POSTERIOR,
            ),
        ]
        return Scene(answer, facts, [_chart(pool, words.axis, answer)])

    def own_result(self, question: Question, answers: Answers, own: Answer) -> Scene:
        pool, seen = _pool(question, answers), Trials(int(own[0]), int(own[1]))
        at, (name, value) = answers.index(own), _target(pool)
        verdict = strong("misses" if pool.missed[at] else "holds")
        facts = [
            Fact("Your data", question.words.evidence(seen)),
            Fact(f"Your {LEVEL:.0%} range", PERCENT.span(*pool.ranges[at])),
            Fact(
                "Ranges that miss", f"{pool.missed.sum():,} of {counted(len(answers), 'students')}"
            ),
        ]
        return Scene(f"Your range {verdict} the {name}, {value}.", facts)

    def rows(self, question: Question, answers: Answers) -> list[list[str]]:
        pool, words = _pool(question, answers), question.words
        rows = [[words.events, words.sizes, "low end", "high end", _target(pool)[0], "misses"]]
        for answer, ends, missed in zip(answers, pool.ranges, pool.missed, strict=True):
            rows.append(list(map(cell, (*answer, *ends, pool.target, int(missed)))))
        return rows

    def kept(self, question: Question, answers: Answers) -> tuple[Page, Settings]:
        page, seen, was = (
            page_at("conjugate_models"),
            _pool(question, answers).seen,
            question.settings,
        )
        totals: Changes = {SUCCESSES: seen.successes, TRIALS: seen.trials, ALPHA: 1.0, BETA: 1.0}
        return page, page.defaults.changed(was.only([STORY, *NOUNS, TITLE])).set_by("user", totals)
