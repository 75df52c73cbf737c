"""What keeps one visitor from crowding out the rest."""

import pytest

from bayeslab.models.rate import SUCCESSES
from bayeslab.ui import sweeps
from bayeslab.ui.share import only_this_computer
from bayeslab.ui.stage import Showing, Slider
from tests.catalogue import PAGES


def showing():
    page = PAGES["conjugate_models"]
    return Showing(page, page.main, page.defaults, [Slider("clicks", SUCCESSES, range(101))])


def test_a_sweep_starts_with_the_neighbours_and_then_covers_the_whole_slider_coarsely():
    order = sweeps.in_order(range(101), 35)
    assert set(order[:5]) == {33, 34, 35, 36, 37}
    assert set(order[5:12]) == {0, 16, 32, 48, 64, 80, 96}
    assert sorted(order) == list(range(101))


@pytest.mark.parametrize(
    "change",
    [
        {"context": "old"},
        {"slider": 1},
        {"at": [101]},
        {"at": [-1]},
        {"at": [1, 2]},
        {"at": ["x"]},
        {"missing": 3},
    ],
)
def test_a_request_for_stale_or_impossible_frames_gets_none(change, monkeypatch):
    monkeypatch.setattr(sweeps.Allowance, "left", lambda _: 1.0)
    stage = showing()
    request = {"context": stage.context, "slider": 0, "at": [35], "missing": [36]}
    assert [at for at, _ in stage.frames_for(request)] == [(36,)]
    assert stage.frames_for(request | change) == []


def test_the_present_frame_is_sent_again_unless_the_browser_has_that_very_one():
    stage = showing()
    request = {"context": stage.context, "has": list(stage.position)}
    assert stage.is_known_to(request)
    for other in (None, {}, request | {"context": "old"}, request | {"has": [34]}):
        assert not stage.is_known_to(other)


def test_a_busy_server_computes_no_sweep_and_says_to_wait(monkeypatch):
    monkeypatch.setattr(sweeps.Allowance, "left", lambda _: 0.0)
    assert sweeps.instalment(map(showing().frame, [(1,), (2,)])) == []
    assert sweeps.pause_ms() == sweeps.BUSY_PAUSE_MS


@pytest.mark.parametrize(
    ("link", "local"),
    [
        ("http://localhost:8501/x", True),
        ("http://[::1]:1/", True),
        ("http://0.0.0.0/", True),
        ("http://192.168.1.7:8501", False),
        ("https://a.streamlit.app", False),
    ],
)
def test_an_address_that_phones_cannot_reach_is_recognised(link, local):
    assert only_this_computer(link) is local
