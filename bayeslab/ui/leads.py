"""The buttons that carry a problem from one page to another."""

import streamlit as st

from bayeslab.core import links
from bayeslab.core.page import Panel
from bayeslab.errors import InputError
from bayeslab.topics.contents import page_at
from bayeslab.ui import address, shell, widgets
from bayeslab.ui.upload.server import visitors_store
from bayeslab.ui.visit import Visit


def lead_buttons(visit: Visit, panel: Panel) -> None:
    """They are no links, which would go stale when a slider reruns the chart alone."""
    for lead in panel.leads:
        label = widgets.label(f"{visit.settings.say(lead.label)} →")
        if lead.when(visit.settings) and st.button(label, f"lead-{lead.address}", type="tertiary"):
            page = page_at(lead.address)
            try:
                settings, problems = links.followed(lead, visit.settings, page)
            except InputError as error:
                widgets.message(str(error))
                continue
            there = address.visit_to(page)
            there.begin(settings, "link")
            there.link_problems = problems
            # So that “Forget my data” reaches what was carried there.
            visitors_store().visits[page.address] = there
            st.switch_page(shell.page_file(page.address))
