import pytest
from scipy import stats

from bayeslab.models.questions import read_back
from bayeslab.topics.conjugate_models import update as conjugate
from bayeslab.topics.quality_control.rule import ITEMS
from tests.catalogue import settings_at


@pytest.mark.parametrize("key", conjugate.MODELS)
def test_every_way_of_stating_a_prior_gives_the_same_prior_back(key):
    form, settings = conjugate.MODELS[key].form, settings_at("conjugate_models", model=key)
    prior = form.stated(settings)
    for way in form.ways:
        rebuilt = way.build(*way.read(prior, settings), settings)
        again = form.stated(settings.changed(form.changes(rebuilt, settings)))
        assert again.interval(0.8) == pytest.approx(prior.interval(0.8), rel=1e-7)


def test_a_guess_of_five_percent_worth_forty_is_read_back_with_what_it_predicts():
    low, high = stats.betabinom(100, 2, 38).interval(0.9)
    sentence = read_back(ITEMS, settings_at("quality_control"))
    assert "Beta(2, 38)" in sentence
    assert f"defects in 100 items to be {low:.0f} to {high:.0f}" in sentence
