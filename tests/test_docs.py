"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import subprocess
import sys

import pytest

import bayeslab
from tests import link_tables
from tests.catalogue import ROOT

DOCS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_examples_of_the_python_api_give_what_they_show():
    failed, tried = doctest.testfile(
        str(ROOT / "docs/api.md"), module_relative=False, encoding="utf-8"
    )
    assert tried > 20
    assert not failed


def test_every_public_name_is_in_the_api_page():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert [name for name in bayeslab.__all__ if f"`{name}" not in page] == []


def test_importing_the_library_loads_no_interface_and_no_pandas():
    loaded = "import bayeslab, sys; print({'streamlit', 'plotly', 'pandas'} & set(sys.modules))"
    assert (
        subprocess.check_output([sys.executable, "-c", loaded], cwd=ROOT, text=True).strip()
        == "set()"
    )


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_between_the_docs_lead_to_files(doc):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", doc.read_text(encoding="utf-8"))
    assert [target for target in targets if not (doc.parent / target).exists()] == []


def test_the_tables_of_link_parameters_are_those_of_the_controls():
    assert link_tables.DOC.read_text(encoding="utf-8") == link_tables.renewed()
