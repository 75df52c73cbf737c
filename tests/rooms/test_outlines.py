"""The curves that a phone shows for its sliders."""

import numpy as np
import pytest
from scipy import stats

from bayeslab.rooms.outlines import WORTHS, outlines


@pytest.mark.parametrize(("percent", "worth"), [(50, 10), (20, 200), (93, 30), (35, 4)])
def test_an_outline_is_its_beta_with_the_top_at_85(percent, worth):
    low, high, text = outlines()[WORTHS.index(worth)][percent - 1]
    beta = stats.beta(percent / 100 * worth, (1 - percent / 100) * worth)
    density = beta.pdf(np.linspace(low, high, len(text)).clip(0.5, 99.5) / 100)
    heights = [ord(each) - ord("#") for each in text]
    assert heights == pytest.approx(85 * density / density.max(), abs=0.501)
    assert beta.cdf(high / 100) - beta.cdf(low / 100) > 0.995
