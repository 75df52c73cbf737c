"""A user's title, question, note, nouns and unit, on every view and in every download."""

import csv
import io
import json
import random
import re
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest

from bayeslab import ask
from bayeslab.core import editing, links, markup
from bayeslab.core.controls import Choice
from bayeslab.core.display import as_shown
from bayeslab.core.formats import counted
from bayeslab.core.frames import pack
from bayeslab.core.groups import flatten
from bayeslab.core.nouns import noun
from bayeslab.core.own_words import EVENT_NAME, NOTE, NOTE_IS_THEIRS, TITLE, TRIAL_NAME, WORDS
from bayeslab.core.page import HIDE, TEXTBOOK, read_text
from bayeslab.core.report import report_html, results_csv
from bayeslab.core.scene import plain
from bayeslab.data.nouns import counted_by
from bayeslab.errors import InputError
from tests.catalogue import EXAMPLES, LINKABLE, PAGES, scene_at, settings_at, text_of

LAKES = {
    "event_name": "blooms",
    "trial_name": "sites",
    "other_name": "clear lakes",
    "unit_name": "mg",
}
USUAL = re.compile(
    r"\b(heads?|(?<!equal )(?<!heavy )tails|coins?|flips?|spins|clicks?|visits?|misses|defect\w*"
    r"|items?|conver[st]\w*|visitors?|ill|illness|(?<!two )people|spam|emails?|buyers|cans|births"
    r"|boys|girls"
    r"|calls|deaths|failures|hours?|wings?|temperature|°C|successes|trials?|observations)\b",
    re.IGNORECASE,
)
HOSTILE = [
    "<script>x</script>",
    "<img src=x>",
    '"><a href=x>',
    "</q><b>x",
    "[a](b) **c**",
    "=1+1",
    "+cmd|' /C x'",
    "@SUM(A1)",
    "-2+3",
    r"$\frac{#1}$",
    "{} {0} {x}",
    r"\g<1> \1 (",
    "%s %(a)s",
    "\x02x\x03\x1f\x0f",
    "\u202eabc\n\r\t",
    "chance",
    "heads",
    "items",
    "/",
    "a/b/c",
    "&lt &#60",
    "İß 魚 🐟",
]


def panels(page, s):
    return [p for p in (page.main, *page.open_tabs(s)) if p.view]


def all_words(page, panel, s):
    scene = as_shown(page, panel, s)(s)
    controls = flatten([*page.beside(panel), *panel.members], s)
    options = [c.show(o) for c in controls if isinstance(c, Choice) for o in c.options]
    fixed = [panel.title, *options, *(action.label for action in panel.actions)]
    drawn = [
        text
        for chart in scene.charts
        for text in (chart.about, chart.x.title, chart.y.title, *(t.name for t in chart.traces))
    ]
    titles = [c.title(s) for c in controls] + [table.title for table in scene.tables]
    return plain(
        " | ".join([text_of(scene), page.asks(s, panel), *drawn, *titles, *map(s.say, fixed)])
    )


@pytest.mark.parametrize(("page", "example"), EXAMPLES, ids=lambda x: x.title)
def test_no_usual_noun_survives_renaming(page, example):
    s = page.settings_for(example).changed({page.controls[k]: v for k, v in LAKES.items()})
    model = page.model(s)
    if model and model.data.kind == "measurement":
        s = s.changed({page.controls["quantity"]: "mean mass"})
    framing = page.framing(s)
    texts = [markup.prose(read_text(page.address, framing.idea), s)]
    if page.tabs:
        texts.append(markup.prose(read_text(page.address, framing.exercise), s))
    for panel in panels(page, s):
        texts += [all_words(page, panel, s.changed({c: True})) for c in (HIDE, TEXTBOOK)]
        texts.append(all_words(page, panel, s))
    text = " | ".join(texts)
    # Where real data come from is a fact, whatever they are called.
    for rows in model.data.at_hand(s) if model else ():
        text = text.replace(s.say(rows.sample.account), "").replace(rows.sample.account, "")
    assert {text[max(m.start() - 25, 0) : m.end() + 15] for m in USUAL.finditer(text)} == set()


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)


@pytest.mark.parametrize("address", PAGES)
def test_hostile_words_stay_text_on_every_view_and_in_every_download(address):
    page, draw = PAGES[address], random.Random(address)
    deck = draw.sample(HOSTILE, len(HOSTILE))
    for turn in range(0, len(deck), 3):
        example = page.settings_for(draw.choice(page.examples))
        query = {c.key: deck[(turn + i) % len(deck)] for i, c in enumerate(WORDS)}
        found = links.read(page, query)[0].only(WORDS)
        s = example.changed({**found, TEXTBOOK: turn % 2 == 1})
        assert links.read(page, links.write(page, s))[0].only(WORDS) == found
        for panel in panels(page, s):
            for at in (s, s.changed({HIDE: True})):
                words, *charts = pack(as_shown(page, panel, at)(at)).exact
                assert {"script", "img", "a", "q"}.isdisjoint(Markup("".join(words)).tags)
                for piece in (piece for chart in charts for piece in chart[1:]):
                    assert "<" not in json.dumps(json.loads(piece), ensure_ascii=False)
        tags = Markup(report_html(page, s, "link")).tags
        assert (tags.count("a"), tags.count("script"), tags.count("img")) == (1, 0, 0)
        for row in csv.reader(io.StringIO(results_csv(page, s).decode("utf-8-sig"))):
            for cell in row:
                assert not re.match(r"\s*[=+@-]", cell) or re.fullmatch(r"-[\d,.]+%?", cell)


def test_a_link_renames_the_sentence_and_ask_gives_its_title():
    found = ask(
        "conjugate_models?successes=44&trials=274&title=Lakes&event_name=blooms&trial_name=sites"
    )
    assert found.text.startswith("After 44 blooms in 274 sites,")
    assert "the rate of blooms" in found.text
    assert str(found).startswith("Lakes\n")
    assert "<title>Lakes: " in found.html()
    assert ask(found.link).text == found.text


@pytest.mark.parametrize(
    ("typed", "one"),
    [
        ("blooms", "bloom"),
        ("mouse/mice", "mouse"),
        ("deliveries", "delivery"),
        ("crashes", "crash"),
        ("cases of flu", "case of flu"),
        ("children", "child"),
        *(
            (same, same)
            for same in ("sheep", "species", "analyses", "días", "flores", "Kurs", "fois")
        ),
    ],
)
def test_a_singular_is_given_only_where_it_is_sure(typed, one):
    assert counted(1, noun(typed)) == f"1 {one}"


def test_the_textbook_leaves_a_users_noun_alone():
    scene = scene_at("conjugate_models", event_name="chances", textbook=True, successes=1)
    assert "After 1 chance in 100 trials, the 95% credible" in scene.answer


def test_an_arms_name_is_not_renamed():
    assert "More visitors" in scene_at("ab_test", b_name="More visitors", trial_name="sites").answer


@pytest.mark.parametrize(
    "text",
    [
        "see https://a.example",
        "www.example",
        "me@example",
        "example.org/x",
        "ｅｘａｍｐｌｅ．ｏｒｇ",
    ],
)
@pytest.mark.parametrize("address", LINKABLE)
def test_an_address_is_refused_and_not_repeated(address, text):
    s, (problem,) = links.read(LINKABLE[address], {"note": text})
    assert not s[NOTE]
    assert "addresses are not allowed" in problem
    assert "example" not in problem


@pytest.mark.parametrize("text", ["Is it 2.5%, e.g. in the U.S.?", "Data: week 3. Ask at 10:30."])
def test_ordinary_punctuation_is_no_address(text):
    assert NOTE.from_link(text) == text


def test_a_noun_cannot_end_the_apps_sentence():
    with pytest.raises(InputError, match="reads as a sentence"):
        TRIAL_NAME.from_link("sites. Ship it now")


def test_a_note_is_signed_and_stays_out_of_the_result():
    found = ask("ab_test?note=Warning: the test is void")
    assert not found.alerts
    for text in (str(found), found.html(), found._repr_html_()):
        assert re.search(f"{NOTE_IS_THEIRS}:(</span> <q>| )Warning", text)


@pytest.mark.parametrize(
    ("header", "counts"),
    [
        ("n_visitors", "visitors"),
        ("Seeds germinated", "seeds germinated"),
        ("patient died", "deaths"),
        ("total_orders", "orders"),
        ("Number of Algal Blooms", "algal blooms"),
        ("died", "deaths"),
        *((header, "") for header in ("x", "n", "status", "results", "not_converted", "Anzahl")),
    ],
)
def test_a_header_is_proposed_only_where_it_reads_as_a_noun(header, counts):
    assert counted_by(header) == counts


def trial_of(**columns):
    return pd.DataFrame({"group": ["placebo", "drug"], **columns})


@pytest.mark.parametrize("header", ["deaths", "died", "mortality"])
def test_deaths_are_never_conversions(header):
    found = ask("ab_test", trial_of(**{header: [39, 22], "n_patients": [674, 680]}))
    assert not re.search("conver[st]|visitor", found.html().partition("Open this in")[0], re.I)
    assert "patients" in found.html()


def test_typed_words_outlast_a_file_and_proposed_ones_go_with_it():
    page = PAGES["ab_test"]
    first = ask("ab_test?title=Trial&trial_name=mice", trial_of(deaths=[9, 4], animals=[50, 50]))
    s = links.read(page, dict(parse_qsl(urlsplit(first.link).query)))[0]
    assert (s[TITLE], s[EVENT_NAME], s[TRIAL_NAME]) == ("Trial", "deaths", "mice")
    s = editing.without_data(page, s)
    assert (s[TITLE], s[EVENT_NAME], s[TRIAL_NAME]) == ("Trial", "", "mice")
    second = ask(first.link, trial_of(conversions=[9, 4], visitors=[50, 50]))
    assert "deaths" not in second.link


def test_a_pin_speaks_in_the_present_words():
    page, s = PAGES["conjugate_models"], settings_at("conjugate_models", event_name="blooms")
    assert "blooms" not in links.pin(page, s)


def test_more_deaths_are_not_better_unless_the_link_says_so():
    link = "ab_test?a_successes=20&b_successes=90&event_name=deaths"
    assert (ask(link).text[:8], ask(f"{link}&lower=false").text[:8]) == ("Keep A. ", "Choose B")
