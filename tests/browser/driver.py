"""What a visitor does, in the words of the app."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

expect.set_options(timeout=20_000)
PHONE = {"size": (390, 844), "touch": True}
CURVES = ".js-plotly-plot .trace path"

SETTLED = """() => document.querySelector('.bl-title')
  && document.querySelector('[data-test-script-state=notRunning]')
  && !document.querySelector('[data-testid=stSkeleton]')
  && [...document.querySelectorAll('.stBidiComponent')].length
  && [...document.querySelectorAll('[class*=st-key-stage-]')]
    .every(host => host.querySelector('.bl-stage')?.dataset.settled === 'true')"""

PICTURE = """(curves) => [...document.querySelectorAll('[data-name=main] :is(' + curves + ')')]
  .map(shape => shape.getAttribute('d') + shape.getAttribute('transform')).join()"""


class Tab:
    def __init__(self, browser, size=(1366, 768), touch=False, dark=False, script=""):
        context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            has_touch=touch,
            is_mobile=touch,
            color_scheme="dark" if dark else "light",
        )
        context.set_default_timeout(30_000)
        if script:
            context.add_init_script(script)
        self.page = context.new_page()
        # Where the app is: the page, or a frame within it.
        self.app = self.page
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda socket: self.requests.append(socket.url))

    def open(self, url):
        self.page.goto(url)
        if frame := self.page.query_selector("iframe"):
            self.app = frame.content_frame()
        return self.settle()

    def settle(self):
        for _ in range(2):
            self.page.wait_for_timeout(200)
            self.app.wait_for_function(SETTLED)
        assert self.app.locator("[data-testid=stException]").count() == 0
        return self

    def stage(self, name="main"):
        return self.app.locator(f".bl-stage[data-name={name}]")

    def words(self, name="main"):
        """The answer, its numbers, and any alert or note."""
        return self.stage(name).locator(".bl-above")

    def picture(self):
        return self.app.evaluate(PICTURE, CURVES)

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.app.url).query))

    def press(self, name):
        self.app.get_by_role("button", name=name).first.click()
        return self.settle()

    def tab(self, name):
        self.app.get_by_role("tab", name=name).click()
        return self.settle()

    def type(self, label, text):
        box = self.app.get_by_role("textbox", name=label, exact=True).last
        box.fill(text)
        box.press("Enter")
        return self.settle()

    def choose(self, label, option):
        self.app.get_by_role("combobox", name=label).last.click()
        self.app.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def slider(self, label):
        return self.app.locator(f'input[type=range][aria-label="{label}"]').first

    def spot(self, label, part=None):
        """The point on screen at that part of a slider's track; by default, its thumb."""
        slider = self.slider(label)
        thumb = slider.locator("xpath=../..").bounding_box()
        track = slider.locator("xpath=ancestor::*[@data-testid='stSlider']").bounding_box()
        x = thumb["x"] + thumb["width"] / 2 if part is None else track["x"] + part * track["width"]
        return x, thumb["y"] + thumb["height"] / 2

    def drag(self, label, to, release=True):
        self.page.mouse.move(*self.spot(label))
        self.page.mouse.down()
        self.page.mouse.move(*self.spot(label, to), steps=6)
        if release:
            self.page.mouse.up()
        return self
