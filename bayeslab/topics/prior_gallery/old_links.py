"""Links that name "Two humps" or "A closed mind", which were views with settings of their own."""

from collections.abc import Mapping
from contextlib import suppress

from bayeslab.core.controls import share
from bayeslab.errors import InputError
from bayeslab.models.simulation import TRUE_RATE
from bayeslab.topics.prior_gallery.cards import closed_mind, two_humps
from bayeslab.topics.prior_gallery.lessons import SHARED_TRIALS

_FAIR, _TRICK = share("fair_weight", "", 0.5), share("trick_rate", "", 0.7)
_CEILING = share("ceiling", "", 0.5, low=0.01, high=1)


def upgraded(query: Mapping[str, str]) -> Mapping[str, str]:
    """Either view opens as the page's prior, on the flips that it showed.

    One that was set but not open becomes a kept prior.
    """
    with suppress(InputError):  # The page then names what it cannot use.
        fair, trick, ceiling, trials, rate = (
            control.from_link(query[control.key]) if control.key in query else control.default
            for control in (_FAIR, _TRICK, _CEILING, SHARED_TRIALS, TRUE_RATE)
        )
        new = {k: v for k, v in query.items() if k not in (_FAIR.key, _TRICK.key, _CEILING.key)}
        for tab, place, name, recipe, usual in (
            ("humps", 4, "Two humps", two_humps(fair, trick), two_humps()),
            ("closed", 5, "A closed mind", closed_mind(ceiling), closed_mind()),
        ):
            if query.get("tab") == tab:
                flips = {"successes": str(round(trials * rate)), "trials": str(trials)}
                new |= {"tab": "main", "prior": recipe, "story": "coin", "variation": "1", **flips}
            elif recipe != usual and query.get("tab") != "compare":
                new |= {f"rate_name{place}": name, f"rate_kept{place}": recipe}
        return new
    return query
