"""The pages, as the tests see them."""

from pathlib import Path

from bayeslab.core import links
from bayeslab.core.controls import Choice, Number, Switch
from bayeslab.core.display import scene_of
from bayeslab.core.groups import flatten
from bayeslab.core.scene import plain
from bayeslab.topics.contents import UNLISTED, page_at
from bayeslab.topics.practice import page as practice

ROOT = Path(__file__).parent.parent
PAGES = {
    path.stem: page_at(path.stem)
    for path in sorted((ROOT / "pages").glob("*.py"))
    if path.stem not in ("practice", "summary", *UNLISTED)
}
LINKABLE = PAGES | {"practice": practice.PAGE}
EXAMPLES = [(page, example) for page in PAGES.values() for example in page.examples]


def settings_at(address, **query):
    settings, problems = links.read(PAGES[address], {k: str(v) for k, v in query.items()})
    assert not problems
    return settings


def scene_from(address, settings, tab="main"):
    page = PAGES[address]
    panel = next(p for p in (page.main, *page.tabs) if p.key == tab)
    return scene_of(panel.view, settings)


def scene_at(address, tab="main", **query):
    return scene_from(address, settings_at(address, **query), tab)


def example_of(address, title):
    page = PAGES[address]
    return page.settings_for(next(e for e in page.examples if title in e.title))


def text_of(scene):
    """All the words of a scene."""
    cells = [c for table in scene.tables for row in (table.header, *table.rows) for c in row]
    facts = [f"{fact.label}: {fact.value}" for fact in scene.facts]
    labels = [label.text for chart in scene.charts for label in chart.labels]
    titles = [chart.title for chart in scene.charts]
    return plain(
        " | ".join([scene.answer, *facts, *scene.alerts, *scene.notes, *cells, *labels, *titles])
    )


def random_value(control, settings, random):
    """A value anywhere in a control's range: often on its slider, sometimes at an extreme."""
    if isinstance(control, Choice):
        return random.choice(list(control.options))
    if isinstance(control, Switch):
        return random.random() < 0.5
    if not isinstance(control, Number):
        return settings[control]
    kind = type(control.default)
    if (control.spaced or control.placed) and random.random() < 0.5:
        return random.choice(control.stops(settings, settings))
    if random.random() < 0.3:
        return kind(random.choice([control.low, control.high]))
    return kind(min(max(10 ** random.uniform(-7, 10), control.low), control.high))


def random_settings(page, panel, random, starts):
    settings = random.choice(starts)
    for _ in range(random.randint(1, 5)):
        control = random.choice(flatten([*page.main.members, *panel.members], settings))
        settings = settings.changed({control: random_value(control, settings, random)})
    return settings
