"""Formulas: their MathML, their plain form, and that only ours are ever typeset."""

import random
from xml.etree.ElementTree import fromstring

import pytest

from bayeslab.core import markup
from bayeslab.core.formulas import formula
from bayeslab.core.scene import plain, strong
from bayeslab.core.styles import LIKELIHOOD, ON_DARK, POSTERIOR, PRIOR


@pytest.mark.parametrize(
    ("latex", "values", "line"),
    [
        (r"\frac{\prior{#1} + #2}{#3} = #4", (2, 35, 1100, "3.4%"), "(2 + 35) / 1,100 = 3.4%"),
        (r"\theta^{#1} (1 - \theta)^{#2}", (35, 6.5), "θ^35(1 − θ)^6.5"),
        (r"e^{-#1 \lambda}", (4,), "e^(−4λ)"),
        (r"P(#1 \mid \text{a positive})", ("ill",), "P(ill | a positive)"),
        (r"\frac{1}{\frac{a}{b}}", (), "1 / (a / b)"),
        (r"\bar x \pm \sqrt{\frac{s^2}{n}}", (), "x̄ ± √(s² / n)"),
        (r"\sum_{i=1}^n \alpha_1 \ln x", (), "∑_(i=1)^n α₁ ln x"),
        (r"\operatorname{Beta}(\alpha, #1)", (7,), "Beta(α, 7)"),
        (r"a < b", (), "a < b"),
    ],
)
def test_a_formula_has_a_plain_form(latex, values, line):
    assert plain(f"So {formula(latex, *values)}.") == f"So {line}."


def test_fractions_and_powers_are_real_ones():
    tree = fromstring(markup.words(formula(r"\frac{#1}{x^{#2}}", 1200, 3)))
    top, bottom = tree.find(".//mfrac")
    assert (top.tag, top.text) == ("mn", "1,200")
    assert (bottom.tag, [part.text for part in bottom]) == ("msup", ["x", "3"])


@pytest.mark.parametrize(
    ("part", "style"), [("prior", PRIOR), ("likelihood", LIKELIHOOD), ("posterior", POSTERIOR)]
)
def test_a_part_has_its_colour_in_both_themes(part, style):
    tree = fromstring(markup.words(formula(rf"\{part}{{a}} + b")))
    (coloured,) = tree.findall(".//*[@style]")
    assert coloured.get("style") == f"color:light-dark({style.colour},{ON_DARK[style.colour]})"
    assert "".join(coloured.itertext()) == "a"


def test_a_formula_can_be_emphasised():
    assert markup.words(strong(formula("#1", 2))).startswith("<strong><math")


def test_no_text_of_a_user_becomes_markup_or_a_formula():
    pieces = [*"$\\{}#@1<>&\"'x \x0e\x0f\x1f", r"\frac", "<mi>", "</math>", "$x$", "&lt;"]
    chosen = random.Random(1)
    for _ in range(300):
        name = "".join(chosen.choices(pieces, k=8))
        assert "<" not in markup.words(name)
        (row,) = fromstring(markup.words(formula("#1", name)))
        assert [(len(node), node.text) for node in row] == [
            (0, "".join(filter(str.isprintable, name)))
        ]


def test_markdown_has_formulas_and_money_is_none():
    html = markup.prose("It costs $5 or $6, and $a^2$ is **small**.")
    assert html.count("<math") == 1
    assert "It costs $5 or $6, and" in html
