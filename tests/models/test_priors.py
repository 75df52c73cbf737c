import pytest
from scipy import stats

from bayeslab.errors import InputError
from bayeslab.topics.conjugate_models import choice
from bayeslab.topics.quality_control.rule import ITEMS
from tests.catalogue import settings_at


def test_a_guess_of_five_percent_worth_forty_is_read_back_with_what_it_predicts():
    low, high = stats.betabinom(100, 2, 38).interval(0.9)
    sentence = ITEMS.prior_in_words(settings_at("quality_control"))
    least, most = stats.beta(2, 38).interval(0.9)
    assert f"90% sure that the defect rate is {least:.2%} to {most:.1%}" in sentence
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


def test_a_range_the_wrong_way_round_is_refused_in_the_terms_typed():
    ranged = next(way for way in ITEMS.prior_form.statements if way.title == "A range")
    with pytest.raises(InputError, match="The low end, 30%, must be below the high end, 10%"):
        ranged.build(0.3, 0.1, settings_at("quality_control"))
