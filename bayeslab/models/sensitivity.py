"""Does the prior matter? The same answer under several priors."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bayeslab import Distribution
from bayeslab.core import styles
from bayeslab.core.controls import Settings
from bayeslab.core.densities import Curve, density_chart
from bayeslab.core.formats import listed
from bayeslab.core.page import Panel
from bayeslab.core.scene import Scene, Table, View, strong
from bayeslab.errors import InputError
from bayeslab.models.model import Model, level, plausible
from bayeslab.models.priors import notation
from bayeslab.models.questions import forecast_chart, read_back
from bayeslab.models.updating import axis_for, centre

# A prior matters when it moves an end of the interval by this share of the interval's width.
NOTICEABLE = 0.1


@dataclass(frozen=True)
class Conclusion:
    """What a decision page concludes under one prior."""

    decision: str
    figure: str


def prior_name(model: Model[Any], prior: Any, s: Settings) -> str:
    vague = model.form.vague is not None and prior == model.vague(s)
    return "vague" if vague else notation(model.marginal(prior))


def decision_sentence(conclusions: dict[str, Conclusion]) -> str:
    own = conclusions["Yours"].decision
    differing = [f"{n.lower()} ({c.decision})" for n, c in conclusions.items() if c.decision != own]
    if not differing:
        return f"{strong('No.')} Every one of these priors leads to the same decision: {own}."
    return (
        f"{strong('Yes.')} Your prior says “{own}”, but not every other does: {listed(differing)}."
    )


def prior_matters(
    model: Model[Any],
    s: Settings,
    conclude: Callable[[Distribution], Conclusion] | None = None,
    figure: str = "",
) -> Scene:
    unit, priors = model.unit(s), {"Yours": model.prior(s)}
    posteriors = {"Yours": model.posterior(s)}
    # A vague prior has no posterior until there are enough data.
    with suppress(InputError):
        priors = model.alternatives(s)
    for name, prior in priors.items():
        with suppress(InputError):
            posteriors[name] = model.marginal(model.learn(prior, s))
    spans = {name: plausible(belief, s) for name, belief in posteriors.items()}
    header = ["Prior", "Which is", "Posterior mean", f"{level(s)} plausible range"]
    rows = [
        [
            name,
            prior_name(model, priors[name], s),
            centre(posteriors[name], unit, span),
            unit.span(*span),
        ]
        for name, span in spans.items()
    ]
    if conclude:
        conclusions = {name: conclude(belief) for name, belief in posteriors.items()}
        answer = decision_sentence(conclusions)
        header += [figure, "Decision"]
        rows = [[*r, c.figure, c.decision] for r, c in zip(rows, conclusions.values(), strict=True)]
    else:
        low, high = spans["Yours"]
        moved = max(max(abs(a - low), abs(b - high)) for a, b in spans.values())
        verdict = "Hardly." if moved <= NOTICEABLE * (high - low) else "Yes."
        if len(spans) == 1 or not model.observed(s)[0]:
            answer = f"{strong('Yes.')} With no data, the prior is the whole answer."
        else:
            answer = (
                f"{strong(verdict)} Other reasonable priors move an end of the plausible range "
                f"by up to {unit.gap(moved)}, and the range is {unit.gap(high - low)} wide."
            )
    drawn = [
        Curve(name, belief, styles.series(i + 1), lead=i == 0)
        for i, (name, belief) in enumerate(posteriors.items())
    ]
    charts = [
        density_chart("The posterior under each prior", answer, axis_for(model, s, drawn), drawn)
    ]
    if not model.form.is_vague(s):
        size, outcome = model.observed(s)
        seen = [outcome] if size else []
        what, outcome_unit = model.outcome(size or s[model.future], s)
        forecast = model.forecast(model.prior(s), size or s[model.future], s)
        title = "What your prior predicted"
        charts.append(
            forecast_chart(title, what, outcome_unit, "Prior", forecast, styles.PRIOR, *seen)
        )
        for chart in charts:
            chart.size = "half"
    table = Table("The same data under each prior", header, rows)
    return Scene(answer, charts=charts, tables=[table], notes=[read_back(model, s)])


def prior_tab(view: View) -> Panel:
    return Panel("prior", "Does the prior matter?", view, in_report=True)
