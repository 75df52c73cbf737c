"""What people call their columns and labels. Each list starts with its surest word."""

import re
from collections.abc import Sequence


def _listed(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _paired(text: str) -> list[list[str]]:
    return [pair.split("/") for pair in text.split()]


SUCCESSES = _listed(
    "numerator success interaction conversion converted purchase order signup admit admitted "
    "accepted sale retention retained response responded clicked click opened open win won "
    "head hit cured recovered passed pass positive yes good outcome result k x"
)
DEFECTS = _listed(
    "numerator defective defect nonconforming nonconformity rejected reject failure failed fail "
    "faulty fault scrap error bad ng d"
)
EVENTS = _listed(
    "numerator event count accident incident death case call arrival goal claim complaint "
    "occurrence"
)
TRIALS = _listed(
    "denominator trial application applicant inspected tested checked sampled size n attempt "
    "visitor user session visit participant patient customer recipient delivered sent flip toss "
    "total item unit produced quantity qty sample click impression impr view reach shown "
    "besucher visiteur"
)
#: Plural where the singular is a time of day or a date.
EXPOSURES = _listed(
    "denominator exposure hours days weeks months years minutes area mile km population duration"
)
FREQUENCIES = _listed("count frequency freq n vote number total anzahl")
WAITS = _listed(
    "wait waiting gap interval between duration lifetime delay time seconds minutes hours days"
)
MEASUREMENTS = _listed(
    "measurement value reading revenue amount diameter weight height length score sale spend "
    "price temperature mean avg average result"
)
MEANS = _listed("mean avg average xbar")
SPREADS = _listed("sd stdev stddev std deviation sigma s")
GROUPS = _listed(
    "variant variation variante arm version treatment group gruppe bucket condition campaign "
    "cohort experiment test design page offer discount dose gender sex"
)
CATEGORIES = _listed("category choice answer response type class colour color outcome result")
SEGMENTS = _listed("segment device platform country region dept department channel browser site")
DATES = _listed("date day datum fecha timestamp time week month")
#: A column so named is worked out from others, so it holds no counts.
DERIVED = _listed(
    "rate ratio percent pct % per avg average mean share cost value price spend revenue amount"
)
#: A column whose name has these words alone identifies its row and measures nothing.
IDENTIFIERS = frozenset(
    _listed(
        "id no nr num number # index row lot batch sample subgroup serial run obs observation "
        "case subject user customer order part item unnamed year month week day hour date zip"
    )
)

#: Pairs of outcome labels, the good or affirmative one first.
YES_NO = _paired(
    "1/0 1/-1 true/false yes/no y/n t/f ja/nein oui/non wahr/falsch h/t heads/tails "
    "positive/negative +/-"
)
GOOD_BAD = _paired(
    "pass/fail passed/failed success/failure good/bad ok/defect ok/defective ok/nok ok/ng p/f "
    "accept/reject accepted/rejected admitted/rejected s/f conforming/nonconforming win/loss "
    "won/lost w/l hit/miss"
)
OUTCOME_WORDS = frozenset(word for pair in YES_NO + GOOD_BAD for word in pair)

CONTROLS = _listed(
    "control ctrl kontrolle baseline original placebo holdout current existing default old"
)

#: Cells that say "nothing here" in any column.
BLANKS = ("", "--", "---", "—", "–", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?")
#: These say so among numbers, but elsewhere they can be names. In lower case.
NO_NUMBER = _listed("na n/a n.a. n.a nan null none nil missing - . ? <na> \\n nd n.d. k.a. #null!")


def words(name: str) -> list[str]:
    """The words of a name such as "# of Purchase", "sum_gamerounds" or "OrderValue"."""
    return re.findall(r"[^\W\d_]+|[%#]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower())


def fit(name: str, vocabulary: Sequence[str]) -> float:
    """How surely `name` is one of `vocabulary`, from 0 (not at all) to 1."""
    said = words(name)
    # A letter is a name only by itself: "n" is one, the "s" of "speed (m/s)" is not.
    forms = {word for word in said if len(word) > 1 or len(said) == 1 or word == "%"}
    forms |= {word[:-1] for word in forms if word.endswith("s") and len(word) > 3}
    forms |= {word[:-2] for word in said if word.endswith("sses")}
    for place, word in enumerate(vocabulary):
        if word in forms:
            # Among names with the same word, the shortest: "Campaign" before "Campaign type".
            return 1 - (place + 0.5 - 0.5 / len(said)) / len(vocabulary)
    return 0.0


def counts_things(name: str) -> bool:
    """Whether a column of this name can hold only whole numbers."""
    vague = {"x", "d", "k", "size", "total", "sample", "result", "outcome", "response", "error"}
    counted = [word for word in SUCCESSES + DEFECTS + EVENTS + TRIALS if word not in vague]
    return fit(name, counted) > 0 and not fit(name, DERIVED + WAITS + MEASUREMENTS[:9])
