"""The app as it is installed and hosted, away from the developer's checkout."""

import base64
import io
import os
import select
import shutil
import socket
import socketserver
import stat
import subprocess
import sys
import threading
import tomllib
from contextlib import contextmanager, suppress
from html import escape
from urllib.parse import parse_qsl, urlsplit

import pytest
import zxingcpp
from PIL import Image, ImageColor
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import run
from bayeslab.cli import network_addresses
from bayeslab.topics.contents import CONTENTS, HOME, UNLISTED
from benchmarks.serving import serve
from tests.browser import rooms
from tests.browser.driver import CURVES, PICTURE

THEME = tomllib.loads((run.ROOT / ".streamlit/config.toml").read_text())["theme"]
PAGES = sorted(file.stem for file in (run.ROOT / "pages").glob("*.py") if file.stem != "join")
TITLES = {HOME: "BayesLab"} | {entry.address: entry.title for entry in CONTENTS} | UNLISTED
CLOUD_PREFIX = "/~/+"

# Stops and records whatever Python would send to another host, so a failure sends nothing either.
WATCHMAN = """
import pathlib, sys

RECORD = pathlib.Path(__file__).with_name("contacts")
RECORD.touch()

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    elif event.startswith(("socket.getaddrinfo", "socket.gethostby", "socket.getnameinfo")):
        host = arguments[0]
    else:
        return
    if host not in (None, "localhost", "127.0.0.1", "::1"):
        with RECORD.open("a") as record:
            print(event, host, file=record)
        raise OSError("no other host may be contacted")

sys.addaudithook(watch)
"""


def call(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def uv(*arguments):
    call(sys.executable, "-m", "uv", *arguments)


def empty_environment(folder):
    """The Python of a new environment."""
    call(sys.executable, "-m", "venv", "--without-pip", folder)
    return folder / run.PYTHON.relative_to(run.VENV)


def shows_a_themed_chart(tab, theme="light"):
    red, green, blue = ImageColor.getrgb(THEME[theme]["textColor"])
    expect(tab.app.locator(".stApp")).to_have_css("color", f"rgb({red}, {green}, {blue})")
    assert tab.picture()


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A copy of the project as it stands, less what git ignores."""
    folder = tmp_path_factory.mktemp("checkout") / "a folder"
    ignored = [line.rstrip("/") for line in (run.ROOT / ".gitignore").read_text().split()]
    shutil.copytree(run.ROOT, folder, ignore=shutil.ignore_patterns(".git", *ignored))
    return folder


@pytest.fixture(scope="module")
def plain_python(checkout):
    """From requirements.txt alone. It lies where run.py looks, which spares that a download."""
    python = empty_environment(checkout / ".venv")
    uv("pip", "install", "--python", python, "-r", checkout / "requirements.txt")
    return python


def wheel(checkout, folder):
    uv("build", checkout, "--out-dir", folder)
    return next(folder.glob("*.whl"))


def git_url(checkout, folder):
    git = ["git", f"--git-dir={folder}", f"--work-tree={checkout}"]
    call("git", "init", "--bare", folder)
    call(*git, "add", "--all")
    author = ["-c", "user.name=Test", "-c", "user.email=test@localhost"]
    call(*git, *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "As it stands")
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module")
def users_python(tmp_path_factory):
    """It starts empty, so it has only the libraries that the package asks for."""
    return empty_environment(tmp_path_factory.mktemp("env"))


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_command_shows_the_themed_app(
    source, checkout, users_python, tmp_path, new_tab, port
):
    python, package = users_python, source(checkout, tmp_path / "source")
    uv("pip", "uninstall", "--python", python, "bayeslab")
    uv("pip", "install", "--python", python, package)
    command = str(python.with_stem("bayeslab"))
    version = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["version"]
    assert call(command, "--version", cwd=tmp_path).split() == ["BayesLab", version]
    with serve([command], port=port, cwd=tmp_path) as server:
        tab = new_tab(f"{server.address}/ab_test")
        shows_a_themed_chart(tab)
        expect(tab.words()).to_contain_text("93.4%")
        shows_a_themed_chart(new_tab(server.address, dark=True), "dark")
        listening = [c for c in server.process.net_connections() if c.status == "LISTEN"]
        assert [c.laddr.ip for c in listening] == ["127.0.0.1"]


def test_a_read_only_checkout_runs_and_stays_unchanged(
    checkout, plain_python, tmp_path, new_tab, port
):
    site = shutil.copytree(checkout, tmp_path / "site", ignore=shutil.ignore_patterns(".venv"))
    for path in [site, *site.rglob("*")]:
        path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))

    # Permissions do not stop root, so look for what was written as well.
    def contents():
        paths = [path for path in site.rglob("*") if "__pycache__" not in path.parts]
        return {path: path.is_file() and path.stat().st_mtime_ns for path in paths}

    before = contents()
    command = [str(plain_python.with_stem("streamlit")), "run", "app.py"]
    with serve([*command, "--server.address=127.0.0.1"], port=port, cwd=site) as server:
        tab = new_tab(server.address)
        shows_a_themed_chart(tab)
        tab.press("Share")
        for button in ("Download the report", "Download the results"):
            with tab.page.expect_download() as download:
                tab.press(button)
            assert download.value.path().stat().st_size
        assert scanned(tab.press("Show a QR code"))
    assert contents() == before


@pytest.mark.parametrize("flags", [[], ["--classroom"]], ids=["alone", "classroom"])
def test_the_server_contacts_no_other_host(flags, checkout, plain_python, tmp_path, new_tab, port):
    (tmp_path / "sitecustomize.py").write_text(WATCHMAN)
    watched = os.environ | {"PYTHONPATH": str(tmp_path)}
    if flags and not network_addresses():
        flags = [*flags, "--server.address=127.0.0.1"]
    command = [sys.executable, str(checkout / "run.py"), *flags]
    call(*command, "--version")  # Setting up may go online; serving may not.
    log = tmp_path / "log"
    with (
        log.open("wb") as out,
        serve(command, port=port, log=out, env=watched, cwd=tmp_path) as server,
    ):
        shows_a_themed_chart(new_tab(server.address))
        # A page from elsewhere is what sets Streamlit looking for its own public address.
        stream = f"{server.address.replace('http', 'ws')}/_stcore/stream"
        with pytest.raises(InvalidStatus, match="403"):
            connect(stream, origin="http://elsewhere.invalid", proxy=None)
    assert (tmp_path / "contacts").read_text() == ""
    host = [*(network_addresses() if flags else []), "localhost"][0]
    assert f"http://{host}:{port}" in log.read_text()


@pytest.mark.parametrize("page", PAGES)
def test_a_deep_link_to_a_cold_server_shows_the_page_and_leads_on(page, new_tab, port):
    with serve(port=port) as server:
        tab = new_tab(server.address if page == HOME else f"{server.address}/{page}")
        expect(tab.app.get_by_role("heading", level=1)).to_have_text(TITLES[page])
        expect(tab.app.get_by_test_id("stSidebar")).to_have_count(0)
        go_to(tab, "quality_control" if page == "ab_test" else "ab_test")
        assert tab.picture()


def test_the_first_click_after_a_cold_deep_link_works_and_keeps_the_settings(new_tab, port):
    with serve(port=port) as server:
        tab = new_tab(f"{server.address}/bayes_theorem?v=1&prevalence=0.02")
        words = tab.words().text_content()
        assert tab.press("Share").words().text_content() == words
        expect(tab.app.get_by_test_id("stCode")).to_contain_text("prevalence=0.02")


def go_to(tab, address):
    entry = next(entry for entry in CONTENTS if entry.address == address)
    menu = tab.app.get_by_role("banner").get_by_role("navigation")
    menu.get_by_role("button", name=entry.section).click()
    tab.app.get_by_role("menuitem", name=entry.title).click()
    expect(tab.app.get_by_role("heading", level=1)).to_have_text(entry.title)
    tab.settle()


def scanned(tab):
    source = tab.app.locator(".bl-qr").get_attribute("src")
    return zxingcpp.read_barcode(
        Image.open(io.BytesIO(base64.b64decode(source.split(",")[1])))
    ).text


class CloudFront(socketserver.BaseRequestHandler):
    """Like Community Cloud: the app under a prefix, and at any other address a frame round it."""

    def handle(self):
        with suppress(OSError):
            if not (head := self.request.recv(65536)):
                return
            path = head.split()[1].decode()
            if path.startswith(f"{CLOUD_PREFIX}/"):
                self.relay(head.replace(CLOUD_PREFIX.encode(), b"", 1))
                return
            style = "position:fixed;inset:0;width:100%;height:100%;border:0"
            page = f'<iframe src="{CLOUD_PREFIX}{escape(path)}" style="{style}"></iframe>'
            self.request.sendall(
                f"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{page}".encode()
            )

    def relay(self, head):
        with socket.create_connection(self.server.app) as app:
            # One request a connection, since only the first loses its prefix.
            app.sendall(head.replace(b"Connection: keep-alive", b"Connection: close"))
            while True:
                for sender in select.select([app, self.request], [], [])[0]:
                    if not (data := sender.recv(65536)):
                        return
                    (self.request if sender is app else app).sendall(data)


@contextmanager
def in_a_frame(server):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), CloudFront) as front:
        front.app, front.daemon_threads = ("127.0.0.1", urlsplit(server.address).port), True
        front.socket.listen(128)  # A browser asks for many scripts at once.
        threading.Thread(target=front.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{front.server_address[1]}"
        finally:
            front.shutdown()


def shared(tab):
    """The link in the Share menu, once its QR code is seen to say the same."""
    link = tab.press("Share").app.get_by_test_id("stCode").inner_text().strip()
    assert scanned(tab.press("Show a QR code")) == link
    tab.page.keyboard.press("Escape")
    tab.settle()
    return link


def test_in_a_frame_under_a_prefix_drags_links_and_qr_codes_work(new_tab, server):
    with in_a_frame(server) as outside:
        tab = new_tab(f"{outside}/bayes_theorem")
        assert urlsplit(tab.app.url).path == f"{CLOUD_PREFIX}/bayes_theorem"
        assert urlsplit(shared(tab)).path == "/bayes_theorem"

        # The frame moves on to another page, and the address outside it does not.
        go_to(tab, "frequentist_vs_bayesian")
        slider = tab.app.locator("input[type=range]").first.get_attribute("aria-label")
        words, picture = tab.words().text_content(), tab.picture()
        tab.drag(slider, 0.15, release=False)
        expect(tab.words()).not_to_have_text(words)
        tab.app.wait_for_function(f"([c, old]) => ({PICTURE})(c) !== old", arg=[CURVES, picture])
        tab.page.mouse.up()
        link = shared(tab.settle())
        assert link.startswith(f"{outside}/frequentist_vs_bayesian?")
        assert dict(parse_qsl(urlsplit(link).query)) == tab.query

        student = new_tab(link)
        assert student.words().text_content() == tab.words().text_content() != words
        assert all(url.split("://")[1].startswith(urlsplit(outside).netloc) for url in tab.requests)


def test_in_a_frame_under_a_prefix_a_room_works(new_tab, server):
    with in_a_frame(server) as outside:
        teacher = new_tab(f"{outside}/")
        code = rooms.start(teacher, "Everyone's prior")
        invitation = teacher.app.locator(".bl-invitation")
        expect(invitation).to_contain_text(f"{urlsplit(outside).netloc}/join")
        rooms.send(rooms.join(new_tab, outside, code))
        expect(teacher.open(f"{outside}/").words()).to_contain_text("1 of 1")
