"""The declaration of a page: its controls, views, tabs and examples."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from typing import Any

from bayeslab.core.controls import Choice, Number, Switch, Text
from bayeslab.core.groups import flatten
from bayeslab.core.model import Model
from bayeslab.core.own_words import QUESTION, TITLE, WORDS, nouns_of
from bayeslab.core.rows import Rows
from bayeslab.core.scene import View, strong
from bayeslab.core.settings import Changes, Control, Member, Settings


def _check_guess(text: str) -> None:
    Number("guess", "", 0.0, -1e300, 1e300).from_link(text or "0")


PRESENT = Switch("present", "Presenter mode", False)
HIDE = Switch("hide", "Hide the result", False)
TEXTBOOK = Switch("textbook", "Textbook terms", False)
DRAWING = Switch("drawing", "Draw the prior", False)
PIN = Text("pin", "Pinned settings", "", longest=1_000_000)
MY_GUESS = Text("my_guess", "Your guess", "", 30, _check_guess)
GUESS_FOR = Text("guess_for", "The question that was guessed at", "", 8)
COMPACT = Switch("compact", "Compact, for a frame in another site", False)
LONGEST_IN_A_LINK = 24_000
# These go with the visitor from page to page.
KEPT_ACROSS_PAGES = (PRESENT, TEXTBOOK)


def fits_a_link(text: str) -> bool:
    """Past ASCII, each byte of a letter takes three characters in an address."""
    plain = len(text.encode("ascii", "ignore"))
    return plain + 3 * (len(text.encode(errors="replace")) - plain) <= LONGEST_IN_A_LINK


def read_text(address: str, name: str = "idea") -> str:
    """A long explanation, in Markdown."""
    return (files("bayeslab") / "topics" / address / f"{name}.md").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Action:
    """A button that changes some settings."""

    label: str
    changes: Callable[[Settings], Changes]
    when: Callable[[Settings], bool] = lambda _: True
    # What to say afterwards, where the change is out of sight. It can then be undone.
    done: str = ""


@dataclass(frozen=True)
class Lead:
    """A button that carries the present problem over to another page."""

    label: str
    address: str
    # The parameters of a link to that page.
    query: Callable[[Settings], Mapping[str, str]]
    when: Callable[[Settings], bool] = lambda _: True
    # Rows for that page, which it takes as it would an upload.
    rows: Callable[[Settings], Rows | None] = lambda _: None


@dataclass(frozen=True)
class Panel:
    """A view and its controls. A page shows one at a time, chosen in the row above the chart."""

    key: str
    title: str
    view: View | None = None
    # Sliders and menus beside the chart, five at a time at most. With none, and no `table`, a
    # live panel has those of the page's first.
    controls: Sequence[Member] = ()
    # Further settings, in a menu.
    more: Sequence[Member] = ()
    # Boxes that are always open, beside the chart.
    table: Sequence[Member] = ()
    actions: Sequence[Action] = ()
    leads: Sequence[Lead] = ()
    when: Callable[[Settings], bool] = lambda _: True
    # The entry in the row that it shares with other panels, if it has none of its own.
    under: str = ""
    # What it asks, where that is not the page's question.
    question: str = ""
    in_report: bool = False
    # A tab that owes nothing to the first screen is downloaded without it.
    standalone: bool = False
    # False where the view makes up its own data, so that Hide does not recite the page's.
    uses_data: bool = True
    # False where the view ignores the settings, so that no change need redraw it.
    live: bool = True

    @property
    def members(self) -> list[Member]:
        return [*self.controls, *self.more, *self.table]


@dataclass(frozen=True, eq=False)
class _Tab(Choice):
    former: Mapping[str, str]

    def from_link(self, text: str) -> str:
        return super().from_link(self.former.get(text, text))


@dataclass(frozen=True)
class Example:
    title: str
    changes: Changes = field(default_factory=dict)
    tab: str = ""
    # Whether the data are real, and so are offered beside the user's own.
    real: bool = False
    # Whether it is only a prior, which goes with whatever data the page has.
    is_prior: bool = False


@dataclass(frozen=True)
class Framing:
    """A page's question, and the names of the texts that explain it."""

    question: str
    idea: str = "idea"
    exercise: str = "try"


@dataclass(frozen=True)
class PriorChoice:
    """For a page with several priors: which of them "Your prior" and a drawing change."""

    position: Control[int]
    # By whose prior it is, the model that has that prior's form.
    options: Callable[[Settings], Mapping[str, Model]]

    def at(self, settings: Settings) -> int:
        return settings[self.position] * (settings[self.position] < len(self.options(settings)))

    def model(self, settings: Settings) -> Model:
        return list(self.options(settings).values())[self.at(settings)]


@dataclass(frozen=True)
class Page:
    address: str
    title: str
    question: str
    main: Panel
    tabs: Sequence[Panel] = ()
    # The first gives the value of whatever a link leaves out.
    examples: Sequence[Example] = (Example("Default"),)
    # How the page opens with no link, where that differs from the first example.
    opening: Changes = field(default_factory=dict)
    opening_tab: str = "main"
    # Tabs that stored links name and that are gone, each with the one that shows the same now.
    former_tabs: Mapping[str, str] = field(default_factory=dict)
    # Rewrites a link's parameters, as where a stored one names settings that are gone.
    upgraded: Callable[[Mapping[str, str]], Mapping[str, str]] = lambda query: query
    # Settings that examples, buttons and uploads change, and that have no widget.
    unseen: Sequence[Member] = ()
    models: Mapping[str, Model] = field(default_factory=dict)
    # With several models, the menu whose options are their keys.
    model_menu: Choice | None = None
    prior_choice: PriorChoice | None = None
    takes_rows: bool = True
    # What else must change when the settings go from the first to the second.
    consequences: Callable[[Settings, Settings], Changes] = lambda _before, _after: {}
    # Values that suit the other settings. They are taken after an edit, unless one is the user's.
    proposals: Callable[[Settings], Changes] = lambda _: {}
    # For settings under which the page asks another question than its usual one.
    reframed: Callable[[Settings], Framing | None] = lambda _: None

    # For a page with no model: the nouns that can be renamed, each with the word in use.
    nouns: Callable[[Settings], Mapping[Control[str], str]] = lambda _: {}

    def nouns_in_use(self, settings: Settings) -> Mapping[Control[str], str]:
        model = self.model(settings)
        return nouns_of(model.words(settings)) if model else self.nouns(settings)

    def named(self, settings: Settings) -> str:
        """The user's title, or else the page's."""
        return settings[TITLE] or self.title

    def asks(self, settings: Settings, panel: Panel | None = None) -> str:
        """A panel's own question, or else the user's, or else the page's."""
        if panel and panel.question and not (panel is self.main and settings[QUESTION]):
            return settings.say(panel.question)
        return settings[QUESTION] or settings.say(self.framing(settings).question)

    def framing(self, settings: Settings) -> Framing:
        return self.reframed(settings) or Framing(self.question)

    @cached_property
    def tab(self) -> Choice:
        options = {panel.key: panel.title for panel in (self.main, *self.tabs)}
        return _Tab("tab", "Tab", self.main.key, options, {"idea": "main", **self.former_tabs})

    @cached_property
    def controls(self) -> Mapping[str, Control[Any]]:
        members = [m for panel in (self.main, *self.tabs) for m in panel.members]
        findings = [m for model in self.models.values() for m in model.data.findings.controls]
        priors = [c for model in self.models.values() for c in model.prior_form.without_widget]
        unseen = [*self.unseen, *findings, *priors, *WORDS, *self.viewing]
        by_key: dict[str, Control[Any]] = {}
        for control in flatten([*members, *unseen]):
            if by_key.setdefault(control.key, control) is not control:
                raise ValueError(f"Two controls of {self.address} share the key {control.key}")
        return by_key

    @property
    def viewing(self) -> list[Control[Any]]:
        """How the page is looked at, which is no part of the problem and has no origin."""
        return [self.tab, HIDE, DRAWING, COMPACT, PIN, MY_GUESS, GUESS_FOR, *KEPT_ACROSS_PAGES]

    def stamp(self, settings: Settings) -> str:
        """Tells the question on screen from any other: the view, and the problem as it is set."""
        stated = settings.differences(self.defaults) - {*self.viewing, *WORDS}
        parts = sorted(f"{control.key}={control.to_link(settings[control])}" for control in stated)
        return f"{zlib.crc32('&'.join([self.open_tab(settings).key, *parts]).encode()):08x}"

    def model(self, settings: Settings) -> Model | None:
        if self.model_menu is None:
            return next(iter(self.models.values()), None)
        return self.models[settings[self.model_menu]]

    def prior_model(self, settings: Settings) -> Model | None:
        """The model whose prior the user is stating."""
        return self.prior_choice.model(settings) if self.prior_choice else self.model(settings)

    def open_tabs(self, settings: Settings) -> list[Panel]:
        return [panel for panel in self.tabs if panel.when(settings)]

    def open_tab(self, settings: Settings) -> Panel:
        """The panel on screen."""
        chosen = (panel for panel in self.open_tabs(settings) if panel.key == settings[self.tab])
        return next(chosen, self.main)

    def row(self, settings: Settings) -> dict[str, list[Panel]]:
        """The entries above the chart, each with its panels."""
        entries: dict[str, list[Panel]] = {}
        panels = self.main, *self.open_tabs(settings)
        for panel in sorted(panels, key=lambda panel: panel.key != self.opening_tab):
            entries.setdefault(panel.under or panel.title, []).append(panel)
        return entries

    def beside(self, panel: Panel) -> Sequence[Member]:
        """The sliders and menus that stand beside a panel's chart."""
        borrows = panel.live and not (panel.controls or panel.table)
        return self.main.controls if borrows else panel.controls

    def link_caveat(self, settings: Settings) -> str:
        model = self.model(settings)
        if not all(fits_a_link(text) for text in settings.values.values() if isinstance(text, str)):
            is_prior = model and model.prior_form.shape
            if is_prior:
                return "A list is too long for a link, and is not in it. A range would fit."
            return (
                f"{strong('Your data do not fit in a link')}, so it opens only an example. Send the"
                " file or the report instead."
            )
        if not (model and settings.upload):
            return ""
        return model.data.in_a_link + " Your rows are not in it." * (not model.data.links_rows)

    def in_use(self, settings: Settings) -> list[Control[Any]]:
        """The controls that bear on what the first screen and the open tab show."""
        panels = (self.main, self.open_tab(settings))
        return flatten([*(m for p in panels for m in p.members), *self.unseen], settings)

    def settings_for(self, example: Example) -> Settings:
        blank = Settings({control: control.default for control in self.controls.values()})
        settings = blank.changed({**example.changes, self.tab: example.tab or self.tab.default})
        model = self.model(settings)
        if model and (rows := model.data.rows(settings)):
            return settings.changed(model.data.findings.anew(rows))
        return settings

    @cached_property
    def defaults(self) -> Settings:
        return self.settings_for(self.examples[0])

    @cached_property
    def start(self) -> Settings:
        """What the bare address shows, and Reset returns to."""
        return self.defaults.changed({**self.opening, self.tab: self.opening_tab})
