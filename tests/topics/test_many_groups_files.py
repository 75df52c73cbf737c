"""The page for many groups with real files: their words, their direction, and the next file."""

import re

import numpy as np
import pandas as pd
import pytest

from bayeslab import ask
from bayeslab.core import editing, intake, links
from bayeslab.core.display import as_shown
from bayeslab.core.page import HIDE
from bayeslab.core.scene import plain
from bayeslab.data import vocabulary as known
from bayeslab.data.nouns import members_of, singular
from bayeslab.errors import InputError, Question
from bayeslab.models.direction import LOWER
from bayeslab.topics.ab_test.segments import LEAD
from bayeslab.topics.many_groups.groups import FIND, MEANS, RATES, Groups
from bayeslab.topics.many_groups.page import PAGE
from bayeslab.topics.many_groups.slider import BY_THE_DATA, POOLING
from bayeslab.topics.quality_control.history import TO_GROUPS
from tests.catalogue import example_of, scene_at, scene_from, text_of
from tests.topics.test_many_groups import ADDRESS, WARDS, stores

LOTS = b"lot,inspected,defects\nL1,200,2\nL2,200,9\nL3,200,1\nL4,200,4\n"
CHURN = b"variant,country,users,cancelled\n" + b"".join(
    f"{arm},{country},4000,{400 - 20 * at * (arm == 'new')}\n".encode()
    for arm in ("control", "new")
    for at, country in enumerate(["DE", "FR", "UK"])
)


def with_file(before, table):
    tables = intake.read_files({"next.csv": table}, {})
    found = intake.reading(PAGE, before, tables, intake.survey(PAGE, tables), {})
    return editing.with_rows(PAGE, found.settings, found.rows())


def shops(count):
    """Large ones near 5%, the last at 3%, and a first that is tiny and lucky."""
    orders = [4, *(240 + 10 * (at % 7) for at in range(count - 2)), 150]
    visitors = [12, *[5000] * (count - 1)]
    return pd.DataFrame({"Shop": range(1, count + 1), "Visitors": visitors, "Orders": orders})


@pytest.mark.parametrize(
    ("lead", "address", "file"), [(TO_GROUPS, "quality_control", LOTS), (LEAD, "ab_test", CHURN)]
)
def test_what_a_lead_brings_goes_with_its_rows(lead, address, file):
    there, _ = links.followed(lead, ask(address, file)._settings, PAGE)
    assert there[LOWER]
    fresh = with_file(PAGE.defaults, stores(5))
    for before in there, links.read(PAGE, links.write(PAGE, there))[0]:
        assert with_file(before, stores(5)).values == fresh.values


def test_a_direction_set_for_one_file_holds_only_for_more_of_the_same():
    turned = editing.edited(PAGE, with_file(PAGE.defaults, stores(5)), {LOWER: True})
    again = with_file(with_file(turned, stores(6)), stores(7))
    assert again[LOWER]
    for before in turned, again:
        assert not with_file(before, stores(5).rename(columns={"orders": "clicks"}))[LOWER]


def test_a_search_ends_with_its_file():
    assert not with_file(editing.edited(PAGE, PAGE.defaults, {FIND: "mall"}), stores(5))[FIND]


def test_groups_too_many_for_a_link_are_missed_aloud():
    s = ask(
        ADDRESS, stores(950).assign(store=[f"Alexandra Smith {n}" for n in range(950)])
    )._settings
    assert "a reload loses them" in text_of(scene_from(ADDRESS, s))
    assert "do not fit in a link" in PAGE.link_caveat(s)
    again, (problem,) = links.read(PAGE, links.fitted(links.write(PAGE, s)))
    assert problem.startswith("The groups did not fit in the link, so this is only an example")
    assert (again.values, again.origins) == (PAGE.defaults.values, {})


def test_share_does_not_claim_that_the_rows_stay_out_of_the_link():
    caveat = PAGE.link_caveat(ask(ADDRESS, stores(5))._settings)
    assert caveat == "A link holds every group's name and totals: whoever has it can read them all."


def test_a_short_wait_is_best_and_keeps_its_name_and_unit():
    waits = {"Clinic": list("ABC") * 3, "Waiting time (min)": [19, 40, 60, 18, 42, 58, 20, 41, 59]}
    found = ask(ask(ADDRESS, pd.DataFrame(waits)).link)
    assert found.text.startswith("Clinic A looks best, at 19.0 min.")
    assert scene_from(ADDRESS, found._settings).charts[0].x.title == "Mean waiting time (min)"


@pytest.mark.parametrize("names", ["7A 7B 7C 8A", "7A 7R 8A 8R 9A 9R", "A1 A2 B1 B2"])
def test_columns_headed_by_class_are_the_groups(names):
    scores = np.random.default_rng(0).integers(30, 90, (20, len(names := names.split())))
    groups = Groups.of(ask(ADDRESS, pd.DataFrame(scores, columns=names))._settings)
    assert groups.names == tuple(names)
    assert groups.pooled.raw == pytest.approx(scores.mean(axis=0))


def test_numbered_wards_are_called_wards_and_the_bad_one_is_named_first_off():
    table = pd.DataFrame({"Ward": range(1, 7), "Patients": 600, "Deaths": [18, 17, 19, 45, 18, 20]})
    link = ask(ADDRESS, table).link
    assert re.fullmatch(r"Ward 2 looks best.* Ward 4 is clearly worse than .*", ask(link).text)
    each = scene_from(ADDRESS, ask(link)._settings, "each")
    assert "wards cannot be told" in each.answer
    assert each.charts[0].y.title == each.tables[0].header[6] == "Chance better than average"
    assert each.tables[0].rows[-1][::6] == ["Ward 4", "under 0.1%"]


def test_every_known_kind_of_group_has_its_singular_back():
    for word in {*known.MEMBERS, *known.PEOPLE, *known.SEGMENTS}:
        assert singular(members_of(f"{word} no.")) in (word, "")


@pytest.mark.parametrize("tab", ["main", "each"])
@pytest.mark.parametrize("count", [30, 200])
def test_a_chart_names_those_in_its_answer_and_one_tiny_shop_does_not_set_its_scale(count, tab):
    scene = scene_from(ADDRESS, ask(ADDRESS, shops(count))._settings, tab)
    (chart,) = scene.charts
    labels = [label.text for label in chart.labels]
    shown = re.findall(r"Shop \d+", " ".join([*chart.y.names, *labels]))
    assert f"Shop {count}" in scene.answer
    assert set(re.findall(r"Shop \d+", scene.answer)) <= set(shown)
    assert count > 30 or len(shown) == count
    assert chart.x.high < 0.1
    assert "33.3% →" in labels


def test_the_slider_gives_nothing_away_while_the_result_is_hidden():
    hidden = [example_of(ADDRESS, name).changed({HIDE: True}) for name in ("batters", "rats")]
    assert len({tuple(POOLING.stops(s, s)) for s in hidden}) == 1
    assert POOLING.spelled(hidden[0]).show(BY_THE_DATA) == "auto"
    s = ask(f"{ADDRESS}?hide=true", shops(200))._settings
    assert not any("Shop" in x.text for x in as_shown(PAGE, PAGE.main, s)(s).charts[0].labels)


@pytest.mark.parametrize("address", [ADDRESS, "conjugate_models", "ab_test"])
def test_a_word_among_numbers_is_asked_about(address):
    scores = ["absent", 61.5, 72, "ill", 55, 68, 70, 64, 59, 81, 77, 66]
    table = pd.DataFrame({"Group": list("ABC") * 4, "Score": scores})
    with pytest.raises(Question, match='has "absent"') as asked:
        ask(address, table)
    (answer,) = asked.value.options
    assert ask(address, table, missing=answer).text == ask(address, table.drop([0, 3])).text


def test_a_mistyped_or_censored_number_is_not_offered_as_missing():
    table = pd.DataFrame({"Group": list("ABC") * 2, "Score": ["<5", 61, 72, 55, 68, 70]})
    with pytest.raises(InputError, match="not a number") as refused:
        ask(ADDRESS, table)
    assert not isinstance(refused.value, Question)


@pytest.mark.parametrize(
    ("control", "typed", "expected"),
    [
        (RATES, "North 12/40, South 8/35, West 20/52", "North: 12/40; South: 8/35; West: 20/52"),
        (RATES, "Ward 9 1,200 of 5,000,N 3 in 9, SE 4/10,", "Ward 9: 1200/5000; N: 3/9; SE: 4/10"),
        (RATES, "1: 1/5, 2: 2/5, 3: 3/5;", "1: 1/5; 2: 2/5; 3: 3/5"),
        (RATES, "No. 5, Main: 1/5; B 2/5; C 3/5", "No. 5, Main: 1/5; B: 2/5; C: 3/5"),
        (MEANS, "a -7 se 2, b 7, se 2, c 1.5 ± 1", "a: -7 se 2; b: 7 se 2; c: 1.5 se 1"),
        (
            MEANS,
            "a 7, sd 2, n 5, b 8 sd 2 n 5, c: 9, SD=2, n=5",
            "a: 7 sd 2 n 5; b: 8 sd 2 n 5; c: 9 sd 2 n 5",
        ),
    ],
)
def test_groups_can_be_typed_with_commas_and_no_colons(control, typed, expected):
    assert str(control.figures(control.from_box(typed))) == expected


def test_a_likely_best_is_not_also_called_unclear():
    answer = plain(scene_at(ADDRESS, rates="a: 30/100; b: 20/100; c: 15/100").answer)
    assert re.search(r"The best is probably a, with an? [89]\d\.\d% chance", answer)


def test_a_question_on_the_kind_quotes_the_menu():
    with pytest.raises(Question, match="set to “Means”"):
        ask(f"{ADDRESS}?kind=mean", pd.DataFrame(WARDS))


def test_a_column_of_the_table_has_one_number_of_decimals():
    (table,) = scene_from(ADDRESS, ask(ADDRESS, shops(30))._settings, "each").tables
    for at in (2, 3, 4, 5, 6, 8):
        assert len({len(row[at].partition(".")[2]) for row in table.rows}) == 1
