"""What people call their columns and labels. Each list starts with its surest word."""

import re
from collections.abc import Sequence


def _listed(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def _paired(text: str) -> list[list[str]]:
    return [pair.split("/") for pair in text.split()]


#: These count nothing in particular, and name a role only where no surer word does.
_VAGUE = _listed("outcome result results response k x d size total sample error")
CONVERSIONS = _listed(
    "interaction conversion converted conv purchase purchased bought order signup admit admitted "
    "sale retention retained response responded clicked click opened open win won head hit cured "
    "recovered buyer paid subscribed"
)
#: Advertisers share these out among ads, so that they come in fractions.
SPLIT_UP = _listed("conversions conv")
GOOD = _listed("passed pass ok good accepted conforming success")
SUCCESSES = (
    "numerator",
    "success",
    "results",
    *CONVERSIONS,
    *GOOD,
    *_listed("positive yes outcome result k x"),
)
DEFECTS = _listed(
    "numerator defective defect nonconforming nonconformity rejected reject failure failed fail "
    "faulty fault flaw scrap scrapped rework error bad nok ng d"
)
#: What a test wants less of.
UNWANTED = (
    *(word for word in DEFECTS if word not in ("numerator", "d")),
    *_listed(
        "crash crashes bounce bounced churn churned unsubscribe unsubscribed complaint refund "
        "refunded return returned cancelled abandoned exit death died dead accident incident "
        "ticket latency load delay wait cost"
    ),
)
#: Less of these is better too, though they do not mark a column as the result.
_HARMS = _listed(
    "waiting waited queue queuing downtime late lateness overdue mortality fatality fatalities "
    "infection infected readmission readmitted complication relapse injury injuries absence "
    "absenteeism dropout attrition cancellation"
)
DENIALS = frozenset(_listed("no not non none didn without"))
EVENTS = _listed(
    "numerator event count accident incident death case call arrival goal claim complaint "
    "occurrence crash crashes"
)
SAMPLE_SIZES = _listed("denominator trial application applicant inspected tested checked sampled")
TRIALS = (
    *SAMPLE_SIZES,
    *_listed(
        "sample size n attempt visitor user session visit participant patient customer recipient "
        "delivered sent flip toss total item unit produced quantity qty click impression impr view "
        "reach shown visited besucher visiteur operations surgeries procedures bats atbats"
    ),
)
#: Plural where the singular is a time of day or a date.
EXPOSURES = _listed(
    "denominator exposure hours days weeks months years minutes area mile km population duration "
    "length runtime uptime"
)
#: Beside a label, these say how many had it, even where the label recurs.
TALLIES = _listed("count frequency freq n")
#: So do these, when they are the whole name.
HEADCOUNTS = _listed("users visitors people respondents customers votes responses qty")
PERCENTS = _listed("% percent pct percentage")
SHARES = ("rate", *PERCENTS, *_listed("share ctr cr cvr ppm yield"))
#: A rate so named is no share of a total.
NO_SHARES = _listed("per heart pulse hourly daily pay flow growth interest")
FREQUENCIES = (*TALLIES, *_listed("vote number total anzahl"))
GAPS = _listed("wait waiting gap interval between lifetime")
WAITS = (*GAPS, *_listed("duration delay time seconds minutes hours days"))
MONEY_WORDS = _listed("revenue amount spend spent sale profit gmv")
QUANTITIES = _listed("measurement value reading revenue amount diameter weight height length score")
MEASUREMENTS = (*QUANTITIES, *MONEY_WORDS, *_listed("price temperature mean avg average result"))
MEANS = _listed("mean avg average xbar")
VARIANCES = _listed("variance var")
_STANDARD_ERRORS = _listed("sem se stderr")
SDS = (*_listed("sd stdev stddev deviation sigma s std"), *_STANDARD_ERRORS, "standard", *VARIANCES)
GROUPS = _listed(
    "variant variation variante arm version treatment group grp gruppe bucket condition campaign "
    "cohort experiment test design page offer discount dose gender sex"
)
CATEGORIES = _listed("category choice answer response type class colour color outcome result")
SEGMENTS = _listed("segment device platform country region dept department channel browser site")
#: Lots that differ in one of these may come from different processes.
SOURCES = _listed("line machine supplier vendor plant product")
PHASES = _listed("phase stage period baseline before after")
DATES = _listed("date day datum fecha timestamp time week month weekday")
#: A column so named counts off its rows, where it rises one by one.
PERIODS = _listed("day week month year hour minute shift run trial row index no nr # obs")
#: What rows can belong to. Arms are given to the first sort, and can share the second.
PEOPLE = _listed(
    "user userid uid visitor customer client player patient participant respondent subject "
    "account member student person household email cookie uuid id"
)
PLACES = _listed("lot batch subgroup sample store shop site school clinic ad creative session")
ID_WORDS = frozenset(_listed("id no nr num number # code name key pseudo"))
#: Names over cells such as 7:30, which can be a time of day or a length of time.
MOMENTS = _listed("start started end ended at clock arrival arrived timestamp uhrzeit")
SHORT_DURATIONS = _listed("wait waiting gap interval between delay call lap pace response handle")
TIME_UNITS = {
    "hours": _listed("hours hrs hr hh shift exposure"),
    "minutes": _listed("minute min"),
    "seconds": _listed("second sec"),
}
#: What an exposure or a wait can be measured in. Plural, as "day" and "hour" name moments.
_UNITS_OF_TIME = {
    "seconds": _listed("seconds secs sec"),
    "minutes": _listed("minutes mins min"),
    "hours": _listed("hours hrs hr"),
    **{unit: (unit,) for unit in _listed("days weeks months years")},
}
_SCALINGS = _listed("per hundred thousand million k")
DURATIONS = SHORT_DURATIONS + _listed(
    "duration length elapsed taken spent worked observed lifetime runtime uptime downtime "
    "hours hrs minute min second sec exposure"
)
#: A column so named is worked out from others, so it holds no counts.
DERIVED = _listed(
    "rate ratio percent pct % ppm per avg average mean share cost value price spend revenue amount"
)
#: A column whose name has these words alone identifies its row and measures nothing.
IDENTIFIERS = frozenset(
    _listed(
        "id no nr num number # index row lot batch sample subgroup serial run obs observation "
        "case subject user customer order part item unnamed year month week day hour date zip"
    )
)
#: Nor do these say anything to be counted.
CONTACTS = frozenset(_listed("name surname email phone mobile address postcode"))

#: What there can be many groups of.
MEMBERS = _listed(
    "group grp name store shop branch outlet school hospital ward clinic surgeon doctor player "
    "batter team machine supplier vendor operator agent rep site centre center lab study county "
    "district city state country region class teacher product campaign ad plant line farm litter "
    "experiment treatment variant department dept category brand batch lot subject"
)
#: An id of one of these numbers the rows, and seldom names what is to be compared.
RECORDS = frozenset(_listed("record invoice transaction ticket entry column"))
CALENDAR = frozenset(
    _listed("date datum fecha timestamp year yr jahr quarter month week day weekday period season")
)
ESTIMATES = (*_listed("estimate est effect coefficient coef y yi"), *MEANS, "difference")
MARGINS = _listed("moe margin")
ERRORS = (*_listed("sei error err uncertainty vi"), *MARGINS)
SURE_SPREADS = _listed("sd stdev stddev std sigma se sem stderr sei vi variance moe uncertainty")
LOWER_ENDS = _listed("lower low lo lcl lci lb lwr ll l")
UPPER_ENDS = _listed("upper high hi ucl uci ub upr ul u")
#: The ends of a 95% interval, as statistical programs head them.
QUANTILES = ("2.5%", "97.5%")
#: Beside a row's readings, these are worked out from them.
SUMMARIES = (*MEANS, *_listed("bar median range r sd stdev std s sum total min max n count"))

#: What is usually plotted across, and what up. A name in both leans to where it stands earlier.
CAUSES = _listed(
    "x predictor independent input dose dosage concentration conc spend spent budget advertising "
    "ad ads marketing hours experience age years temperature temp speed size area sqft mileage "
    "months weeks days minutes rainfall fertilizer fertiliser load force voltage engine carat "
    "height time price length weight"
)
EFFECTS = _listed(
    "y response dependent output outcome result target sales sold revenue profit score grade "
    "salary yield absorbance signal mpg demand price cost distance dist weight"
)

DIMENSIONS = _listed(
    "measurement measured reading actual value diameter dia od length width height thickness depth "
    "weight mass volume fill bore radius torque hardness strength resistance viscosity mm g"
)
#: A table with a column so named is likely to be of manufactured parts.
INSPECTED = _listed(
    "part piece serial subgroup diameter dia od bore thickness fill torque hardness"
)
SUBGROUPS = _listed("subgroup sample batch lot group sg set hour time shift")
#: A column so named says what each row measures.
FEATURES = _listed("feature characteristic dimension parameter property attribute measure variable")
CONTROL_LIMITS = _listed("ucl lcl cl control")
LOWER_LIMITS = _listed("lower low lo min minimum minus")
UPPER_LIMITS = _listed("upper high hi max maximum plus")
EXTREMES = _listed("min max minimum maximum low high lower upper")
TOLERANCES = _listed("tolerance tol deviation dev")
SPECIFICATION = frozenset(
    LOWER_LIMITS
    + UPPER_LIMITS
    + TOLERANCES
    + _listed("lsl usl ltl utl spec specification limit nominal nom target")
)

#: Pairs of outcome labels, the good or affirmative one first.
YES_NO = _paired(
    "1/0 1/-1 true/false yes/no y/n t/f ja/nein oui/non wahr/falsch h/t heads/tails "
    "positive/negative +/-"
)
GOOD_BAD = _paired(
    "pass/fail passed/failed success/failure good/bad ok/defect ok/defective ok/nok ok/ng p/f "
    "accept/reject accepted/rejected admitted/rejected s/f conforming/nonconforming win/loss "
    "won/lost w/l hit/miss alive/dead survived/died"
)
OUTCOME_WORDS = frozenset(word for pair in YES_NO + GOOD_BAD for word in pair)

SURE_CONTROLS = _listed("control ctrl kontrolle témoin baseline original placebo")
CONTROLS = (
    *SURE_CONTROLS,
    *_listed(
        "holdout current existing default old before pre none "
        "vehicle untreated sham standard traditional"
    ),
)

#: Arms so named are the same units at two times.
TIMES = _listed("before after pre post pretest posttest")
#: What names the sort of each defect.
DEFECT_CLASSES = _listed("defect fault type class category reason cause result")
#: A column so named may hold stages of work, beside passes and defects.
STATES = _listed("status state stage step")
FUNNELS = _listed("funnel step stage")
NO_DEFECT = frozenset(_listed("none nil no n/a na - 0"))
#: Beside the arms' own columns, these are worked out from them.
COMPARISONS = _listed("difference diff change lift uplift gain delta improvement total overall %")
RUNNING = _listed("cumulative cum running ytd")
TICKS = frozenset("xX✓✔")

#: Cells that say "nothing here" in any column.
BLANKS = ("", "--", "---", "—", "–", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?")
#: These say so among numbers, but elsewhere they can be names. In lower case.
NO_NUMBER = _listed("na n/a n.a. n.a nan null none nil missing - . ? <na> \\n nd n.d. k.a. #null!")


def words(name: str) -> list[str]:
    """The words of a name such as "# of Purchase", "sum_gamerounds" or "OrderValue"."""
    return re.findall(r"[^\W\d_]+|[%#]", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower())


def fit(name: str, vocabulary: Sequence[str]) -> float:
    """How surely `name` is one of `vocabulary`, from 0 (not at all) to 1."""
    said = words(name)
    # A letter is a name only by itself: "n" is one, the "s" of "speed (m/s)" is not.
    forms = {word for word in said if len(word) > 1 or len(said) == 1 or word == "%"}
    forms |= {word[:-1] for word in forms if word.endswith("s") and len(word) > 3}
    forms |= {word[:-2] for word in said if word.endswith("sses")}
    for place, word in enumerate(vocabulary):
        if word in forms:
            # Among names with the same word, the shortest: "Campaign" before "Campaign type".
            return 1 - (place + 0.5 - 0.5 / len(said)) / len(vocabulary)
    return 0.0


def unit_of_time(name: str) -> str:
    """The one that a column's name plainly gives, such as "hours", or else nothing."""
    named = [unit for unit, spellings in _UNITS_OF_TIME.items() if fit(name, spellings)]
    return named[0] if len(named) == 1 and not is_scaled(name) else ""


def is_scaled(name: str) -> bool:
    """Whether it is in thousands, say."""
    return bool(fit(name, _SCALINGS)) or "00" in name


def counts_things(name: str) -> bool:
    """Whether a column of this name can hold only whole numbers."""
    counted = [word for word in SUCCESSES + DEFECTS + EVENTS + TRIALS if word not in _VAGUE]
    return fit(name, counted) > 0 and not fit(name, DERIVED + WAITS + QUANTITIES)


def times_a_task(name: str) -> bool:
    """Whether it is a time that one wants less of, unlike the time spent on a page."""
    tasks = "response|cycle|lead|task|delivery|handling|processing|repair|resolution|turnaround"
    return bool(re.search(rf"time (to|taken)\b|({tasks}) time", " ".join(words(name))))


def is_standard_error(name: str) -> bool:
    return fit(name, (*_STANDARD_ERRORS, "error", "err")) > 0


def denies(name: str) -> bool:
    """Whether a name such as "not converted" or "defect free" says what did not happen."""
    said = words(name)
    denied = bool(DENIALS & set(said[:-1])) or "free" in said[1:]
    # "No. of defects" is a number.
    return denied and not re.search(r"(?i)\bno(\.|[ _]of\b)", name)


def is_unwanted(*names: str) -> bool:
    """ "Errors" and "not converted" are, and "Pass/Fail" is not."""
    name = " ".join(names)
    if times_a_task(name):
        return True
    bad, good = fit(name, UNWANTED + _HARMS), fit(name, GOOD + CONVERSIONS)
    return bool(good and not bad if denies(name) else bad and not fit(name, GOOD))
