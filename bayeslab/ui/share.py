"""Sharing and saving: the link, its QR code, the report and the CSV."""

from collections.abc import Callable
from functools import lru_cache
from html import escape
from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st

from bayeslab.core import markup
from bayeslab.core.report import report_html, results_csv
from bayeslab.ui import widgets
from bayeslab.ui.own_words import words_button
from bayeslab.ui.visit import Visit

UNREACHABLE = (
    "Phones cannot open this address: it means “this computer”. Start the app with "
    "the flag --classroom and open the address that it prints, or use a copy on Streamlit "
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
        local = only_this_computer(visit.link())
        title = "Phones cannot open this address" if local else "Scan to open this page"
        st.dialog(title, width="large", on_dismiss=visit.open_dialog)(_qr_code)(visit.link())


@lru_cache(maxsize=32)
def qr_picture(link: str, of_what: str = "this page") -> str:
    import segno  # Few visits need it.

    try:
        picture = segno.make_qr(link, error="l").png_data_uri(scale=8, border=4)
    except segno.DataOverflowError:
        refusal = f"No QR code holds a link of {len(link):,} characters. Copy it instead."
        return f'<div role="alert">{markup.alert(refusal)}</div>'
    return f'<img class="bl-qr" alt="QR code of the link to {of_what}" src="{picture}">'


def _qr_code(link: str) -> None:
    code, words = st.container(key="qr").columns([1.3, 1], vertical_alignment="center")
    code.html(qr_picture(link))
    with words:
        if only_this_computer(link):
            widgets.message(UNREACHABLE)
        st.code(link, language=None, wrap_lines=True)


def _downloads(visit: Visit) -> None:
    page, settings, link = visit.page, visit.settings, visit.link()
    files: list[tuple[str, str, Callable[[], str | bytes]]] = [
        ("Download the report (HTML)", "html", lambda: report_html(page, settings, link)),
        ("Download the results (CSV)", "csv", lambda: results_csv(page, settings)),
    ]
    for label, kind, make in files:
        st.download_button(label, make, f"{page.address}.{kind}", f"text/{kind}", on_click="ignore")


def share_menu(visit: Visit, *further: Callable[[Visit, Callable[[], None]], None]) -> None:
    """`further` draw buttons that close the menu."""
    with (menu := widgets.menu(visit, "Share", "share")), widgets.drawer("share"):
        if not menu.open:
            return
        if visit.page.main.view:
            _downloads(visit)
        close = widgets.closing(visit, "share")
        if not visit.page.main.view:  # Such a page has no Teach menu.
            words_button(visit, close, "share")
        for button in further:
            button(visit, close)
        qr_button(visit, close)
        caveat = visit.page.link_caveat(visit.settings)
        if st.toggle("Embed it in a course site"):
            about = "Paste this into the page's HTML. It fits 800 by 600, or a phone."
            widgets.remark(f"{about} {caveat}")
            st.code(embedding(visit), language=None, wrap_lines=True)
        else:
            link_box(visit.link(), caveat or "This link opens the page as it is now.")


def link_box(link: str, about: str) -> None:
    widgets.remark(about)
    st.code(link, language=None, wrap_lines=True)
    if only_this_computer(link):
        widgets.remark(UNREACHABLE)


def embedding(visit: Visit) -> str:
    """`embed` is Streamlit's own parameter, without which Community Cloud refuses a frame."""
    source = escape(f"{visit.link(compact=True)}&embed=true")
    title = escape(visit.page.named(visit.settings))
    return (
        f'<iframe src="{source}" title="{title}" width="800" height="600"'
        ' style="max-width:100%;border:0" loading="lazy"></iframe>'
    )
