"""The words in a chart that Python has drawn, as a browser sets them."""

import numpy as np
import pytest

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, categories
from bayeslab.core.display import scene_of
from bayeslab.core.svg.picture import svg
from tests.catalogue import EXAMPLES

# The box of slanted words is larger than they are, so only level ones are held apart.
FAULTS = """() => [...document.querySelectorAll('svg[role=img]')].flatMap((picture) => {
  const frame = picture.getBoundingClientRect(), faults = [], seen = [];
  for (const text of picture.querySelectorAll('text')) {
    const a = text.getBoundingClientRect(), words = text.textContent;
    const before = Math.max(frame.left - a.left, frame.top - a.top);
    const after = Math.max(a.right - frame.right, a.bottom - frame.bottom);
    if (before > 1 || after > 1) faults.push(`${words} is cut off`);
    if (text.getAttribute('transform') === 'rotate(-45)') continue;
    for (const [other, b] of seen) {
      const gaps = [b.left - a.right, a.left - b.right, b.top - a.bottom, a.top - b.bottom];
      if (Math.max(...gaps) < -1) faults.push(`${words} covers ${other}`);
    }
    seen.push([words, a]);
  }
  return faults;
})"""


def crowded_charts():
    random = np.random.default_rng(0)
    words = ["Checkout", "with", "WWW", "one-click", "payment", "Größe", "B", "1,000,000"]
    for count in (2, 3, 6, 10, 40):
        names = [" ".join(random.choice(words, random.integers(1, 9))) for _ in range(count)]
        numbers = Axis(" ".join(words * 2), -(10.0**count), 10.0**count)
        for axes in ((categories(names), numbers), (numbers, categories(names))):
            chart = Chart("", "", *axes)
            for name in names:
                chart.label(name, *(random.uniform(a.low, a.high) for a in axes), styles.DATA)
            yield chart


@pytest.fixture(scope="module")
def pictures():
    charts = list(crowded_charts())
    for page, example in EXAMPLES:
        s = page.settings_for(example)
        panels = page.open_tabs(s) if example is page.examples[0] else [page.open_tab(s)]
        views = [panel.view for panel in (page.main, *panels) if panel.view]
        charts += [chart for view in views for chart in scene_of(view, s).charts]
    return [svg(chart, 320, 240) for chart in charts]


@pytest.mark.parametrize("size", [(320, 240), (500, 240), (1100, 500)])
def test_no_words_overlap_or_are_cut_off_at_any_size(browser, pictures, size):
    box = '<div style="width:{}px;height:{}px">'.format(*size)
    with browser.new_context() as context:
        page = context.new_page()
        page.set_content("".join(f"{box}{picture}</div>" for picture in pictures))
        assert page.locator("text").count() > 1000
        assert page.evaluate(FAULTS) == []
