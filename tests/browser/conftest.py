import pytest

from benchmarks.serving import chromium, serve
from tests.browser.driver import Tab


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "log"
    with log.open("wb") as out, serve(log=out) as running:
        yield running
    assert "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture
def new_tab(browser):
    """Opens an address in a new browser profile. A script error in it fails the test."""
    tabs = []

    def opened(url, **options):
        tabs.append(Tab(browser, **options))
        return tabs[-1].open(url)

    yield opened
    for tab in tabs:
        tab.page.context.close()
    assert [error for tab in tabs for error in tab.errors] == []


@pytest.fixture
def visit(new_tab, server):
    return lambda path, **options: new_tab(f"{server.address}/{path}", **options)
