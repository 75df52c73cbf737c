"""Two processes behind nginx, arranged as docs/deployment.md has them."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from benchmarks.serving import BAYESLAB, free_port, serve
from tests.browser.driver import PATIENCE_SECONDS
from tests.browser.rooms import downloaded, guess, join, start
from tests.catalogue import ROOT

NGINX = shutil.which("nginx")
pytestmark = pytest.mark.skipif(not NGINX, reason="nginx is not on PATH")


@contextmanager
def nginx(folder, servers):
    """The manual's configuration, on free ports, and writing only to this folder."""
    manual, port = (ROOT / "docs/deployment.md").read_text(encoding="utf-8"), free_port()
    text = re.search(r"```nginx\n(.*?)```", manual, re.DOTALL)[1]
    text = text.replace("listen 8080", f"listen 127.0.0.1:{port}")
    for usual, server in zip((8501, 8502), servers, strict=True):
        text = text.replace(f"127.0.0.1:{usual}", server.address.removeprefix("http://"))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    own = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    own += "access_log off;"
    text = text.replace("http {", f"http {{ {own}").replace(
        "proxy_pass", "add_header X-Process $upstream_addr; proxy_pass"
    )
    (folder / "nginx.conf").write_text(f"daemon off; master_process off; pid pid;\n{text}")
    process = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "errors"])
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait()


def process_of(tab):
    return tab.page.evaluate("fetch('/_stcore/health').then((r) => r.headers.get('X-Process'))")


def test_a_room_spans_both_and_outlasts_either(new_tab, tmp_path):
    with ExitStack() as running:
        servers = [running.enter_context(serve([*BAYESLAB, "--workers", "0"])) for _ in range(2)]
        site = running.enter_context(nginx(tmp_path, servers))
        teacher = new_tab(f"{site}/conjugate_models").press("Your data")
        rows = {
            "name": "rows.csv",
            "mimeType": "text/csv",
            "buffer": b"sold\n" + b"1\n0\n0\n0\n" * 150_000,
        }
        teacher.page.locator("input[type=file]").set_input_files(rows)
        teacher.press("Use these data")
        expect(teacher.words()).to_contain_text("600,000")

        code = start(teacher.open(f"{site}/bayes_theorem"), "Guess the answer")
        phone, own = join(new_tab, site, code), process_of(teacher)
        while process_of(phone) == own:
            phone.page.context.clear_cookies()
        guess(phone.open(phone.page.url), "80")
        expect(teacher.words()).to_contain_text("1 of 1")

        next(server for server in servers if server.address.endswith(own)).process.kill()
        teacher.page.locator(
            "[data-test-connection-state]:not([data-test-connection-state=CONNECTED])"
        ).wait_for()
        teacher.page.locator("[data-test-connection-state=CONNECTED]").wait_for()
        expect(teacher.settle().words()).to_contain_text("1 of 1")
        teacher.press("Reveal")
        expect(phone.page.locator(".bl-result")).to_contain_text("80%, 78.1 points")
        assert '"0.8"' in downloaded(teacher.press("Room"), "Download the answers")
