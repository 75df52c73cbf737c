"""What stands between a view and the screen: bad input, a hidden result and a pinned one."""

from collections.abc import Sequence
from dataclasses import replace

from bayeslab.core import coins, guessing, links, pins
from bayeslab.core.charts import Chart
from bayeslab.core.own_words import WORDS
from bayeslab.core.page import HIDE, TEXTBOOK, Page, Panel
from bayeslab.core.rewording import reworded
from bayeslab.core.scene import Fact, Scene, View
from bayeslab.core.settings import Settings
from bayeslab.core.styles import DATA
from bayeslab.core.textbook import in_textbook_terms
from bayeslab.errors import InputError


def scene_of(view: View, settings: Settings) -> Scene:
    """Where bad input becomes a message, and the app's words the textbook's or the user's."""
    try:
        scene = view(settings)
    except InputError as error:
        return Scene(settings.say(str(error)), problem=True)
    scene = in_textbook_terms(scene, settings) if settings[TEXTBOOK] else scene
    return reworded(scene, settings.say) if settings.is_renamed else scene


def prior_in_words(page: Page, settings: Settings) -> str:
    model = page.model(settings)
    return scene_of(lambda s: Scene(model.prior_in_words(s)), settings).answer if model else ""


def _charts(panel: Panel, settings: Settings) -> Sequence[Chart]:
    """The charts of a panel, if it is open to these settings."""
    return scene_of(panel.view, settings).charts if panel.view and panel.when(settings) else ()


def can_pin(panel: Panel, settings: Settings) -> bool:
    return panel.live and any(map(pins.results, _charts(panel, settings)))


def as_shown(page: Page, panel: Panel, settings: Settings) -> View:
    """The view as the audience should see it, for these settings and any drag from them."""
    view = panel.view
    assert view
    pinned = links.pinned(page, settings) if panel.live else None
    earlier: Sequence[Chart] = ()
    if pinned and page.model(pinned) is page.model(settings):
        alike = pinned.changed(settings.only([TEXTBOOK, *WORDS]))
        earlier = _charts(panel, replace(alike, upload=settings.upload))

    def for_audience(at: Settings) -> Scene:
        scene = scene_of(view, at)
        if scene.problem:
            return scene
        scene = replace(scene, coins=_coins(page, panel, at) if scene.charts else "")
        if at[HIDE]:
            hidden, asked = _without_result(scene, _data(page, panel, at)), scene.guessable
            return guessing.asking(hidden, asked, page, at) if asked else hidden
        return guessing.answered(pins.with_ghosts(scene, earlier) if pinned else scene, page, at)

    def shown(at: Settings) -> Scene:
        # The coins and the recited data can be impossible though the view made no use of them.
        try:
            return for_audience(at)
        except InputError as error:
            return Scene(str(error), problem=True)

    return shown


def _coins(page: Page, panel: Panel, settings: Settings) -> str:
    model = page.model(settings)
    if not (model and panel.live and panel.uses_data and model.words(settings).events == "heads"):
        return ""
    seen = model.seen(settings)
    return model.data.flips(settings) or coins.gathered(int(seen.outcome), int(seen.size))


def _data(page: Page, panel: Panel, settings: Settings) -> list[Fact]:
    """What was seen. The answer that is hidden would have said it."""
    model = page.model(settings)
    if not (model and panel.live and panel.uses_data and model.seen(settings).size):
        return []
    each = model.data.observations(settings)[: 1 if model.data.kind == "category" else None]
    return [Fact("The data", "; ".join(map(model.words(settings).evidence, each)), DATA)]


def _without_result(scene: Scene, data: Sequence[Fact]) -> Scene:
    charts = [
        replace(
            chart,
            # A card's caption gives its result from the second line on.
            title=chart.title.partition("\n")[0],
            about="The result is hidden.",
            traces=[trace for trace in chart.traces if trace.style.role == "given"],
            labels=[label for label in chart.labels if label.style.role == "given"],
            handles=[handle for handle in chart.handles if handle.style.role == "given"],
        )
        for chart in scene.charts
    ]
    return Scene(
        "What do you expect? Make your guess, then reveal the result.",
        [*data, *(fact for fact in scene.facts if fact.style and fact.style.role == "given")],
        charts,
        [
            replace(t, header=t.header[: t.given], rows=[row[: t.given] for row in t.rows])
            for t in scene.tables
            if t.given
        ],
        coins=scene.coins,
    )
