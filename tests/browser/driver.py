"""What a visitor does, in the words of the app."""

import time
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

# Generous, for a busy machine. Only a failing test waits that long.
PATIENCE_SECONDS = 60
expect.set_options(timeout=500 * PATIENCE_SECONDS)
PHONE = {"size": (390, 844), "touch": True}
CURVES = ".js-plotly-plot .trace path"

PICTURE = """(curves) => [...document.querySelectorAll('.bl-stage :is(' + curves + ')')]
  .map(shape => shape.getAttribute('d') + shape.getAttribute('transform')).join()"""


class Traffic:
    """Tells from a tab's websocket whether the server has done all that it was asked."""

    # Streamlit may merge requests that overlap, and then fewer runs come than were asked for. Only
    # in that case does this much silence end the wait; a lone request is awaited however long.
    SILENCE_SECONDS = 2

    def __init__(self):
        self.unanswered, self.running, self.overlapped = 0, False, False
        self.last = time.monotonic()

    def sent(self, payload):
        self.last = time.monotonic()
        if BackMsg.FromString(payload).HasField("rerun_script"):
            self.overlapped = self.running or self.unanswered > 0
            self.unanswered += 1

    def received(self, payload):
        self.last = time.monotonic()
        message = ForwardMsg.FromString(payload)
        if message.HasField("new_session"):
            self.unanswered, self.running = max(0, self.unanswered - 1), True
        elif message.HasField("script_finished"):
            self.running = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN

    def quiet_since(self, moment):
        silent = not self.running and time.monotonic() - self.last > self.SILENCE_SECONDS
        if silent and self.overlapped:
            self.unanswered = 0
        return self.last < moment and not (self.running or self.unanswered)


class Tab:
    def __init__(self, browser, touch=False):
        context = browser.new_context(has_touch=touch, is_mobile=touch)
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        context.add_init_script(path=Path(__file__).with_name("idle.js"))
        self.page = context.new_page()
        self.devtools = context.new_cdp_session(self.page)
        # Where the app is: the page, or a frame within it.
        self.app = self.page
        self.errors, self.requests, self.traffic, self.script = [], [], Traffic(), None
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", self._connected)

    def _connected(self, socket):
        self.requests.append(socket.url)
        self.traffic = Traffic()
        socket.on("framesent", self.traffic.sent)
        socket.on("framereceived", self.traffic.received)

    def prepare(self, size=(1366, 768), dark=False, script=""):
        """`script` runs before the app's own."""
        self.page.set_viewport_size({"width": size[0], "height": size[1]})
        self.page.emulate_media(color_scheme="dark" if dark else "light")
        self.script = self.page.add_init_script(script)
        return self

    def clear(self):
        """Leave nothing of this visit but the cache of files."""
        self.script.close()
        self.app.evaluate("try { localStorage.clear(); sessionStorage.clear() } catch {}")
        self.page.goto("about:blank")
        self.page.mouse.up()
        self.page.mouse.move(0, 0)
        self.page.context.clear_cookies()
        self.devtools.send("Page.resetNavigationHistory")
        self.app, self.errors, self.requests = self.page, [], []

    def open(self, url):
        self.page.goto(url)
        if frame := self.page.query_selector("iframe"):
            self.app = frame.content_frame()
        return self.settle()

    def settle(self, dragging=False):
        """Wait until neither the server nor the page has anything left to do."""
        deadline, calm = time.monotonic() + PATIENCE_SECONDS, 0
        while calm < 2:
            asked = time.monotonic()
            busy = self.app.evaluate("dragging => busyWith(dragging)", dragging)
            if not (busy or self.traffic.quiet_since(asked)):
                busy = "the server"
            assert asked < deadline, f"The page is still waiting for {busy}. {self.errors}"
            calm = 0 if busy else calm + 1
            if busy:
                self.page.wait_for_timeout(40)
        assert self.app.locator("[data-testid=stException]").count() == 0
        return self

    def reconnect(self, network):
        network.mend()
        self.app.locator("[data-test-connection-state=CONNECTED]").wait_for()
        return self.settle()

    def stage(self):
        return self.app.locator(".bl-stage")

    def words(self):
        """The answer, its numbers, and any alert or note."""
        return self.stage().locator(".bl-above")

    def picture(self):
        """The shapes of the main charts, of which there must be some."""
        shapes = self.app.evaluate(PICTURE, CURVES)
        assert shapes
        return shapes

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.app.url).query))

    def press(self, name):
        self.app.get_by_role("button", name=name).first.click()
        return self.settle()

    def tab(self, name):
        self.app.get_by_role("tab", name=name).click()
        return self.settle()

    def panel(self, name):
        """One of those that share the open entry of the row."""
        self.app.locator(".st-key-lead-in").get_by_text(name, exact=True).click()
        return self.settle()

    def type(self, label, text):
        box = self.box(label)
        box.fill(text)
        box.press("Enter")
        return self.settle()

    def choose(self, label, option):
        self.app.get_by_role("combobox", name=label).last.click()
        self.app.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def box(self, label):
        return self.app.get_by_role("textbox", name=label, exact=True).last

    def slider(self, label):
        return self.app.locator(f'input[type=range][aria-label="{label}"]').first

    def spot(self, label, part=None):
        """The point on screen at that part of a slider's track; by default, its thumb."""
        slider = self.slider(label)
        thumb = slider.locator("xpath=../..").bounding_box()
        track = slider.locator("xpath=ancestor::*[@data-testid='stSlider']").bounding_box()
        x = thumb["x"] + thumb["width"] / 2 if part is None else track["x"] + part * track["width"]
        return x, thumb["y"] + thumb["height"] / 2

    def touch(self, kind, *points):
        """`kind` is touchStart, touchMove or touchEnd."""
        at = [{"x": x, "y": y} for x, y in points]
        self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": at})

    def drag(self, label, to, release=True):
        self.page.mouse.move(*self.spot(label))
        self.page.mouse.down()
        self.page.mouse.move(*self.spot(label, to), steps=6)
        if release:
            self.page.mouse.up()
        return self
