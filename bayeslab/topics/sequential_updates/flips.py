"""The data of the sequential page: flips or batches, simulated, typed, pressed or uploaded."""

import re
import secrets
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np

from bayeslab.core import coins, spacing
from bayeslab.core.controls import Choice, Number, Switch, Text, count
from bayeslab.core.data_form import DataForm
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Changes, Settings
from bayeslab.errors import InputError, quoted
from bayeslab.inference import sequences
from bayeslab.inference.numerics.arrays import Floats
from bayeslab.inference.observations import Trials
from bayeslab.models.allowance import findings, trust
from bayeslab.models.rate import BY_GUESS, RATE_DATA
from bayeslab.models.simulation import SEED, TRUE_RATE
from bayeslab.models.stories import OWN, STORY

MOST_STEPS = 100_000
_TOKEN = re.compile(
    r"(\d{1,12})\s*(?:/|of)\s*(\d{1,12})|(\d{0,6})([HT])|[\s,;]+|(\S+)", re.IGNORECASE
)
Steps = tuple[Floats, Floats]


def parse(text: str) -> Steps:
    """Successes and trials at each step, from "HHT", "2000H 2000T" or "3/10, 5/10"."""
    runs: list[tuple[int, int, int]] = []
    for successes, trials, times, face, other in _TOKEN.findall(text):
        if other:
            raise InputError(f"{quoted(other)} is no flip or batch. Write H, T, 20H or 3/10.")
        if face:
            runs.append((face.upper() == "H", 1, int(times or 1)))
        elif trials:
            if int(successes) > int(trials):
                raise InputError(f"{successes}/{trials} has more successes than trials. Swap them.")
            runs.append((int(successes), int(trials), 1))
    table = np.array(runs, dtype=np.int64).reshape(-1, 3)
    if (total := table[:, 2].sum()) > MOST_STEPS:
        raise InputError(f"That is {total:,} steps. Keep to {MOST_STEPS:,}, or write batches.")
    return np.repeat(table[:, 0], table[:, 2]).astype(float), np.repeat(
        table[:, 1], table[:, 2]
    ).astype(float)


def spell(steps: list[tuple[float, float]]) -> str:
    """The inverse of `parse`."""
    words = []
    for (successes, trials), run in groupby(steps):
        times, face = len(list(run)), "H" if successes else "T"
        if trials == 1:
            words.append(face * times if times < 5 else f" {times}{face} ")
        else:
            words.append(f" {successes:.0f}/{trials:.0f} " * times)
    return " ".join("".join(words).split())


SOURCE = Choice(
    "source",
    "The data",
    "simulated",
    {
        "simulated": "A simulated coin",
        "mystery": "A mystery coin",
        "entered": "A real coin, or typed",
    },
)
FLIPS = count("flips", "Flips to simulate", 20, high=MOST_STEPS)
ENTERED = Text(
    "entered",
    "Flips or batches",
    "",
    4000,
    parse,
    help="For example HHT, or 20H 5T, or 3/10, 5/10.",
)
SHUFFLE = count("shuffle", "Order (0 is the original)", 0, high=999_999)
REVEALED = Switch("revealed", "True rate revealed", False)
STEP: Number[int] = Number(
    "step",
    "Steps seen so far",
    20,
    0,
    10**7,
    placed=lambda s: spacing.up_to(len(history(s).trials) - 1),
)


def _totals(rows: Rows) -> Changes:
    sample = rows.sample
    return {SOURCE: "entered", ENTERED: f"{sample.values.sum():.0f}/{sample.sizes.sum():.0f}"}


def seen_by(s: Settings, at: int) -> Trials:
    """The data up to a step."""
    return Trials(*history(s).at(at), **trust(s))


def _coins(s: Settings) -> str:
    past, now = history(s), step(s)
    if not past.single:
        return ""
    latest = np.diff(past.successes[max(0, now - coins.MOST_COINS) : now + 1])
    faces = "".join(coins.HEADS if up else coins.TAILS for up in latest)
    return coins.in_order(faces, now, past.last - now) or coins.UNSEEN


def _fresh(s: Settings) -> Changes:
    start: Changes = {STORY: OWN, SOURCE: "entered", SHUFFLE: 0}
    return {**start, STEP: history(s.changed(start)).last}


DATA: DataForm = replace(
    RATE_DATA,
    summary=[ENTERED],
    observations=lambda s: [seen_by(s, step(s))],
    totals=_totals,
    findings=findings(SOURCE, ENTERED),
    fresh=_fresh,
    flips=_coins,
    in_a_link="The link cannot show the steps: it carries the totals, and opens at the last one.",
)


@dataclass(frozen=True)
class History:
    """Running totals, from step 0 (no data) to the last."""

    successes: Floats
    trials: Floats

    @property
    def last(self) -> int:
        return len(self.trials) - 1

    @cached_property
    def single(self) -> bool:
        """Whether each step is one trial."""
        return bool((np.diff(self.trials) == 1).all())

    def at(self, step: int) -> tuple[int, int]:
        return int(self.successes[step]), int(self.trials[step])


def _history(steps: Steps, shuffle: int) -> History:
    order = sequences.shuffled(len(steps[0]), seed=shuffle) if shuffle else slice(None)
    successes, trials = (np.concatenate([[0], np.cumsum(values[order])]) for values in steps)
    return History(successes, trials)


def _uploaded(rows: Rows, shuffle: int) -> History:
    return _history((rows.sample.values, rows.sample.sizes), shuffle)


@lru_cache(maxsize=8)
def _typed(text: str, shuffle: int) -> History:
    return _history(parse(text), shuffle)


@lru_cache(maxsize=8)
def _simulated(rate: float, flips: int, seed: int, shuffle: int) -> History:
    return _history((sequences.flips(rate=rate, count=flips, seed=seed), np.ones(flips)), shuffle)


def true_rate(s: Settings) -> float:
    # A mystery rate comes from the seed, so that the address bar does not give it away.
    return sequences.hidden_rate(s[SEED]) if s[SOURCE] == "mystery" else s[TRUE_RATE]


def new_mystery(_: Settings) -> Changes:
    return {SEED: secrets.randbelow(int(SEED.high)), STEP: 0, REVEALED: False, SHUFFLE: 0}


def known_rate(s: Settings) -> float | None:
    """The true rate, if the audience may know it."""
    shown = s[SOURCE] == "simulated" or (s[SOURCE] == "mystery" and s[REVEALED])
    return true_rate(s) if shown else None


def history(s: Settings) -> History:
    if rows := DATA.rows(s):
        return rows.once(_uploaded, s[SHUFFLE])
    if s[SOURCE] == "entered":
        return _typed(s[ENTERED], s[SHUFFLE])
    return _simulated(true_rate(s), s[FLIPS], s[SEED], s[SHUFFLE])


def step(s: Settings) -> int:
    return min(s[STEP], history(s).last)


def keep_step(before: Settings, after: Settings) -> Changes:
    """A slider at the last step stays at the last step, however many there now are."""
    at_end = before[STEP] >= history(before).last
    return {STEP: history(after).last if at_end else step(after)}


MODEL = replace(BY_GUESS, data=DATA)


def takes_presses(s: Settings) -> bool:
    """Whether the data are single flips that the Heads and Tails buttons can add to."""
    return s[SOURCE] == "entered" and not re.search("/|of", s[ENTERED], re.IGNORECASE)


def pressed(s: Settings, presses: str) -> Changes:
    """The flips after these presses of Heads, Tails and Undo."""
    steps = list(zip(*parse(s[ENTERED]), strict=True))
    for press in presses:
        if press == "U":
            del steps[-1:]
        else:
            steps.append((press == "H", 1))
    return {ENTERED: ENTERED.from_link(spell(steps)), STEP: len(steps), SHUFFLE: 0}
