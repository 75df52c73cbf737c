"""Sharing and saving: the link, its QR code, the report and the CSV."""

from collections.abc import Callable
from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st

from bayeslab.ui import widgets
from bayeslab.ui.visit import Visit
from bayeslab.views.report import report_html, results_csv

UNREACHABLE = (
    "Phones cannot open this address: it means “this computer”. Start the app with "
    "“bayeslab --classroom” and open the address that it prints, or use a copy on Streamlit "
    "Community Cloud."
)


def only_this_computer(link: str) -> bool:
    host = urlsplit(link).hostname or "localhost"
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def qr_button(visit: Visit, close: Callable[[], None]) -> None:
    def ask() -> None:
        visit.open_dialog("qr")
        close()

    st.button("Show a QR code", on_click=ask)


def qr_dialog(visit: Visit) -> None:
    if visit.dialog == "qr":
        st.dialog("Scan to open this page", width="medium", on_dismiss=visit.open_dialog)(_qr_code)(
            visit.link()
        )


def _qr_code(link: str) -> None:
    import segno  # Few visits need it.

    if only_this_computer(link):
        widgets.message(UNREACHABLE)
    try:
        picture = segno.make_qr(link, error="l").png_data_uri(scale=8, border=4)
    except segno.DataOverflowError:
        widgets.message(f"A link of {len(link):,} characters is too long for a QR code. Copy it.")
    else:
        st.html(f'<img class="bl-qr" alt="QR code of the link to this page" src="{picture}">')
    st.code(link, language=None, wrap_lines=True)


def share_menu(visit: Visit) -> None:
    with (menu := widgets.menu(visit, "Share", "share")):
        if not menu.open:
            return
        page, settings, link = visit.page, visit.settings, visit.link()
        widgets.remark("This link opens the page just as it is now.")
        st.code(link, language=None, wrap_lines=True)
        if caveat := page.link_caveat(settings):
            widgets.remark(caveat)
        if only_this_computer(link):
            widgets.remark(UNREACHABLE)
        qr_button(visit, widgets.closing(visit, "share"))
        if page.main.view is None:
            return
        st.download_button(
            "Download the report (HTML)",
            lambda: report_html(page, settings, link),
            f"{page.address}.html",
            "text/html",
            on_click="ignore",
        )
        st.download_button(
            "Download the results (CSV)",
            lambda: results_csv(page, settings),
            f"{page.address}.csv",
            "text/csv",
            on_click="ignore",
        )
