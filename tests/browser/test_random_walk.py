"""A visitor wanders at random, and the screen, address and download must show what was entered.

`BAYESLAB_WALKS=20` takes more walks.
"""

import os
import random
import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

import pytest

STEPS = 30
FIGURES = ("successes", "trials", "alpha", "beta")


@dataclass(frozen=True)
class Entered:
    """What a page should hold, by the rules in the manual alone."""

    successes: float
    trials: float
    alpha: float
    beta: float
    own_prior: bool = False
    # Whether the totals are a file's, and whether its rows are still at hand.
    from_file: bool = False
    rows: bool = False


TITLES = {
    "prior_gallery": "Prior gallery",
    "conjugate_models": "Conjugate models",
    "map_vs_mle": "Best guess: MAP vs MLE",
}
START = {
    "prior_gallery": Entered(7, 10, 3, 7),
    "conjugate_models": Entered(35, 100, 2, 8),
    "map_vs_mle": Entered(7, 10, 2, 2),
}
EXAMPLES = {
    "prior_gallery": ("Placenta previa", Entered(437, 980, 97, 103)),
    "conjugate_models": ("Click rate: 35", START["conjugate_models"]),
    "map_vs_mle": ("70 heads in 100", Entered(70, 100, 2, 2)),
}


class Walk:
    def __init__(self, tab, network, draws, folder):
        self.tab, self.network, self.draws, self.folder = tab, network, draws, folder
        self.memory = {}
        # The browser's history: each entry's page, and what it held if that was before a reload.
        self.history, self.at = [["conjugate_models", None]], 0

    @property
    def page(self):
        return self.history[self.at][0]

    @property
    def entered(self):
        return self.memory.get(self.page, START[self.page])

    def enter(self, **changes):
        self.memory[self.page] = replace(self.entered, **changes)

    def slider(self, figure):
        return self.tab.page.locator(f".st-key-beside [class*='-{figure} '] input[type=range]")

    def reads(self, figure):
        if self.tab.page.get_by_role("tab", name="The gallery", selected=True).count():
            self.tab.tab("Your prior")
        return float(self.slider(figure).get_attribute("aria-valuetext").replace(",", ""))

    def slide(self):
        figure = self.draws.choice(["trials", "alpha", "beta"])
        self.slider(figure).press("ArrowRight")
        own_prior = self.entered.own_prior or figure != "trials"
        self.enter(**{figure: self.reads(figure)}, own_prior=own_prior)

    def slide_into_an_outage(self):
        self.network.stalled = True
        self.slide()
        self.network.cut()
        self.tab.page.locator("[data-test-connection-state=CONNECTED]").wait_for(state="detached")
        self.tab.reconnect(self.network)

    def own_data(self, from_file):
        prior = {} if self.entered.own_prior else {"alpha": 1, "beta": 1}
        trials = self.draws.randrange(20, 90)
        successes = self.draws.randrange(2, trials - 1)
        self.enter(successes=successes, trials=trials, from_file=from_file, rows=from_file, **prior)
        self.tab.press("Your data")
        return successes, trials

    def upload(self):
        successes, trials = self.own_data(from_file=True)
        file = self.folder / "answers.csv"
        file.write_text("bought\n" + "yes\n" * successes + "no\n" * (trials - successes))
        self.tab.page.get_by_text("A file", exact=True).click()
        self.tab.settle().page.locator("input[type=file]").first.set_input_files(file)
        self.tab.page.get_by_role("dialog").get_by_text(f"All {trials} rows").wait_for()
        self.tab.settle().press("Use these data")

    def type_figures(self):
        successes, trials = self.own_data(from_file=False)
        self.tab.page.get_by_text("Summary figures", exact=True).click()
        self.tab.settle().type("Successes", str(successes)).type("Trials", str(trials))
        self.tab.press("Use these data")

    def example(self):
        title, self.memory[self.page] = EXAMPLES[self.page]
        self.tab.press("Examples").press(title)

    def reset_and_undo(self):
        self.slide()
        self.tab.settle().page.get_by_role("button", name="Reset", exact=True).click()
        self.tab.settle().press("Undo reset")

    def reset(self):
        self.memory[self.page] = START[self.page]
        self.tab.page.get_by_role("button", name="Reset", exact=True).click()

    def change_page(self):
        page = self.draws.choice([address for address in TITLES if address != self.page])
        self.history[self.at + 1 :] = [[page, None]]
        self.at += 1
        self.tab.settle().page.get_by_role("button", name="Learn").click()
        self.tab.page.get_by_role("menuitem", name=TITLES[page], exact=True).click()

    def go(self, step):
        if not 0 <= self.at + step < len(self.history):
            return
        self.at += step
        self.tab.page.evaluate("step => history.go(step)", step)
        self.tab.page.get_by_role("heading", name=TITLES[self.page], exact=True).wait_for()
        # An address from before a reload opens as a link, unless it has nothing new to say.
        if link := self.history[self.at][1]:
            self.tab.settle()
            if any(self.reads(each) != getattr(self.entered, each) for each in FIGURES):
                self.memory[self.page] = link

    def back(self):
        self.go(-1)

    def forward(self):
        self.go(1)

    def reload(self):
        self.enter(rows=False)
        self.memory = {self.page: self.entered}
        self.tab.page.reload()

    def download(self):
        with self.tab.press("Share").page.expect_download() as download:
            self.tab.page.get_by_role("button", name="Download the results").click()
        self.tab.page.keyboard.press("Escape")
        inputs = Path(download.value.path()).read_text(encoding="utf-8").partition('"Inputs"')[2]
        values = {float(text.replace(",", "")) for text in re.findall(r'"([\d.,]*\d)"', inputs)}
        assert {getattr(self.entered, each) for each in FIGURES} <= values

    def check(self):
        tab, entered = self.tab.settle(), self.entered
        wanted = [getattr(entered, each) for each in FIGURES]
        assert urlsplit(tab.page.url).path == f"/{self.page}"
        assert [self.reads(each) for each in FIGURES] == wanted
        start = START[self.page]
        assert [float(tab.query.get(each, getattr(start, each))) for each in FIGURES] == wanted
        words = tab.words().inner_text()
        mean = (entered.alpha + entered.successes) / (entered.alpha + entered.beta + entered.trials)
        shown = [float(number) for number in re.findall(r"(\d+\.\d+)%", words)]
        assert min(abs(number - 100 * mean) for number in shown) <= 0.05001
        assert ("rows are gone" in words) == (entered.from_file and not entered.rows)
        assert ("answers.csv" in words) == entered.rows
        self.history[self.at][1] = replace(entered, rows=False)


MOVES = [
    *[Walk.slide, Walk.change_page, Walk.back] * 3,
    *(Walk.forward, Walk.reload, Walk.upload, Walk.type_figures, Walk.example, Walk.reset),
    *(Walk.reset_and_undo, Walk.slide_into_an_outage, Walk.download),
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("BAYESLAB_WALKS", "1"))))
def test_every_step_shows_what_was_entered(new_tab, network, tmp_path, seed):
    draws = random.Random(seed)
    walk = Walk(new_tab(f"{network.address}/conjugate_models"), network, draws, tmp_path)
    walk.check()
    moves = [*MOVES, *draws.choices(MOVES, k=STEPS - len(MOVES))]
    draws.shuffle(moves)
    for move in moves:
        print(move.__name__, walk.page, walk.entered)  # pytest shows the path to a failure.
        move(walk)
        walk.check()
