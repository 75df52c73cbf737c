from urllib.parse import urlsplit

import pytest

from benchmarks.network import network_to
from benchmarks.serving import chromium, free_port, serve
from tests.browser.driver import Tab


@pytest.fixture(scope="session")
def browser():
    # Chromium would spend a second on preparing an address bar's menu for each window.
    quick = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup"
    # A name for loopback that the browser trusts no more than a classroom's address.
    with chromium(quick, "--host-resolver-rules=MAP classroom.test 127.0.0.1") as launched:
        yield launched


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "log"
    with log.open("wb") as out, serve(log=out) as running:
        yield running
    assert "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture(scope="session")
def network(server):
    with network_to(server.address) as relay:
        yield relay


@pytest.fixture(scope="session")
def port():
    """For a test's own server. It is always the same, so that a tab's cache serves them all."""
    return free_port()


@pytest.fixture(scope="session")
def spare_tabs():
    """Tabs left by earlier tests. With the scripts compiled, they load in a third of the time."""
    return {}


@pytest.fixture
def new_tab(browser, spare_tabs):
    """Opens an address as a new visitor. A script error in the tab fails the test."""
    in_use = []

    def opened(url, touch=False, **options):
        spares = spare_tabs.setdefault((urlsplit(url).netloc, touch), [])
        tab = spares.pop() if spares else Tab(browser, touch)
        in_use.append((tab, spares))
        return tab.prepare(**options).open(url)

    yield opened
    errors = [error for tab, _ in in_use for error in tab.errors]
    for tab, spares in reversed(in_use):
        tab.clear()
        spares.append(tab)
    assert errors == []


@pytest.fixture
def visit(new_tab, server):
    return lambda path, **options: new_tab(f"{server.address}/{path}", **options)
