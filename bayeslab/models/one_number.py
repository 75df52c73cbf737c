"""The models of one unknown number, for the pages that offer them all."""

from collections.abc import Mapping
from dataclasses import replace

from bayeslab.core.controls import Choice
from bayeslab.core.model import Model
from bayeslab.core.settings import Changes, Settings
from bayeslab.models import misreports, serials
from bayeslab.models.events import COUNTS, WAITING
from bayeslab.models.mean import KNOWN_NOISE, NOISE, UNKNOWN_NOISE
from bayeslab.models.rate import BY_SHAPES

MODELS: Mapping[str, Model] = {
    "beta": BY_SHAPES,
    "normal": KNOWN_NOISE,
    "student": UNKNOWN_NOISE,
    "poisson": COUNTS,
    "exponential": WAITING,
    "serials": serials.MODEL,
    "misreported": misreports.MODEL,
}
"""By their names in links. Of two for one kind of data, a file is read as the earlier."""


def under(menu: Choice) -> dict[str, Model]:
    """The models, for a page whose `menu` chooses among them."""

    def fresh(s: Settings) -> Changes:
        # A user who has not said what the noise is does not know it.
        in_doubt = NOISE not in s.whose("user")
        return {**KNOWN_NOISE.data.fresh(s), **({menu: "student"} if in_doubt else {})}

    return {
        key: replace(model, data=replace(model.data, fresh=fresh))
        if model.data.kind == "measurement"
        else model
        for key, model in MODELS.items()
    }
