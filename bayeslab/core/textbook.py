"""The "Textbook terms" switch. Views speak in everyday words, and this translates their scenes.

`in_textbook_terms` swaps the words that always mean the same, and numbers each density axis. Where
the textbook's word depends on what is meant, or is notation, a view chooses with `term`.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from bayeslab.core.charts import Chart, snapped
from bayeslab.core.formats import capital
from bayeslab.core.formulas import FORMULA
from bayeslab.core.nouns import noun
from bayeslab.core.page import TEXTBOOK
from bayeslab.core.rewording import reworded
from bayeslab.core.rows import Rows
from bayeslab.core.scene import Scene
from bayeslab.core.settings import Settings
from bayeslab.core.styles import LIKELIHOOD

_TERMS = {
    "plausible range": "credible interval",
    "plausible ranges": "credible intervals",
    "plausible rates": "posterior",
    "give or take": "standard deviation",
    "chance": "probability",
    "chances": "probabilities",
}
_TERM = rf"\b(?P<term>{'|'.join(_TERMS)})\b"
_HAS_A_TERM = re.compile(_TERM, re.IGNORECASE).search
# Quotations, and "chance" where it means luck or is counted.
_AS_IT_IS = (
    FORMULA.pattern,
    '“[^”]*”|"[^"]*"',
    r"\b(?:by|than|to|even) chance\b|\bchance (?:alone|allows|would)\b",
    r"\d chances? in \d",
)
RESCALED = "Likelihood (rescaled)"


def term(s: Settings, everyday: str, textbook: str) -> str:
    return textbook if s[TEXTBOOK] else everyday


def in_textbook_terms(scene: Scene, s: Settings) -> Scene:
    scene = reworded(scene, _translator(_users_words(s)))
    return replace(scene, charts=list(map(_numbered, scene.charts)))


def _users_words(s: Settings) -> list[str]:
    """Whatever a user has named, typed or uploaded that a translation would alter."""
    own = noun(s.nouns.events), noun(s.nouns.trials), noun(s.nouns.others)
    forms = (*s.names, *own, *(each.one for each in own))
    return [*filter(_HAS_A_TERM, forms), *(s.upload.once(_words_in_ids) if s.upload else ())]


def _words_in_ids(rows: Rows) -> list[str]:
    return list(filter(_HAS_A_TERM, map(str, rows.sample.ids.names if rows.sample.ids else ())))


def _translator(users_words: Iterable[str]) -> Callable[[str], str]:
    kept = map(re.escape, sorted(users_words, key=len, reverse=True))
    pattern = re.compile("|".join([*kept, *_AS_IT_IS, _TERM]), re.IGNORECASE)

    def swapped(match: re.Match[str]) -> str:
        if not (everyday := match["term"]):
            return match[0]
        usual = _TERMS[everyday.casefold()]
        return capital(usual) if everyday[0].isupper() else usual

    return lambda text: pattern.sub(swapped, text) if _HAS_A_TERM(text) else text


def _numbered(chart: Chart) -> Chart:
    """With numbers on a density's axis, beside which a likelihood must own to being rescaled."""
    if not chart.y.measures:
        return chart
    # A round top seldom changes, so that a drag can move the curves without redrawing the axis.
    high = snapped(0, chart.y.high, 3)[1]
    low = round(chart.y.low / chart.y.high, 6) * high
    y = replace(chart.y, title=chart.y.measures, low=low, high=high, kind="linear")
    green = {trace.name for trace in chart.traces if trace.style.colour == LIKELIHOOD.colour}
    names = {name: RESCALED for name in green if "likelihood" in name.lower()}
    traces = [trace._replace(name=names.get(trace.name, trace.name)) for trace in chart.traces]
    labels = [label._replace(text=names.get(label.text, label.text)) for label in chart.labels]
    return replace(chart, y=y, traces=traces, labels=labels)
