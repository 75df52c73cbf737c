"""Streamlit's page and scripts, as a browser gets them from a real server."""

import gzip
import re
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from bayeslab.ui.static_files import script
from benchmarks.serving import BAYESLAB, serve


@pytest.fixture(scope="module")
def get():
    with serve([*BAYESLAB, "--server.baseUrlPath=lab"], prefix="/lab") as server:

        def get(path, coding="gzip, deflate", method="GET"):
            with closing(HTTPConnection(urlsplit(server.address).netloc, timeout=60)) as connection:
                connection.request(method, f"/lab/{path}", headers={"Accept-Encoding": coding})
                response = connection.getresponse()
                return response, response.read()

        yield get


@pytest.mark.parametrize("name", ["index", "PlotlyChart", "Slider"])
def test_a_script_comes_whole_in_under_half_its_size_and_can_be_kept(get, name):
    file = script(name)
    response, body = get(f"static/js/{file.name}")
    assert response.headers["Content-Encoding"] == "gzip"
    assert gzip.decompress(body) == file.read_bytes()
    assert len(body) < file.stat().st_size / 2
    assert "javascript" in response.headers["Content-Type"]
    assert "immutable" in response.headers["Cache-Control"]
    assert response.headers["Vary"] == "Accept-Encoding"


def test_a_client_that_takes_no_gzip_gets_the_file_itself(get):
    file = script("Slider")
    assert get(f"static/js/{file.name}", coding="identity")[1] == file.read_bytes()


@pytest.mark.parametrize("path", ["", "ab_test?a_trials=900"])
def test_the_page_asks_for_plotly_and_is_not_kept(get, path):
    response, body = get(path)
    assert response.headers["Cache-Control"] == "no-cache"
    (wanted,) = re.findall(r'"\./(static/js/PlotlyChart[^"]+)"', gzip.decompress(body).decode())
    assert "javascript" in get(wanted)[0].headers["Content-Type"]


def test_other_requests_get_streamlits_own_answers(get):
    assert get("favicon.png")[1].startswith(b"\x89PNG")
    assert get("ab_test/_stcore/health")[0].status == 404
    assert get("ab_test/")[0].status == 301
    assert get("ab_test", method="POST")[0].status == 405
