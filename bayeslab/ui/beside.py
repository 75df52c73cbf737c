"""The controls beside a chart. Each number is a box to type in, with its slider under it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayeslab.core.controls import Number
from bayeslab.core.groups import lines
from bayeslab.core.settings import Control, Member
from bayeslab.ui import widgets
from bayeslab.ui.keys import bound
from bayeslab.ui.stage import STAGE, Slider
from bayeslab.ui.visit import Visit

PLACE = "beside"


@dataclass
class Controls:
    """Draws them, and keeps the sliders for the stage to follow."""

    visit: Visit
    sliders: list[Slider] = field(default_factory=list)

    def draw(self, place: DeltaGenerator, members: Sequence[Member]) -> None:
        """Call it outside any `with`: a fragment copies every open container each time it runs."""
        for line in lines(members, self.visit.settings):
            in_row = len(line) > 1
            row = place.container(horizontal=True, key=f"row-{line[0].key}") if in_row else place
            for control in line:
                self._control(row, control, in_row=in_row)
            with place:
                widgets.refusals(self.visit, line)

    def _control(self, place: DeltaGenerator, control: Control[Any], *, in_row: bool) -> None:
        if not isinstance(control, Number):
            with place:
                widgets.entry(self.visit, PLACE, control, labelled=not in_row)
            return
        with place.container(key=f"figure-{control.key}", gap=None):
            if short := in_row and control.heading(self.visit.settings):
                widgets.remark(short)
            self._box(control, labelled=not short)
            if control.spaced or control.placed:
                self._slider(control)

    def _box(self, control: Number[Any], *, labelled: bool) -> None:
        """A fragment, so that a slider can refill its box without a full run."""
        visit, alone = self.visit, False

        @st.fragment(key=f"box-{control.key}")
        def box() -> None:
            if alone and (visit.refused or not visit.drawn):
                st.rerun()
            widgets.entry(visit, PLACE, control, labelled=labelled)

        box()
        alone = True

    def _slider(self, control: Number[Any]) -> None:
        """A fragment, so that it can follow a hand on the chart."""
        visit, alone = self.visit, False

        def released(value: float) -> None:
            # A full run is needed where a message goes, or another slider ends at this value.
            quick = not (visit.refused or any(s.control.of is control for s in self.sliders))
            visit.slide(control, value)
            if quick and visit.drawn and not visit.in_hand:
                st.rerun([STAGE, f"box-{control.key}"])
            visit.drawn = False

        @st.fragment(key=f"slider-{control.key}")
        def slider() -> None:
            if alone and not visit.drawn:
                st.rerun()
            settings = visit.settings
            stops = control.stops(visit.anchors, settings)
            binding = bound(visit, PLACE, control.key, settings[control], released)
            labels = control.spelled(settings).labels(tuple(stops))
            st.select_slider(
                widgets.label(control.title(settings)),
                stops,
                settings[control],
                format_func=lambda stop: labels.get(stop, ""),
                label_visibility="collapsed",
                **binding,
            )
            if control.mark:
                at, words = control.mark
                along = f"--along:{stops.index(at) / (len(stops) - 1):.1%}"
                st.html(f'<p class="bl-mark" style="{along}"><span>{words}</span></p>')
            if not alone:
                self.sliders.append(Slider(binding["key"], control, stops))

        slider()
        alone = True
