"""A straight line through points, with unknown noise."""

from bayeslab.core.groups import Group, only
from bayeslab.core.page import Example, Lead, Page, Panel
from bayeslab.models.intervals import LEVEL
from bayeslab.topics.regression import by_hand, examples, lines, points, prediction, slope
from bayeslab.topics.regression.controls import ALLOW, HIGH, LOW, NAMES, TOTALS, VAGUE, X, Y
from bayeslab.topics.regression.model import MODEL, completed
from bayeslab.topics.regression.place import AT

CARS = points.totals(examples.CARS)
PRIOR = [VAGUE, MODEL.prior_form.sliders]
RIDGE = Lead("See a prior as ridge's penalty", "map_vs_mle", slope.ridge_query)

PAGE: Page = Page(
    "regression",
    "A straight line",
    "How steep is it, and what comes next?",
    Panel(
        "main",
        "Plausible lines",
        lines.lines,
        [*PRIOR, AT, LEVEL],
        [
            ALLOW,
            Group(NAMES[:2], row=True),
            Group(NAMES[2:], row=True),
            only(points.are_listed, X, Y),
            only(lambda s: not points.are_listed(s), *TOTALS),
        ],
        # The one that publishes rows is first, so that it cannot slide under the pointer.
        actions=[by_hand.RELEASE, by_hand.LEAVE_OUT, by_hand.PUT_BACK, by_hand.CLEAR],
    ),
    [
        Panel(
            "slope",
            "The slope",
            slope.slope,
            [*PRIOR, LEVEL],
            leads=[RIDGE],
            question="Does the line rise or fall?",
            in_report=True,
        ),
        Panel(
            "predict",
            "Predict",
            prediction.prediction,
            [AT, LEVEL, *PRIOR],
            question="Where will a new point fall?",
            in_report=True,
        ),
        Panel(
            "residuals",
            "Residuals",
            prediction.residuals,
            [ALLOW, LEVEL],
            actions=[by_hand.LEAVE_OUT, by_hand.PUT_BACK],
            question="Does a straight line fit?",
            in_report=True,
        ),
    ],
    [
        Example("Stopping distances of 50 cars", CARS, real=True),
        Example("The cars, with a prior of 0 to 6 ft per mph", {**CARS, VAGUE: False}),
        Example(
            "Four points, where the prior matters",
            {**examples.FEW, VAGUE: False, LOW: -1.0, HIGH: 4.0, AT: 5.0},
        ),
        Example("One stray point", {**examples.STRAY, LOW: -2.0, HIGH: 2.0, AT: 10.0}),
        Example(
            "Monthly sales: a trend, or a drift?",
            {**examples.MONTHS, LOW: -2.0, HIGH: 2.0, AT: 26.0},
        ),
    ],
    upgraded=lambda query: completed(query, PAGE.defaults),
    # A link always names these, lest it be taken for one that leaves them to be filled in.
    unseen=[LOW, HIGH, *points.FINDINGS],
    models={"line": MODEL},
)
