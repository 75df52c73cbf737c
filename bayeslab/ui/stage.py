"""The stage: where a panel's scene is shown, and follows the sliders."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import streamlit as st

from bayeslab.core import frames
from bayeslab.core.controls import Number
from bayeslab.core.display import as_shown
from bayeslab.core.frames import Frame
from bayeslab.core.page import PRESENT, Page, Panel
from bayeslab.core.scene import View
from bayeslab.core.settings import Changes, Settings
from bayeslab.ui import address, browser, sweeps
from bayeslab.ui.visit import Visit

STAGE = "stage"


@dataclass(frozen=True)
class Slider:
    key: str
    control: Number[Any]
    stops: Sequence[Any]


@dataclass
class Showing:
    """A panel at the present settings, and at any position of its sliders."""

    page: Page
    panel: Panel
    settings: Settings
    sliders: Sequence[Slider]

    @cached_property
    def view(self) -> View:
        return as_shown(self.page, self.panel, self.settings)

    @cached_property
    def fixed(self) -> tuple[Any, ...]:
        """All that a frame depends on, other than the sliders."""
        moving = {slider.control.key for slider in self.sliders} | {self.page.tab.key, PRESENT.key}
        values = [item for item in self.settings.by_key().items() if item[0] not in moving]
        from_rows = sorted(control.key for control in self.settings.whose("rows"))
        return (self.page.address, self.panel.key, *values, *from_rows)

    @cached_property
    def context(self) -> str:
        stops = [(slider.key, slider.stops) for slider in self.sliders]
        # By its text, as numbers such as -1 and -2 share a hash.
        return str(hash((repr((self.fixed, stops)), self.settings.upload)))

    @property
    def position(self) -> list[int]:
        return [slider.stops.index(self.settings[slider.control]) for slider in self.sliders]

    def frame(self, position: Sequence[int]) -> Frame:
        values: Changes = {
            s.control: s.stops[i] for s, i in zip(self.sliders, position, strict=True)
        }
        moved = tuple((control.key, value) for control, value in values.items())
        key = None if self.settings.upload else (self.fixed, moved)
        return sweeps.remembered(key, lambda: frames.pack(self.view(self.settings.changed(values))))

    def frames_for(self, request: Any) -> tuple[list[tuple[list[int], Frame]], int]:
        """The next frames of the sweep that the browser asked for, if it still makes sense."""
        match request:
            case {"context": self.context, "slider": int(i), "at": [*at], "missing": [*missing]}:
                sizes = [len(slider.stops) for slider in self.sliders]
                if len(at) != len(sizes) or i not in range(len(sizes)):
                    return [], 0
                if all(type(x) is int and 0 <= x < n for x, n in zip(at, sizes, strict=True)):
                    steps = sweeps.in_order([x for x in range(sizes[i]) if x in missing], at[i])
                    place = {step: [*at[:i], step, *at[i + 1 :]] for step in steps}
                    made, pause = sweeps.instalment(
                        steps,
                        lambda step: self.frame(place[step]),
                        first=len(steps) >= sizes[i] - 2,
                    )
                    return [(place[step], frame) for step, frame in made.items()], pause
        return [], 0


def stage(visit: Visit, panel: Panel, sliders: Sequence[Slider]) -> None:
    """A fragment that a slider can rerun alone."""
    key = f"stage-{visit.page.address}"
    requests: list[Any] = []
    alone = False

    def remember_request() -> None:
        # A full run loses this request, and then the browser asks again.
        requests[:] = [st.session_state.get(key, {}).get("want")]

    @st.fragment(key=STAGE)
    def show() -> None:
        # Run alone, this can carry another widget's change, for which the sliders are not ready.
        if alone and not visit.drawn:
            st.rerun()
        showing = Showing(visit.page, panel, visit.settings, sliders)
        position = showing.position
        now = (showing.context, position)
        if visit.shown is None or visit.shown[0] != now:
            visit.shown = now, showing.frame(position)
        request = requests.pop() if requests else None
        swept, pause = showing.frames_for(request)
        data = frames.bundle([(position, visit.shown[1]), *swept]) | {
            "name": panel.key,
            "address": address.write(visit),
            "context": showing.context,
            "at": position,
            "sliders": [{"key": slider.key, "steps": len(slider.stops)} for slider in sliders],
            "answered": request.get("id") if isinstance(request, dict) else None,
            "pause": pause,
        }
        browser.part("stage", key, frames.to_json(data).encode(), on_want_change=remember_request)

    show()
    alone = True
