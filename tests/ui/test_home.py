"""The home page's pictures."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

from bayeslab.topics.contents import CONTENTS
from tests.catalogue import ROOT
from tests.home_pictures import FOLDER, picture


@pytest.mark.parametrize("address", [entry.address for entry in CONTENTS])
def test_every_page_has_a_small_picture_that_can_be_drawn_again(address):
    for drawing in ((FOLDER / f"{address}.svg").read_text(encoding="utf-8"), picture(address)):
        assert len(drawing) < 20_000
        assert ElementTree.fromstring(drawing).findall(".//{*}path")


def test_the_home_page_loads_no_other_topic():
    code = "import sys, bayeslab.ui.home; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "bayeslab.ui.upload.start" in loaded
    assert not {f"bayeslab.topics.{entry.address}.page" for entry in CONTENTS} & set(loaded)
