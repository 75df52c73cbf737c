"""The chart of what further data will show."""

import numpy as np

from bayeslab.core import styles
from bayeslab.core.charts import Axis, Chart, from_zero
from bayeslab.core.densities import Curve, density_chart, window
from bayeslab.core.formats import PERCENT, Unit, capital
from bayeslab.core.wording import likely
from bayeslab.inference.distributions.counts import Counts
from bayeslab.inference.observations import Forecast


def forecast_chart(
    title: str,
    what: str,
    unit: Unit,
    name: str,
    forecast: Forecast,
    style: styles.Style,
    *seen: float,
) -> Chart:
    """A forecast, with the outcome that was `seen` marked if there is one."""
    about = f"{name} for the {what}: 95% of it lies in {likely(forecast, unit, 0.95)}."
    if isinstance(forecast, Counts):
        starts, ends, chances = forecast.bars()
        width = float(ends[0] - starts[0] + 1)
        low, high = min([starts[0], *seen]), max([ends[-1], *seen])
        x = Axis(capital(what), low - 0.6, high + 0.6, kind="whole")
        chart = Chart(title, about, x, from_zero("Chance", 1.1 * float(np.max(chances)), PERCENT))
        chart.bars(name, (starts + ends) / 2, chances, style, 0.85 * width, 0.55)
    else:
        drawn = [Curve(name, forecast, style, forecast.interval(0.95), lead=True)]
        x = Axis(capital(what), *window(drawn, seen), unit)
        chart = density_chart(title, about, x, drawn)
    for outcome in seen:
        chart.upright("Seen", outcome, styles.DATA)
    return chart
