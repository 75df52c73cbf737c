"""What differs with a page's purpose: how it looks a table over, and what it calls the columns."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from bayeslab.data.mapping.many import GroupsSurvey
from bayeslab.data.mapping.pairs import LineSurvey
from bayeslab.data.mapping.parts import InspectionSurvey
from bayeslab.data.mapping.proposal import Survey
from bayeslab.data.mapping.repeats import EstimateSurvey
from bayeslab.data.sample import Purpose
from bayeslab.inference.kinds import Kind

_SURVEYS: Mapping[Purpose, type[Survey]] = {
    "estimate": EstimateSurvey,
    "lots": InspectionSurvey,
    "groups": GroupsSurvey,
    "line": LineSurvey,
}


def survey_for(table: pd.DataFrame, purpose: Purpose, *, one_arm: bool = False) -> Survey:
    return _SURVEYS.get(purpose, Survey)(table, purpose, one_arm=one_arm)


class Role(NamedTuple):
    """What a field of `Columns` is called."""

    menu: str
    # Over its column in the preview.
    mark: str
    # In the sentence that says how the table is read.
    phrase: str = ""


Roles = Mapping[str, Role]

_FREQUENCY = {"frequency": Role("How often each came up", "How often", ", as often as {} says")}
_DATE = {"date": Role("Date", "Date", ", dated by {}")}
_UNIT = {"unit": Role("Unit (user, store, batch)", "Unit", ", each {} being one unit")}
_OF_KIND: Mapping[Kind, Roles] = {
    "rate": {
        "value": Role("Outcome, or count of successes", "Result"),
        "size": Role("Out of how many (for rows of totals)", "Out of", " over {}"),
        "others": Role("Or the count of the others", "The others", " against {}"),
        **_FREQUENCY,
    },
    "count": {
        "value": Role("Count of events", "Result"),
        "size": Role("Exposure (if it varies)", "Exposure", " over {}"),
        **_FREQUENCY,
    },
    "wait": {"value": Role("Waiting time", "Result"), **_FREQUENCY},
    "measurement": {
        "value": Role("Measurement, or mean", "Result"),
        "size": Role("How many (for rows of means)", "How many", ", counted in {}"),
        "sd": Role("Their sd, or standard error", "Spread"),
        **_FREQUENCY,
    },
    "category": {
        "value": Role("Category", "Result"),
        "size": Role("Count (for rows of totals)", "How many", ", counted in {}"),
    },
}
_GROUP = {"group": Role("Group", "Group", ", by {}"), **_DATE, **_UNIT}
_LOTS = {
    **_DATE,
    "unit": Role("Lot", "Lot", ", each {} being one lot"),
    "segment": Role("Phase (before, after)", "Phase"),
}
_OF_PURPOSE: Mapping[tuple[Purpose, Kind | None], Roles] = {
    ("estimate", None): _DATE | _UNIT,
    ("estimate", "measurement"): {
        "across": Role("More columns of readings", "Result"),
        **_DATE,
        **_UNIT,
    },
    ("arms", None): {
        "group": Role("Arm", "Arm", ", by {}"),
        **_DATE,
        **_UNIT,
        "segment": Role("Segment", "Segment"),
    },
    ("lots", "rate"): {"value": Role("Outcome, or count of defects", "Defects"), **_LOTS},
    ("lots", "count"): {"value": Role("Count of defects", "Defects"), **_LOTS},
    ("lots", "measurement"): {
        "value": Role("Measurement, or mean", "Reading"),
        "across": Role("More readings of the same subgroup", "Reading"),
        **_DATE,
        "unit": Role("Subgroup", "Subgroup", ", each {} being one subgroup"),
        "lower": Role("Lower limit", "Lower limit"),
        "upper": Role("Upper limit", "Upper limit"),
        "nominal": Role("Or the nominal size", "Nominal"),
        "tolerance": Role("And its tolerance (±)", "Tolerance"),
    },
    ("groups", "rate"): _GROUP,
    ("groups", "measurement"): {
        "value": Role("Measurement, mean or estimate", "Result"),
        "across": Role("More columns of readings", "Result"),
        "error": Role("Or the standard error", "Standard error", ", with the standard error {}"),
        "lower": Role("Or an interval's lower end", "Lower end", ", with an interval from {}"),
        "upper": Role("And its upper end", "Upper end", " to {}"),
        **_GROUP,
    },
}
_OF_A_LINE = {"predictor": Role("x (across)", "x", " against {}"), "value": Role("y (up)", "y")}


def roles_of(purpose: Purpose, kind: Kind) -> Roles:
    """The columns that a page can use, in the order of its menus."""
    if purpose == "line":
        return _OF_A_LINE
    own = _OF_PURPOSE.get((purpose, kind)) or _OF_PURPOSE.get((purpose, None), {})
    return {**_OF_KIND[kind], **own}
