"""The `bayeslab` command: the whole app, on this computer or for a classroom."""

import argparse
import os
import re
import socket
import sys
import tomllib
from collections.abc import Sequence
from importlib import metadata
from ipaddress import IPv4Address

import psutil

from bayeslab.paths import SITE

_LOOPBACK = "127.0.0.1"
_OWN_UPLOAD_MB = 50
# Read by ui/workers.py, which is too slow to import for --help.
_WORKERS = "BAYESLAB_WORKERS"
_MOST_WORKERS = 4
_EVERYWHERE = ("0.0.0.0", "::")
# Adapters of containers, virtual machines and VPNs: a phone in the room is rarely on one.
_VIRTUAL = re.compile(
    r"^(br-|bridge|docker|lx[cd]|podman|ppp|tap|u?tun|vbox|veth|virbr|vm|wg|zt)"
    r"|virtual|vpn|tailscale",
    re.IGNORECASE,
)
NO_NETWORK = (
    "This computer is on no network that phones could reach. Join the room's Wi-Fi or a phone's "
    "hotspot (no internet is needed) and try again, or leave out --classroom."
)


def network_addresses() -> list[str]:
    """This computer's addresses on its networks, the likeliest to reach a phone first."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (bool(_VIRTUAL.search(name)), IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: (pair[0], not pair[1].is_private))
    return [str(ip) for _, ip in found if not (ip.is_loopback or ip.is_link_local)]


def _classroom_address() -> str:
    addresses = network_addresses()
    if not addresses:
        sys.exit(NO_NETWORK)
    best, *others = addresses
    print(f"Anyone on the same network as {best} can open the address below.", flush=True)
    if others:
        print(f"If phones cannot, try {' or '.join(others)} in its place.", flush=True)
    return best


def _version() -> str:
    if (project := SITE / "pyproject.toml").is_file():
        return str(tomllib.loads(project.read_text("utf-8"))["project"]["version"])
    return metadata.version("bayeslab")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bayeslab",
        description="Start BayesLab and open it in a browser. Ctrl+C stops it.",
        epilog="Other flags go to Streamlit; `streamlit run --help` lists them.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"BayesLab {_version()}")
    parser.add_argument(
        "--classroom",
        action="store_true",
        help="open the app to the local network, and print the address for phones",
    )
    parser.add_argument(
        "--workers",
        type=int,
        choices=range(17),
        metavar="N",
        default=os.environ.get(_WORKERS, min((os.cpu_count() or 1) - 1, _MOST_WORKERS)),
        help="further processes that a busy server may start, for smoother drags "
        "(default: %(default)s)",
    )
    parser.add_argument(
        "--server.address",
        dest="address",
        default=os.environ.get("STREAMLIT_SERVER_ADDRESS"),
        help="the address to listen on (default: this computer only)",
    )
    parser.add_argument("--server.port", type=_port, metavar="PORT", help="default: 8501")
    parser.add_argument(
        "--server.headless", nargs="?", const="true", metavar="BOOL", help="open no browser"
    )
    return parser


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port number up to 65535")
    return int(text)


def streamlit_flags(arguments: Sequence[str] | None) -> list[str]:
    """The flags of `streamlit run` for the command's arguments."""
    known, others = _parser().parse_known_args(arguments)
    options = vars(known)
    classroom = options.pop("classroom")
    del options["workers"]
    address = options.pop("address") or (_EVERYWHERE[0] if classroom else _LOOPBACK)
    options["server.address"] = address
    # config.toml has the lower limit of a shared server.
    if address == _LOOPBACK and "STREAMLIT_SERVER_MAX_UPLOAD_SIZE" not in os.environ:
        options["server.maxUploadSize"] = _OWN_UPLOAD_MB
    # Streamlit prints and opens browser.serverAddress, which config.toml sets to localhost.
    if address in _EVERYWHERE:
        options["browser.serverAddress"] = _classroom_address() if classroom else None
    elif address != _LOOPBACK:
        options["browser.serverAddress"] = f"[{address}]" if ":" in address else address
    return [f"--{name}={value}" for name, value in options.items() if value is not None] + others


def main(arguments: Sequence[str] | None = None) -> None:
    flags = streamlit_flags(arguments)
    os.environ[_WORKERS] = str(_parser().parse_known_args(arguments)[0].workers)
    # Imported late, so that --help and --version need not wait for them.
    from unittest import mock

    from streamlit import net_util
    from streamlit.web import cli

    from bayeslab.ui import static_files

    static_files.compress_from_now_on()
    # When a page from elsewhere asks to connect, Streamlit looks up this computer's addresses
    # through outside hosts before it refuses. No option turns that off. Unlike an assignment,
    # this patch raises an error if Streamlit no longer has these names.
    with mock.patch.multiple(net_util, get_internal_ip=lambda: None, get_external_ip=lambda: None):
        cli.main(["run", str(SITE / "app.py"), *flags], prog_name="streamlit")


if __name__ == "__main__":
    main()
