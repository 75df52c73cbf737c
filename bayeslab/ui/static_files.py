"""Streamlit's own page and scripts, sent so that a first visit is short.

Streamlit sends 7 MB of scripts as they are, since its middleware would compress them anew for each
visitor. Here each is compressed once and kept. This wraps Starlette's `StaticFiles`, as
`streamlit run` takes no middleware. Streamlit still decides which file a request gets.
"""

import asyncio
import gzip
from collections.abc import AsyncIterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from string import Template

import streamlit
from starlette.datastructures import Headers
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from bayeslab import web

_FOLDER = (Path(streamlit.__file__).parent / "static").resolve()
_TEXT = (".html", ".js", ".css")
# A slow phone then holds this much of the server's memory, and not a whole file.
_CHUNK_BYTES = 65_536

_streamlits_call = StaticFiles.__call__
_compressor = ThreadPoolExecutor(2)


@cache
def script(name: str) -> Path:
    """One of Streamlit's scripts, whose file names end in a hash."""
    (file,) = (_FOLDER / "static/js").glob(f"{name}.*.js")
    return file


def _content(file: Path) -> bytes:
    if file != _FOLDER / "index.html":
        return file.read_bytes()
    head = Template(web.asset("head.html")).substitute(plotly=script("PlotlyChart").name)
    return file.read_bytes().replace(b"</head>", f"{head}</head>".encode())


@cache
def _compressed(file: Path) -> Future[bytes]:
    return _compressor.submit(lambda: gzip.compress(_content(file), compresslevel=7))


async def _chunks(content: bytes) -> AsyncIterator[bytes]:
    for start in range(0, len(content), _CHUNK_BYTES):
        yield content[start : start + _CHUNK_BYTES]


async def _smaller(response: FileResponse) -> Response:
    file = Path(response.path)
    if not (file.is_relative_to(_FOLDER) and file.suffix in _TEXT):
        return response
    # Shielded, as other visitors may be waiting for the same file.
    content = await asyncio.shield(asyncio.wrap_future(_compressed(file)))
    headers = {name: response.headers[name] for name in ("content-type", "cache-control")}
    headers |= {"content-encoding": "gzip", "vary": "Accept-Encoding"}
    return StreamingResponse(
        _chunks(content), headers=headers | {"content-length": str(len(content))}
    )


async def _call(files: StaticFiles, scope: Scope, receive: Receive, send: Send) -> None:
    if scope.get("method") != "GET" or "gzip" not in Headers(scope=scope).get(
        "accept-encoding", ""
    ):
        await _streamlits_call(files, scope, receive, send)
        return
    response = await files.get_response(files.get_path(scope), scope)
    if isinstance(response, FileResponse):
        response = await _smaller(response)
    await response(scope, receive, send)


@cache
def compress_from_now_on() -> None:
    """The `bayeslab` command calls this before it serves, and any server on its first page."""
    StaticFiles.__call__ = _call  # type: ignore[method-assign,assignment]
    for name in ("index", "PlotlyChart"):
        _compressed(script(name))
