"""A user's own data drop what was the example's, and keep what the user stated."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from scipy import stats

from bayeslab import Beta, ask
from bayeslab.core import editing, links
from bayeslab.core.groups import flatten
from tests.answers.files import TEST, file
from tests.catalogue import PAGES

PRESSURES = [128, 141, 119, 152, 133, 146, 124, 138, 160, 131, 117, 143]
READINGS = file(" / ".join(["mm", *map(str, PRESSURES)]))


class Screen:
    """A page as a visitor works it, reloaded from its link before each look."""

    def __init__(self, address, example=""):
        self.page = PAGES[address]
        chosen = next(each for each in self.page.examples if each.title.startswith(example))
        self.settings = self.page.settings_for(chosen)

    def keyed(self, values):
        return {self.page.controls[key]: value for key, value in values.items()}

    def type(self, **values):
        self.settings = editing.edited(self.page, self.settings, self.keyed(values))
        return self

    def state_prior(self, title, first, second):
        form = self.page.model(self.settings).prior_form
        (said,) = (each for each in form.statements if each.title == title)
        changes = form.changes(said.build(first, second, self.settings), self.settings, said)
        self.settings = editing.edited(self.page, self.settings, changes)
        return self

    def figures(self, **totals):
        self.settings = editing.with_figures(self.page, self.settings, self.keyed(totals))
        return self.answer()

    def answer(self, data=None):
        return ask(links.address(self.page.address, links.write(self.page, self.settings)), data)


def prior_of(answer):
    return answer._page.model(answer._settings).prior(answer._settings)


def test_a_prior_worth_two_readings_is_worth_two_of_the_users():
    screen = Screen("conjugate_models").type(model="student").state_prior("A guess", 130, 2)
    answer = screen.answer(READINGS)
    assert prior_of(answer).count == pytest.approx(2)
    assert answer.posteriors[0].median == pytest.approx((2 * 130 + sum(PRESSURES)) / 14)
    assert np.round(answer.posteriors[0].interval(0.95)).tolist() == [128, 142]


def test_a_prior_stays_worth_two_readings_when_the_noise_is_typed_until_its_sd_is_set():
    screen = Screen("conjugate_models").type(model="normal").state_prior("A guess", 130, 2)
    assert prior_of(screen.type(noise=10).answer()).sd == pytest.approx(10 / 2**0.5)
    assert prior_of(screen.type(prior_sd=3).type(noise=20).answer()).sd == 3


def test_a_prior_stated_as_a_range_is_that_range_under_the_model_that_the_data_bring():
    screen = Screen("conjugate_models").type(model="normal").state_prior("A range", 11, 13)
    assert prior_of(screen.answer(READINGS)).marginal.interval(0.9) == pytest.approx((11, 13))


def test_typed_readings_leave_the_examples_noise_prior_and_words():
    answer = Screen("conjugate_models", "Body").figures(count=12, sample_mean=36, sample_sd=8)
    expected = stats.t.interval(0.95, 11, 36, 8 / 12**0.5)
    assert answer.posteriors[0].interval(0.95) == pytest.approx(expected)
    assert "temperature" not in answer.text


def test_typed_counts_leave_the_examples_prior():
    answer = Screen("conjugate_models", "Calls").figures(events=14, exposure=4)
    assert answer.posteriors[0].interval(0.95) == pytest.approx(
        stats.gamma.interval(0.95, 14.5, scale=1 / 4)
    )
    lot = Screen("quality_control", "A clean sample").figures(successes=0, trials=30_000)
    assert lot.posteriors == [Beta(1, 30_001)]
    assert "lot_size=0" in lot.link


def test_typed_figures_end_a_second_batch():
    answer = Screen("conjugate_models", "Click rate, with").figures(successes=12, trials=150)
    assert answer.posteriors == [Beta(13, 139)]


def test_a_prior_that_the_user_chose_stays_though_it_equals_the_examples():
    flips = file("H / T / H / H")
    assert Screen("prior_gallery").answer(flips).posteriors == [Beta(4, 2)]
    assert Screen("prior_gallery").type(alpha=3, beta=7).answer(flips).posteriors == [Beta(6, 8)]


@pytest.mark.parametrize("with_origins", [True, False], ids=["today's link", "a link of 1.0"])
def test_an_examples_prior_goes_even_after_a_reload(with_origins):
    link = Screen("conjugate_models", "Midge").answer().link
    answer = ask(link if with_origins else link.replace("&own=none", ""), READINGS)
    expected = stats.t.interval(0.95, 11, np.mean(PRESSURES), stats.sem(PRESSURES))
    assert answer.posteriors[0].interval(0.95) == pytest.approx(expected)


def test_an_examples_direction_goes_and_the_users_stays():
    assert Screen("ab_test", "Faulty cans").answer(TEST).verdict == "switch"
    assert Screen("ab_test").type(lower=True).answer(TEST).verdict == "keep"


def test_an_extra_prior_goes_with_its_categorys_name():
    screen = Screen("conjugate_models", "The 1988").type(name1="red", extra1=50)
    assert prior_of(screen.answer(file("c,n / blue,5 / Red,7 / grey,1"))).alphas == (1, 51, 1)
    assert prior_of(screen.answer(file("c,n / cat,5 / dog,7 / hen,1"))).alphas == (1, 1, 1)


SWINGING = file(
    "arm,visitors,orders / " + " / ".join(f"{a},1000,{n}" for a in ("x", "y") for n in (30, 90, 60))
)


def test_a_new_name_keeps_the_rows_and_another_metric_and_back_loses_nothing():
    screen = Screen("ab_test")
    screen.settings = screen.answer(SWINGING)._settings
    before = screen.type(b_name="new").settings
    assert screen.page.model(before).data.rows(before)
    assert "x" not in screen.type(metric="mean").settings.by_key().values()
    assert screen.type(metric="rate").settings.values == before.values


def test_correcting_one_of_a_files_figures_keeps_its_direction_and_allowance():
    screen = Screen("ab_test")
    before = screen.settings = screen.answer(SWINGING.replace(b"orders", b"errors"))._settings
    same = {key: before.by_key()[key] for key in ("arms", "a_successes", "a_trials", "b_trials")}
    screen.figures(**same, b_successes=181, a_name="x", b_name="Blue")
    assert {c.key for c in screen.settings.differences(before)} == {"b_successes", "b_name"}
    assert screen.settings.by_key()["lower"]


def test_a_new_name_outlasts_a_second_reading_of_the_file():
    screen = Screen("ab_test")
    screen.settings = screen.answer(SWINGING)._settings
    again = screen.type(b_name="Navy").settings
    for _ in range(2):
        again = editing.with_rows(screen.page, again, again.upload)
    assert again.by_key()["b_name"] == "Navy"


def test_a_link_says_that_the_rows_are_gone_and_keeps_their_allowance_through_a_change_of_metric():
    first = ask("ab_test", SWINGING)
    screen = Screen("ab_test")
    screen.settings = ask(first.link)._settings
    again = screen.type(metric="count").type(metric="rate").answer()
    assert again.text == first.text
    assert ("rows are gone" in str(first), "rows are gone" in str(again)) == (False, True)


def test_forgetting_leaves_the_users_prior_and_nothing_of_the_file():
    answer = ask("ab_test?guess=0.1&worth=50", SWINGING)
    page = answer._page
    left = editing.without_data(page, answer._settings)
    assert {c.key for c in left.differences(page.defaults)} == {"guess", "worth"}
    assert left.upload is None


@pytest.mark.parametrize("address", [a for a, page in PAGES.items() if page.models])
@pytest.mark.parametrize("seed", range(3))
def test_a_link_keeps_every_value_and_whose_it_is(address, seed):
    random, page = np.random.default_rng(seed), PAGES[address]
    settings = page.settings_for(page.examples[random.integers(len(page.examples))])
    for _ in range(3):
        sliders = [c for c in flatten(page.main.controls, settings) if hasattr(c, "stops")]
        control = sliders[random.integers(len(sliders))]
        stops = control.stops(settings, settings)
        settings = editing.slid(page, settings, control, stops[random.integers(len(stops))])
    link = links.address(address, links.write(page, settings))
    opened, problems = links.read(page, dict(parse_qsl(urlsplit(link).query, True)))
    assert (opened, problems) == (settings, [])


@pytest.mark.parametrize("address", [a for a, page in PAGES.items() if page.models])
def test_an_example_that_is_a_prior_leaves_the_data(address):
    page = PAGES[address]
    model = page.model(page.defaults)
    for example in page.examples:
        only_a_prior = example.changes and example.changes.keys() <= {*model.prior_form.controls}
        assert example.is_prior == bool(only_a_prior and example is not page.examples[0])
