"""What was seen, for each kind of data. Observations update any prior that can learn from them."""

from bayeslab.inference.observations.base import VAGUE, Belief, Forecast, Observations, Vague
from bayeslab.inference.observations.events import Events, Waits
from bayeslab.inference.observations.readings import Readings
from bayeslab.inference.observations.serials import Serials
from bayeslab.inference.observations.trials import Misreported, Tallies, Trials

__all__ = [
    "VAGUE",
    "Belief",
    "Events",
    "Forecast",
    "Misreported",
    "Observations",
    "Readings",
    "Serials",
    "Tallies",
    "Trials",
    "Vague",
    "Waits",
]
