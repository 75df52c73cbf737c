"""Singulars of nouns, and the nouns that a table's headers offer."""

import re
from typing import NamedTuple

from bayeslab.data import vocabulary as known


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split("/") for pair in text.split())


_IRREGULAR = _pairs(
    "people/person children/child women/woman men/man mice/mouse geese/goose feet/foot teeth/tooth "
    "lives/life leaves/leaf calves/calf buses/bus viruses/virus diagnoses/diagnosis movies/movie "
    "cookies/cookie headaches/headache photos/photo videos/video areas/area ideas/idea "
    "potatoes/potato tomatoes/tomato"
)
_PLAIN = "sales|males|females|whales|scales|stores|scores|cores|cases|responses|purchases|doses"
_PLAIN += "|houses|courses|nurses|relapses|valves|moves|saves|drives|positives|negatives|shoes"
_PLAIN += "|clinics"
# English plurals of these shapes are often irregular, and other languages' words end so too.
_UNSURE = re.compile(
    r"(ss|[aiou]s|[svoxz]es|ales|ores|iones|dades|ics|series|species|news|diabetes|measles|rabies)$"
)
_AFTER_THE_NOUN = re.compile(
    r" (?:of|per|with|without|in|on|at|to|for|from|who|that) "
    r"| (?:[a-z]{3,}ed|sown|sold|sent|seen|made|won|lost|found|born)$"
)


def singular(plural: str) -> str:
    """Of a plainly English plural. Where there is any doubt, the word stays as it is."""
    end = found.start() if (found := _AFTER_THE_NOUN.search(plural)) else len(plural)
    last = re.search(r"(?:^|(?<=[ -]))[a-z]{3,}$", plural[:end])
    if not (last and plural.isascii()):
        return plural
    word = last[0]
    if word in _IRREGULAR:
        word = _IRREGULAR[word]
    elif word.endswith(("sses", "ches", "shes", "oxes")):
        word = word[:-2]
    elif re.fullmatch(_PLAIN, word) or not _UNSURE.search(word):
        word = re.sub(r"(?<=\w\w)ies$", "y", word).removesuffix("s")
    return plural[: last.start()] + word + plural[end:]


class Proposed(NamedTuple):
    """The words that a table offers. Those that it does not are empty."""

    events: str = ""
    trials: str = ""
    quantity: str = ""
    unit: str = ""


_FILLERS = re.compile(
    "n|no|nr|nb|num|number|of|total|count|sum|#|qty|is|has|was|did|cumulative|cum|daily|id"
)
_SAYS_NOTHING = re.compile("results|outcomes|values|counts|totals|numbers|rows|labels|flags")
# What a column of yes and no counts, by its name or by the label that counts.
_COUNTS = _pairs(
    "died/deaths dead/deaths death/deaths survived/survivors alive/survivors clicked/clicks "
    "click/clicks converted/conversions conversion/conversions conv/conversions "
    "convert/conversions purchased/purchases purchase/purchases bought/purchases signup/signups "
    "cured/cures recovered/recoveries infected/infections admitted/admissions won/wins win/wins "
    "passed/passes failed/failures failure/failures success/successes defect/defects "
    "defective/defects relapsed/relapses bounced/bounces opened/opens error/errors"
)
_MEASURED = (*known.QUANTITIES[3:], "price", "temperature", "pressure", "speed", "mass", "depth")
_UNTELLING = (*known.QUANTITIES[:3], *known.ESTIMATES, "result", "outcome", "x", "column")
# What is a unit even after a name that we do not know, unlike "(raw)" or "(left)".
_UNITS = re.compile(
    r"[nµμumcdkMG]?(?:m|g|[lL]|s|N|Nm|Pa|bar|V|A|W|Wh|J|Hz|Ω|ohm)|°[CF]?|in|inch|ft|thou|lbs?|oz"
    r"|psi|ppm|rpm|dB|HR[BC]|HV|min"
)


def _tidied(header: str) -> list[str]:
    words = known.words(re.sub(r"[(\[].*", "", header))
    said = [word for word in words if not _FILLERS.fullmatch(word)]
    return said if len(said) <= 2 and not known.denies(header) else []


def counted_by(header: str) -> str:
    """What a column counts, if its name reads as a noun: "visitors" for "n_visitors"."""
    said = _tidied(header)
    reckoned = known.fit(header, known.DERIVED) or known.is_scaled(header)
    if not said or reckoned or _SAYS_NOTHING.fullmatch(said[-1]):
        return ""
    phrase = " ".join(said)
    if singular(phrase) != phrase:
        return _COUNTS.get(phrase, phrase)
    return _COUNTS.get(phrase) or _COUNTS.get(said[-1], "") * said[-1].endswith("ed")


def measured_by(header: str, *, any_name: bool = False) -> Proposed:
    """ "Wing length (mm)" gives the mean wing length, in mm.

    The name must be of something known to be measured, or with `any_name`, say anything at all.
    """
    unit = re.search(r"[(\[]\s*([^\s\d()\[\]]{1,8})\s*[)\]]\s*$", header)
    said = [word for word in _tidied(header) if word not in known.MEANS]
    is_telling = any_name and not known.fit(" ".join(said), _UNTELLING)
    quantity = f"mean {' '.join(said)}" if said and (is_telling or said[-1] in _MEASURED) else ""
    is_a_unit = unit and (quantity or any_name or _UNITS.fullmatch(unit[1]))
    return Proposed(quantity=quantity, unit=unit[1] if unit and is_a_unit else "")


def members_of(header: str) -> str:
    """ "wards" for "Ward no.", or nothing where the name is not known to be a kind of group."""
    said = [singular(word) for word in known.words(header) if word not in known.ID_WORDS]
    kinds = {*known.MEMBERS, *known.PEOPLE, *known.SEGMENTS} - {"grp", "userid", "uid", "uuid"}
    return plural(said[-1]) if said and said[-1] in kinds else ""


def plural(word: str) -> str:
    regular = re.sub(r"(?<=[^aeiou])ys$", "ies", re.sub(r"(ch|sh|s|x)s$", r"\1es", f"{word}s"))
    return {"person": "people", "mouse": "mice"}.get(word, regular)


def shared_name(headers: tuple[str, ...]) -> str:
    """ "Weight (g)" for "Weight 1 (g)" to "Weight 5 (g)". "x1" to "x5" are just readings."""
    stems = {" ".join(re.sub(r"[_#]?\d+", " ", header).split()) for header in headers}
    stem = stems.pop()
    labels = {*known.IDENTIFIERS, *known.MEMBERS, "column"}
    unnamed = stems or len(stem) < 2 or set(known.words(stem)) <= labels
    return "Reading" if unnamed else stem


def outcome_of(header: str, label: str | None) -> str:
    """What is counted, where `label` is the one that counts in a column of outcomes."""
    affirmative = [pair[0] for pair in known.YES_NO if pair[0] not in ("h", "heads")]
    return counted_by(header if label is None or label.lower() in affirmative else label)
