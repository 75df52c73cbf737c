"""The buttons that carry a problem from one page to another."""

import pytest

from bayeslab import ask, pool_rates
from bayeslab.core import links
from bayeslab.core.display import scene_of
from bayeslab.topics.quality_control.history import TO_GROUPS
from tests.catalogue import EXAMPLES, PAGES, scene_from, text_of


@pytest.mark.parametrize(("page", "example"), EXAMPLES, ids=lambda x: x.title)
def test_every_lead_of_every_example_opens_on_an_answer(page, example):
    settings = page.settings_for(example)
    for panel in (page.main, *page.open_tabs(settings)):
        for lead in (lead for lead in panel.leads if lead.when(settings)):
            there, problems = links.followed(lead, settings, target := PAGES[lead.address])
            assert not problems
            assert not scene_of(target.open_tab(there).view, there).problem


def test_a_history_opens_as_groups_with_every_lot_and_with_fewer_defects_as_better():
    defects = [4, 9, 2, 14, 6, 5]
    file = "lot,inspected,defects\n" + "".join(f"L{i},200,{n}\n" for i, n in enumerate(defects, 1))
    settings = ask("quality_control?limit=0.05", file.encode())._settings
    there, _ = links.followed(TO_GROUPS, settings, PAGES["many_groups"])
    means = [belief.mean for belief in PAGES["many_groups"].model(there).posteriors(there)]
    assert means == pytest.approx(pool_rates(defects, [200] * 6).means, rel=1e-4)
    assert "L3 looks best" in text_of(scene_from("many_groups", there))
