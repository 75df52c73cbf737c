"""The stage: where a panel's scene is shown, and follows the sliders."""

import math
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import streamlit as st

from bayeslab.core import frames
from bayeslab.core.controls import Number
from bayeslab.core.display import as_shown
from bayeslab.core.frames import Frame
from bayeslab.core.page import PRESENT, Page, Panel
from bayeslab.core.scene import View
from bayeslab.core.settings import Changes, Settings
from bayeslab.core.svg.picture import svg
from bayeslab.errors import InputError
from bayeslab.ui import address, browser, reports, sweeps
from bayeslab.ui.visit import Visit
from bayeslab.ui.workers import WORKERS, Job

STAGE = "stage"
# The stop at which each slider stands.
Position = tuple[int, ...]


@dataclass(frozen=True)
class Slider:
    key: str
    control: Number[Any]
    stops: Sequence[Any]


class Outside(NamedTuple):
    """A view in place of the panel's, of something that the settings do not hold."""

    version: Hashable
    view: View


@dataclass
class Showing:
    """A panel at the present settings, and at any position of its sliders."""

    page: Page
    panel: Panel
    settings: Settings
    sliders: Sequence[Slider]
    outside: Outside | None = None

    @property
    def _is_private(self) -> bool:
        """Whether its frames are of use to no other visitor."""
        return bool(self.settings.upload or self.outside)

    @cached_property
    def view(self) -> View:
        if self.outside:
            return self.outside.view
        return as_shown(self.page, self.panel, self.settings)

    @cached_property
    def fixed(self) -> tuple[Any, ...]:
        """All that a frame depends on, other than the sliders."""
        moving = {slider.control.key for slider in self.sliders} | {self.page.tab.key, PRESENT.key}
        # A number within a recipe is set aside by giving it one fixed value.
        inner: Changes = {s.control: s.control.default for s in self.sliders if s.control.within}
        still = self.settings.changed(inner) if inner else self.settings
        values = [item for item in still.by_key().items() if item[0] not in moving]
        from_rows = sorted(control.key for control in self.settings.whose("rows"))
        return (self.page.address, self.panel.key, *values, *from_rows)

    @cached_property
    def context(self) -> str:
        stops = [(slider.key, slider.stops) for slider in self.sliders]
        # By its text, as numbers such as -1 and -2 share a hash.
        version = self.outside and self.outside.version
        return str(hash((repr((self.fixed, stops, version)), self.settings.upload)))

    @cached_property
    def position(self) -> Position:
        return tuple(slider.stops.index(self.settings[slider.control]) for slider in self.sliders)

    def _moved(self, position: Position) -> Changes:
        return {s.control: s.stops[i] for s, i in zip(self.sliders, position, strict=True)}

    def _key(self, position: Position) -> Hashable | None:
        moved = tuple((control.key, value) for control, value in self._moved(position).items())
        return None if self._is_private else (self.fixed, moved)

    def _computed(self, position: Position) -> Frame:
        frame = frames.pack(self.view(self.settings.changed(self._moved(position))))
        return sweeps.kept(self._key(position), frame)

    def frame(self, position: Position) -> Frame:
        return sweeps.recalled(self._key(position)) or self._computed(position)

    def _by_worker(self, i: int, places: Sequence[Position]) -> list[Frame]:
        """Rows stay in this process, where their memory is accounted for."""
        if self._is_private or not (places and sweeps.is_busy()):
            return []
        slider, settings = self.sliders[i], self.settings.changed(self._moved(places[0]))
        job = Job.of(self.page, settings, slider.control.key, [slider.stops[p[i]] for p in places])
        return list(map(sweeps.kept, map(self._key, places), WORKERS.frames(job)))

    def _sweep(self, i: int, at: Position, missing: Sequence[int]) -> list[tuple[Position, Frame]]:
        places = [(*at[:i], step, *at[i + 1 :]) for step in sweeps.in_order(missing, at[i])]
        known = {place: frame for place in places if (frame := sweeps.recalled(self._key(place)))}
        rest = [place for place in places if place not in known]
        first = len(places) >= len(self.sliders[i].stops) - 2
        made = self._by_worker(i, rest) or sweeps.instalment(map(self._computed, rest), first)
        known |= dict(zip(rest, made, strict=False))
        there = [place for place in places if place in known]
        return list(
            zip(there, sweeps.within(math.inf, map(known.__getitem__, there)), strict=False)
        )

    def is_known_to(self, request: Any) -> bool:
        """Whether the browser says that it has the exact frame for the present settings."""
        match request:
            case {"context": self.context, "has": [*has]}:
                return tuple(has) == self.position
        return False

    def frames_for(self, request: Any) -> list[tuple[Position, Frame]]:
        """The next frames of the sweep that the browser asked for, if it still makes sense."""
        match request:
            case {"context": self.context, "slider": int(i), "at": [*at], "missing": [*missing]}:
                sizes = [len(slider.stops) for slider in self.sliders]
                if len(at) != len(sizes) or i not in range(len(sizes)):
                    return []
                if all(type(x) is int and 0 <= x < n for x, n in zip(at, sizes, strict=True)):
                    return self._sweep(i, tuple(at), [x for x in range(sizes[i]) if x in missing])
        return []


def _pictures(showing: Showing, asked: bool) -> list[str]:
    """The charts of a visitor's very first frame as SVG, to show until plotly.js has come."""
    now = showing.context, showing.position
    if "first frame" not in st.session_state:
        charts = showing.view(showing.settings).charts
        st.session_state["first frame"] = {now: [svg(chart) for chart in charts]}
    first: dict[object, list[str]] = st.session_state["first frame"]
    if asked or now not in first:
        first.clear()
    return first.get(now, [])


def stage(
    visit: Visit,
    panel: Panel,
    sliders: Sequence[Slider],
    outside: Callable[[], Outside] | None = None,
) -> None:
    """A fragment that a slider can rerun alone."""
    key = f"stage-{visit.page.address}"
    requests: list[Any] = []
    alone = visit.in_hand = False

    def remember_request() -> None:
        # A full run loses this request, and then the browser asks again.
        requests[:] = [st.session_state.get(key, {}).get("want")]

    def follow_hand() -> None:
        """Only what a drag or a stroke changes is run again. Anything else takes a full run."""
        drawn, before, taken = visit.drawn, visit.settings, reports.take(visit, key)
        for report in taken:
            view = as_shown(visit.page, visit.page.open_tab(visit.settings), visit.settings)
            with suppress(InputError):  # A handle stops where its value would be refused.
                visit.follow(view(visit.settings).charts, report)
        actions = {report[0] for report in taken if isinstance(report, list) and report}
        if taken and not (drawn and actions <= {"drag", "stroke", "nudge", "mark"}):
            visit.drawn = False
            return
        visit.drawn = drawn
        if moved := [
            s.control.key for s in sliders if visit.settings[s.control] != before[s.control]
        ]:
            visit.in_hand = True
            st.rerun([STAGE, *(f"{part}-{name}" for name in moved for part in ("box", "slider"))])

    @st.fragment(key=STAGE)
    def show() -> None:
        # Run alone, this can carry another widget's change, for which the sliders are not ready.
        if alone and not visit.drawn:
            st.rerun()
        following = () if visit.in_hand else sliders
        showing = Showing(
            visit.page, panel, visit.settings, following, outside() if outside else None
        )
        position = showing.position
        now = (showing.context, position)
        if visit.shown is None or visit.shown[0] != now:
            visit.shown = now, showing.frame(position)
        request = requests.pop() if requests else None
        swept = showing.frames_for(request)
        about = {
            "name": panel.key,
            "address": address.write(visit),
            "context": showing.context,
            "at": position,
            "sliders": [{"key": slider.key, "steps": len(slider.stops)} for slider in following],
            "receipt": reports.receipt(visit, key),
            "answered": request.get("id") if isinstance(request, dict) else None,
            "pause": sweeps.pause_ms() if request else 0,
            "pictures": _pictures(showing, asked=bool(request)),
        }
        data = frames.message(
            about, None if showing.is_known_to(request) else visit.shown[1], swept
        )
        browser.part(
            "stage", key, data, on_want_change=remember_request, on_reports_change=follow_hand
        )

    show()
    alone = True
