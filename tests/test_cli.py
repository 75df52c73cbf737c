"""The `bayeslab` command, short of starting a server."""

import re
import socket
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import psutil
import pytest
import streamlit
from streamlit.web.cli import main_run

import run
from bayeslab import cli
from bayeslab.data.reading.limits import MAX_FILE_BYTES, MEGABYTE


@pytest.fixture(autouse=True)
def no_address_from_outside(monkeypatch):
    monkeypatch.delenv("STREAMLIT_SERVER_ADDRESS", raising=False)
    monkeypatch.delenv("STREAMLIT_SERVER_MAX_UPLOAD_SIZE", raising=False)


@pytest.fixture
def adapters(monkeypatch):
    """Gives this computer a loopback adapter and the named ones."""

    def fit(addresses, down=()):
        addresses = {"lo": "127.0.0.1", **addresses}
        six = SimpleNamespace(family=socket.AF_INET6, address="fe80::1")
        entries = {
            name: [six, SimpleNamespace(family=socket.AF_INET, address=address)]
            for name, address in addresses.items()
        }
        states = {name: SimpleNamespace(isup=name not in down) for name in addresses}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: states)

    return fit


def options(line=""):
    """What Streamlit's own parser makes of a line of the command's arguments."""
    return main_run.make_context("run", cli.streamlit_flags(line.split())).params


def test_only_this_computer_is_served_by_default():
    assert options()["server_address"] == "127.0.0.1"


@pytest.mark.parametrize(
    ("line", "name", "value"),
    [
        ("--server.port 9000", "server_port", 9000),
        ("--server.port=9000", "server_port", 9000),
        ("--server.headless", "server_headless", True),
        ("--server.headless --server.port 9000", "server_headless", True),
        ("--server.headless true", "server_headless", True),
        ("--server.headless=false", "server_headless", False),
        ("--server.address 0.0.0.0", "server_address", "0.0.0.0"),
        ("--server.address=192.168.1.7", "browser_serverAddress", "192.168.1.7"),
        ("--server.address=::1", "browser_serverAddress", "[::1]"),
        ("--server.baseUrlPath lab", "server_baseUrlPath", "lab"),
        ("--theme.base=dark", "theme_base", "dark"),
    ],
)
def test_flags_reach_streamlit_in_either_spelling(line, name, value):
    assert options(line)[name] == value


def test_only_a_server_for_this_computer_takes_the_largest_files(adapters, monkeypatch):
    adapters({"wlan0": "192.168.1.7"})
    assert options()["server_maxUploadSize"] * MEGABYTE == MAX_FILE_BYTES
    assert options("--classroom")["server_maxUploadSize"] is None
    assert options("--server.maxUploadSize 5")["server_maxUploadSize"] == 5
    monkeypatch.setenv("STREAMLIT_SERVER_MAX_UPLOAD_SIZE", "7")
    assert options()["server_maxUploadSize"] == 7


def test_an_address_in_the_environment_replaces_the_default(monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_ADDRESS", "0.0.0.0")
    assert options()["server_address"] == "0.0.0.0"


@pytest.mark.parametrize("port", ["many", "70000", "-1"])
def test_an_impossible_port_is_refused_in_words(port, capsys):
    with pytest.raises(SystemExit):
        options(f"--server.port={port}")
    assert "is not a port number" in capsys.readouterr().err


def test_a_classroom_gets_the_rooms_network_and_hears_of_the_others(adapters, capsys):
    adapters({"docker0": "172.17.0.1", "utun3": "10.8.0.2", "Wi-Fi": "192.168.1.7"})
    chosen = options("--classroom")
    assert (chosen["server_address"], chosen["browser_serverAddress"]) == ("0.0.0.0", "192.168.1.7")
    assert "172.17.0.1 or 10.8.0.2" in capsys.readouterr().out


def test_a_classroom_can_be_given_a_name(adapters):
    adapters({"wlan0": "192.168.1.7"})
    chosen = options("--classroom --browser.serverAddress lab.local")
    assert chosen["browser_serverAddress"] == "lab.local"


def test_a_classroom_with_no_network_gets_a_plain_message(adapters):
    adapters({"eth0": "169.254.3.4", "wlan0": "192.168.1.7"}, down=["wlan0"])
    with pytest.raises(SystemExit, match="on no network"):
        options("--classroom")


@pytest.mark.parametrize(
    ("flag", "says"), [("--help", "--classroom"), ("--version", r"^BayesLab \d+\.\d+\.\d+$")]
)
def test_help_and_version_answer_without_loading_streamlit(flag, says):
    command = [sys.executable, "-X", "importtime", "-m", "bayeslab.cli", flag]
    done = subprocess.run(command, cwd=run.ROOT, capture_output=True, text=True, check=True)
    assert re.search(says, done.stdout)
    assert "psutil" in done.stderr
    assert "streamlit" not in done.stderr


def test_streamlit_knows_every_option_in_the_configuration_file():
    def names(table):
        for key, value in table.items():
            yield from (f"{key}.{n}" for n in names(value)) if isinstance(value, dict) else [key]

    configured = list(names(tomllib.loads((run.ROOT / ".streamlit/config.toml").read_text())))
    assert "theme.dark.textColor" in configured
    for name in configured:
        streamlit.get_option(name)  # Raises an error for a name that it does not know.


def test_the_command_stops_if_streamlit_renames_the_look_ups_that_it_turns_off(monkeypatch):
    monkeypatch.setattr("streamlit.web.cli.main", lambda *_, **__: None)
    cli.main([])
    monkeypatch.delattr("streamlit.net_util.get_external_ip")
    with pytest.raises(AttributeError, match="get_external_ip"):
        cli.main([])
