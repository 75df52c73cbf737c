"""The main journeys in Firefox, where it is installed.

Playwright drives only its own build of Firefox, so these use Mozilla's Marionette.
"""

import gc
import shutil
from urllib.parse import parse_qsl, urlsplit

import pytest

from benchmarks.serving import free_port
from tests.browser.driver import CURVES, PATIENCE_SECONDS, PICTURE

pytest.importorskip("marionette_driver", reason="The requirements leave it out on macOS")
from marionette_driver import By, Wait, errors
from marionette_driver.marionette import Marionette

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")
WORDS = "[data-settled=true] .bl-above"


class Firefox:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def until(self, condition, what):
        """The condition's first true value, while the page is still changing under it."""
        passing = (errors.NoSuchElementException, errors.StaleElementException)
        passing += (errors.ElementClickInterceptedException, errors.ElementNotInteractableException)
        wait = Wait(self.driver, PATIENCE_SECONDS / 2, ignored_exceptions=passing)
        return wait.until(lambda _: condition(), message=what)

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector), selector)

    def says(self, words, where=WORDS):
        self.until(lambda: words in self.find(where).text, words)

    def press(self, words):
        def click():
            self.find("[data-test-script-state=notRunning]")
            path = f"//*[self::button or self::a][contains(., '{words}')]"
            self.driver.find_element(By.XPATH, path).click()
            return True

        self.until(click, words)

    def picture(self):
        return self.driver.execute_script(f"return ({PICTURE})(arguments[0])", [CURVES])

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.driver.get_url()).query))


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firefox")
    prefs = {
        "browser.download.dir": str(folder),
        "browser.download.folderList": 2,
        "browser.download.alwaysOpenPanel": False,
        # The server's address is a number. With no names, Firefox cannot call home.
        "network.dns.disabled": True,
    }
    driver = Marionette(
        port=free_port(),
        bin=FIREFOX,
        app="fxdesktop",
        headless=True,
        prefs=prefs,
        gecko_log=str(folder / "log"),
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1366, height=860)
        yield Firefox(driver, folder)
    finally:
        driver.cleanup()
        # The profile tidies up when it is collected, which fails once Python is shutting down.
        driver.instance = None
        gc.collect()


def test_a_link_a_drag_and_back(firefox, server):
    firefox.driver.navigate(f"{server.address}/conjugate_models?successes=20&trials=80")
    firefox.says("After 20 clicks in 80 visits")
    before = firefox.picture()
    thumb = firefox.driver.find_element(By.XPATH, "//input[@type='range']/../..")
    mouse = firefox.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=thumb).pointer_down()
    mouse.pointer_move(80, 0, duration=200, origin="pointer").perform()
    firefox.until(lambda: firefox.picture() != before, "the chart to follow the held slider")
    assert firefox.query["successes"] == "20"
    firefox.driver.actions.release()
    firefox.until(lambda: firefox.query["successes"] != "20", "the address to follow")
    dragged = firefox.query
    firefox.says(answer := f"After {dragged['successes']} clicks in 80 visits")

    firefox.press("Next:")
    firefox.until(lambda: "Conjugate" not in firefox.find("h1").text, "the next page")
    firefox.find(WORDS)
    firefox.driver.go_back()
    firefox.says(answer)
    assert firefox.query == dragged


def test_an_upload_and_a_download(firefox, server, tmp_path):
    file = tmp_path / "test.csv"
    file.write_text("arm,visitors,conversions\nold,900,81\nnew,800,104\n")
    firefox.driver.navigate(f"{server.address}/ab_test")
    firefox.press("Your data")
    firefox.find("input[type=file]").send_keys(str(file))
    firefox.find("[role=dialog] .bl-preview")
    firefox.press("Use these data")
    # Under a flat prior, (104 + 1) / (800 + 2).
    firefox.says("13.1%")
    firefox.press("Share")
    firefox.press("Download the results")
    saved = firefox.downloads / "ab_test.csv"
    firefox.until(lambda: saved.exists() and b'"13.1%"' in saved.read_bytes(), "the CSV")
