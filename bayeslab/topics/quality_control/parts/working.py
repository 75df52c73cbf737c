"""From the readings to the verdict, step by step, beside the textbook's figures."""

import math

from bayeslab.core.formats import exact, exact_percent, number
from bayeslab.core.formulas import formula
from bayeslab.core.scene import Scene, Table
from bayeslab.core.scene import working as step_by_step
from bayeslab.core.settings import Settings
from bayeslab.inference.capability.process import Capability, Process
from bayeslab.inference.capability.shapes import Family
from bayeslab.models.intervals import LEVEL, level
from bayeslab.topics.quality_control.parts import findings, judgement
from bayeslab.topics.quality_control.parts.controls import (
    COUNT,
    LIMITS,
    LOWER,
    MEAN,
    SD,
    SURE,
    TARGET,
    UPPER,
)
from bayeslab.topics.quality_control.parts.judgement import estimate, index, passes, share
from bayeslab.topics.quality_control.parts.model import words

_FAMILIES: dict[Family, str] = {
    "normal": "normal",
    "tailed": "Johnson SU",
    "bounded": "Box–Cox",
    "radial": "folded normal or Rayleigh",
    "humps": "two normals",
    "wild": "normal with wild values",
    "student": "Student's t",
}


def _textbook_steps(s: Settings) -> list[tuple[str, str]]:
    mean, sd = number(s[MEAN], s[SD] / 100), number(s[SD], digits=4)
    gap = min(s[UPPER] - s[MEAN], s[MEAN] - s[LOWER])
    ends = [exact(s[UPPER]), mean] if gap == s[UPPER] - s[MEAN] else [mean, exact(s[LOWER])]
    ends[1] = f"({ends[1]})" if ends[1].startswith("−") else ends[1]
    ratio = r"\frac{#1 - #2}{3 \times #3} = #4"
    overall = formula(ratio, *ends, sd, index(gap / (3 * s[SD])))
    steps = [("The textbook's index from the overall sd (Ppk)", overall)]
    if s[findings.SHORT_TERM]:
        basis = "the sd within subgroups" if s[findings.SUBGROUPS] else "the moving range"
        short = number(s[findings.SHORT_TERM] * s[SD], digits=4)
        within = formula(ratio, *ends, short, index(judgement.within_cpk(s)))
        steps.append((f"The same from {basis} (short-term Cpk)", within))
    return steps


def _allowances(process: Process, s: Settings) -> list[tuple[str, str]]:
    steps = []
    if s[findings.STEP]:
        step = words(s).unit.show(s[findings.STEP] * s[SD])
        steps.append(("The gauge's step, whose rounding is taken out of the spread", step))
    if process.count < s[COUNT]:
        worth = f"{number(process.count)} for the mean, {number(process.freedom + 1)} for the sd"
        steps.append(("The independent readings that these are worth", worth))
    if process.widening > 1:
        steps.append(("The long-run spread, over that seen", f"{number(process.widening)} times"))
    if len(process.shapes) > 1 or process.shapes[0].family != "normal":
        weights = dict.fromkeys((shape.family for shape in process.shapes), 0.0)
        for shape, weight in zip(process.shapes, process.weights, strict=True):
            weights[shape.family] += weight
        each = ", ".join(f"{_FAMILIES[family]} {weight:.0%}" for family, weight in weights.items())
        steps.append(("The shapes that are averaged, each by its chance", each))
    elif not s[findings.STEP]:
        span = words(s).unit.span(*process.sd.interval(s[LEVEL]))
        steps.append((f"The process's sd ({level(s)} range)", span))
    return steps


def _compared(found: Capability, s: Settings) -> Table:
    plain = Capability(Process(s[MEAN], s[SD], s[COUNT], s[COUNT] - 1), s[LOWER], s[UPPER])
    rows = [
        [
            name,
            "{} ({})".format(*estimate(each.cpk, s[LEVEL])),
            passes(each, s),
            share(each.outside),
        ]
        for name, each in (("As the rows show", found), ("Normal and steady", plain))
    ]
    header = ["Taken", f"Cpk ({level(s)} range)", "Chance of passing", "Expected outside"]
    return Table("What the allowance changes", header, rows)


@judgement.once_limited
def working(found: Capability, s: Settings) -> Scene:
    process = found.process
    steps = [*_textbook_steps(s), *_allowances(process, s)]
    freedom = f"a t with {number(process.freedom)} degrees of freedom"
    steps += [
        (f"The next part's chance of being {side} limit, by {freedom}", share(beyond))
        for side, limit, beyond in zip(
            ("under the lower", "over the upper"), LIMITS, found.sides, strict=True
        )
        if math.isfinite(s[limit])
    ]
    tail = r"P(C_{pk} > #1 \mid \text{data}) = \posterior{#2}"
    needed, short = exact_percent(s[SURE]), exact_percent(1 - s[SURE], 9)
    rule = f"Capable if that is {needed} or more, and not capable if it is {short} or less"
    steps += [
        (
            "The posterior's area above the target",
            formula(tail, exact(s[TARGET]), passes(found, s)),
        ),
        (rule, judgement.conclusion(found, s)),
    ]
    definition = formula(r"C_{pk} = \frac{\min(\text{USL} - \mu, \mu - \text{LSL})}{3 \sigma}")
    answer = f"{definition}, over all the means and sds that the readings leave plausible."
    differs = findings.drifts(s) or s[findings.SHAPES]
    return step_by_step(answer, steps, *([_compared(found, s)] if differs else []))
