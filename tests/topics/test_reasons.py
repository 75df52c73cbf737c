"""A verdict's reason is true to the rule, in one unit, and its picture agrees with it."""

import io
import random
import re

import numpy as np
import pytest
from openpyxl import Workbook
from scipy import integrate, stats

from bayeslab import ask
from bayeslab.core.formats import Unit, chance
from tests.catalogue import EXAMPLES, PAGES, scene_at, scene_from, settings_at, text_of


def loss(own, other):
    """The expected shortfall of `own`, where higher is better."""
    ends = min(own.ppf(1e-9), other.ppf(1e-9)), max(own.isf(1e-9), other.isf(1e-9))
    return integrate.quad(lambda x: own.cdf(x) * other.sf(x), *ends, points=[own.mean()])[0]


def beats(arm, control):
    return integrate.quad(lambda p: control.cdf(arm.ppf(p)), 0, 1)[0]


A, B = stats.beta(49, 453), stats.beta(64, 438)
MEANS = [stats.t(199, mean, 30 / 200**0.5) for mean in (55, 50)]
CRASHES = [stats.gamma(events + 0.5, scale=0.01) for events in (40, 22)]


@pytest.mark.parametrize(
    ("query", "risk", "accepted"),
    [
        ({}, f"1 conversion in {round(A.mean() / loss(B, A), -1):.0f}", "1 in 20,000"),
        (
            {"tolerated_loss": 0.002},
            f"1 conversion in {round(A.mean() / loss(B, A), -1):.0f}",
            "1 in 500",
        ),
        ({"traffic": 10**6}, f"{1e6 * loss(B, A):.0f} conversions a month", "4.9"),
        ({"traffic": 10_000, "value": 20}, f"${2e5 * loss(B, A):.0f} a month", "$0.98"),
        (
            {"traffic": 10**6, "value": 20, "currency": "kr"},
            f"{2e7 * loss(B, A):,.0f} kr a month",
            "98 kr",
        ),
        ({"metric": "mean"}, f"{loss(*MEANS):.3f} off the mean", "0.0025"),
        (
            {"metric": "mean", "mean_currency": "€"},
            f"€1 in €{round(50 / loss(*MEANS), -1):.0f}",
            "€1 in €20,000",
        ),
        (
            {"metric": "mean", "mean_currency": "€", "traffic": 10_000, "value": 7},
            f"€{1e4 * loss(*MEANS):.0f} a month",
            "€25",
        ),
        (
            {"metric": "count", "lower": "true", "b_events": 22},
            f"1 extra event in {round(0.405 / loss(*CRASHES), -2):,.0f}",
            "1 in 20,000",
        ),
    ],
)
def test_the_expected_loss_and_the_tolerated_one_share_a_unit(query, risk, accepted):
    assert scene_at("ab_test", "decide", **query).answer.endswith(
        f"Choosing B still risks {risk} on average (your limit is {accepted})."
    )


def test_the_chart_of_losses_names_every_arm_with_its_own():
    scene = scene_at("ab_test", "decide", traffic=10_000, value=20)
    assert f"A: ${2e5 * loss(A, B):,.0f}" in text_of(scene)
    for tab in ("main", "decide", "checks"):
        (chart,) = scene_at("ab_test", tab, arms=10).charts
        assert [label.text[:2] for label in chart.labels[:10]] == [f"{c}:" for c in "ABCDEFGHIJ"]


def test_among_three_arms_the_reason_is_the_chance_of_beating_the_control():
    answer = ask("ab_test?arms=3&c_successes=60").text
    assert f"B is only {100 * beats(B, A):.1f}% sure to beat A" in answer


def test_a_reason_never_contradicts_its_verdict():
    draws, seen = random.Random(1), set()
    for _ in range(150):
        size, arms = draws.choice([60, 2000, 50_000, 3_000_000]), draws.choice([2, 2, 3, 4])
        query = f"arms={arms}&lower={draws.random() < 0.3}"
        query += f"&tolerated_loss={draws.choice([5e-5, 0.01])}"
        for arm in "abcd"[:arms]:
            converted = size / 10 + draws.uniform(-2, 2) * (size / 10) ** 0.5
            query += f"&{arm}_trials={size}&{arm}_successes={converted:.0f}"
        answer = ask(f"ab_test?{query}")
        text, waits = answer.text, answer.verdict == "wait"
        seen.add(answer.verdict)
        if found := re.search(
            r"(still risks|risks just) 1 .*? in ([\d.,]+) .* 1 in ([\d,]+)", text
        ):
            risk, accepted = (1 / float(found[i].replace(",", "")) for i in (2, 3))
            assert (risk > accepted) == (found[1] == "still risks") == waits, text
        elif found := re.search(
            r"([\d.]+)% (?:sure to beat|chance(?!.*sure to beat)).*needs", text
        ):
            assert waits, text
            assert float(found[1]) < 99, text
        elif found := re.search(r"([\d.]+)% chance.*ruling it out", text):
            assert waits, text
            assert float(found[1]) > 1, text
        else:
            reason = {"wait": "no verdict comes", "same": "95% sure to be under"}
            assert reason.get(answer.verdict, "next to nothing") in text
    assert seen == {"wait", "same", "keep", "switch"}


def test_a_chance_is_never_rounded_onto_the_line_that_it_misses():
    assert [chance(x, 0.99) for x in (0.98996, 0.9893, 0.99)] == ["98.996%", "98.9%", "99.0%"]
    # 5.04% by scipy.
    limit = stats.beta(10, 130).isf(0.0504)
    assert "a 5.04% chance" in ask(f"quality_control?limit={limit}").text


@pytest.mark.parametrize(
    ("currency", "amount", "text"),
    [("€", -4.53, "−€4.53"), ("$", 45.83, "$45.83"), ("CHF", 1200, "1,200 CHF"), ("", 4.5, "4.5")],
)
def test_money_is_written_with_its_currency(currency, amount, text):
    assert Unit(currency=currency).show(amount) == text


def orders(header, cell):
    rows = [f"{'AB'[i % 2]};{cell.format(20 + i * 7 % 31)}" for i in range(80)]
    return "\n".join([f"variant;{header}", *rows]).encode()


def workbook(number_format):
    book, content = Workbook(), io.BytesIO()
    book.active.append(["variant", "revenue"])
    for i in range(80):
        book.active.append(["AB"[i % 2], 20.5 + i * 7 % 31])
        book.active.cell(i + 2, 2).number_format = number_format
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    ("data", "currency"),
    [
        (orders("revenue", "£{}.50"), "£"),
        (orders("revenue", "{},50 €"), "€"),
        (orders("revenue", "{}.50 kr"), "kr"),
        (orders("revenue_usd", "{}.50"), "$"),
        (orders("Order value (CHF)", "{}.50"), "CHF"),
        (orders("Revenue R$", "{}.50"), "R$"),
        (orders("amateurs' hours", "{}.50"), ""),
        (orders("weight", "{}.50 kg"), ""),
        (workbook("[$€-407] #,##0.00"), "€"),
        (workbook('"£"#,##0.00'), "£"),
        (workbook("[$-409]0.00"), ""),
        (b"old,new\n" + b"".join(b"$%d.50,$%d.25\n" % (i, i * 7 % 31) for i in range(40)), "$"),
    ],
    ids=lambda value: value if isinstance(value, str) else "file",
)
def test_a_files_currency_is_proposed_and_its_link_carries_it(data, currency):
    answer = ask("ab_test?metric=mean", data)
    for each in (answer, ask(answer.link)):
        assert each._scenes[0].facts[0].value.strip(" .0123456789") == currency


def area(trace):
    return abs(np.trapezoid(np.append(trace.y, trace.y[:1]), np.append(trace.x, trace.x[:1])))


@pytest.mark.parametrize("lower", [False, True])
def test_each_arm_has_a_block_for_each_percent_of_its_chance(lower):
    of_a, of_b = (t for t in scene_at("ab_test", lower=lower).charts[0].traces[2:4])
    expected = round(100 * beats(B, A))
    share = area(of_b) / (area(of_a) + area(of_b))
    assert 100 * share == pytest.approx(100 - expected if lower else expected)


@pytest.mark.parametrize(("defects", "items"), [(8, 100), (21, 400), (133, 1200)])
def test_the_defects_line_up_to_the_rate_that_was_found(defects, items):
    (chart,) = scene_at("quality_control", successes=defects, trials=items).charts
    found, _good = (t for t in chart.traces if t.shape == "region" and t.y.max() < 0)
    assert found.x.min() == pytest.approx(0, abs=0.001)
    assert found.x.max() == pytest.approx(defects / items, abs=0.005)


def test_an_arm_is_added_and_removed_beside_the_chart():
    add, _, remove = PAGES["ab_test"].main.actions
    two, ten = settings_at("ab_test"), settings_at("ab_test", arms=10)
    three = two.changed(add.changes(two))
    assert "C: 9.8%" in text_of(scene_from("ab_test", three))
    assert three.changed(remove.changes(three)).values == two.values
    assert not (remove.when(two) or add.when(ten))


@pytest.mark.parametrize(
    ("page", "example"),
    [(page, each) for page, each in EXAMPLES if page.address in ("ab_test", "quality_control")],
    ids=lambda x: x.title,
)
def test_every_view_but_the_working_has_a_chart(page, example):
    s = page.settings_for(example)
    assert [p.key for p in (page.main, *page.open_tabs(s)) if not p.view(s).charts] == ["working"]
