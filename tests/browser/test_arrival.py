"""What a first visit downloads, and what it shows on the way."""

import pytest

from benchmarks.network import network
from benchmarks.probe import MARKS
from benchmarks.serving import BAYESLAB, serve


@pytest.fixture(scope="module")
def command():
    with serve(BAYESLAB) as server:
        yield server


def test_a_phone_gets_a_page_in_3_megabytes_without_the_icon_font(browser, command):
    with network(command, megabits=1000, round_trip=0) as link:
        page = browser.new_page(viewport={"width": 390, "height": 844})
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(f"{link.address}/conjugate_models")
        page.wait_for_selector(MARKS, state="attached")
        page.wait_for_selector(".bl-stage[data-missing='0']")
        page.close()
    assert [url for url in asked if "MaterialSymbols" in url] == []
    assert link.bytes < 3e6
