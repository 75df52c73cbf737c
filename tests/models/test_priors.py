import pytest
from scipy import stats

from bayeslab.topics.conjugate_models import choice
from bayeslab.topics.quality_control.rule import ITEMS
from tests.catalogue import settings_at


@pytest.mark.parametrize("key", choice.ABOUT_ONE_NUMBER)
def test_every_way_of_stating_a_prior_gives_the_same_prior_back(key):
    form, settings = choice.MODELS[key].prior_form, settings_at("conjugate_models", model=key)
    prior = form.stated(settings)
    for way in form.statements:
        rebuilt = way.build(*way.read(prior, settings), settings)
        again = form.stated(settings.changed(form.changes(rebuilt, settings)))
        assert again.marginal.interval(0.8) == pytest.approx(prior.marginal.interval(0.8), rel=1e-7)


def test_a_guess_of_five_percent_worth_forty_is_read_back_with_what_it_predicts():
    low, high = stats.betabinom(100, 2, 38).interval(0.9)
    sentence = ITEMS.prior_in_words(settings_at("quality_control"))
    assert "Beta(2, 38)" in sentence
    assert f"defects in 100 items to be {low:.0f} to {high:.0f}" in sentence


def test_a_range_for_waits_is_about_the_mean_wait():
    model, settings = (
        choice.MODELS["exponential"],
        settings_at("conjugate_models", model="exponential"),
    )
    ranged = next(way for way in model.prior_form.statements if way.title == "A range")
    prior = ranged.build(50, 200, settings)
    assert stats.invgamma(prior.shape, scale=prior.rate).interval(0.9) == pytest.approx((50, 200))
    stated = settings.changed(model.prior_form.changes(prior, settings))
    assert "the mean wait is 50.0 to 200 hours" in model.prior_in_words(stated)
