"""The row of views, how a page opens, and the coins."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.core import links
from bayeslab.core.display import as_shown
from bayeslab.models.rate import SUCCESSES, TRIALS
from bayeslab.topics.home import coin
from tests.catalogue import EXAMPLES, PAGES, settings_at


def coins_of(address, found):
    page = PAGES[address]
    return as_shown(page, page.open_tab(found), found)(found).coins


@pytest.mark.parametrize(("page", "example"), EXAMPLES, ids=lambda x: x.title)
def test_the_row_has_at_most_six_entries(page, example):
    assert len(page.row(page.settings_for(example))) <= 6


@pytest.mark.parametrize(
    ("address", "tab"), [*((address, "idea") for address in PAGES), ("prior_gallery", "cards")]
)
def test_the_tab_that_older_links_carry_by_default_means_the_main_chart(address, tab):
    page = PAGES[address]
    found, problems = links.read(page, {"v": "1", "tab": tab})
    assert (page.open_tab(found), problems) == (page.main, [])


@pytest.mark.parametrize(("address", "flips"), [("home", 10), ("sequential_updates", 20)])
def test_a_page_opens_before_the_first_flip_and_a_link_keeps_its_flips(address, flips):
    page = PAGES[address]
    assert page.model(page.start).seen(page.start).size == 0
    assert page.model(page.start).seen(settings_at(address, level="0.9")).size == flips
    assert links.read(page, links.write(page, page.start))[0].values == page.start.values


@pytest.mark.parametrize(
    ("address", "query", "expected"),
    [
        ("prior_gallery", {"successes": "2", "trials": "5"}, "HHTTT"),
        ("prior_gallery", {"successes": "2", "trials": "5", "hide": "true"}, "HHTTT"),
        ("prior_gallery", {"successes": "250", "trials": "1000"}, "H" * 25 + "T" * 75 + "…"),
        ("sequential_updates", {"source": "entered", "entered": "THTHH", "step": "3"}, "THT??"),
        (
            "sequential_updates",
            {"source": "entered", "entered": "200T H", "step": "201"},
            "…" + "T" * 99 + "H",
        ),
        ("sequential_updates", {"source": "entered", "entered": "1/3 1/2", "step": "2"}, "HHTTT"),
        ("conjugate_models", {}, ""),
    ],
)
def test_coins_are_the_flips_seen_and_in_order_where_that_is_known(address, query, expected):
    assert coins_of(address, settings_at(address, **query)) == expected


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.text("FFMN", max_size=9))
def test_presses_add_up_the_same_one_by_one_or_together_and_each_adds_its_coins(presses):
    start = now = PAGES["home"].start
    for key in presses:
        before, now = coins_of("home", now), now.changed(coin.pressed(now, key))
        assert key == "N" or coins_of("home", now).startswith(before.rstrip("?"))
    assert now.values == start.changed(coin.pressed(start, presses)).values
    last_coin, drawn = presses.rpartition("N")[2], coins_of("home", now)
    assert now[TRIALS] == last_coin.count("F") + 10 * last_coin.count("M")
    assert (drawn.count("H"), drawn.count("T")) == (now[SUCCESSES], now[TRIALS] - now[SUCCESSES])
