"""What a history shows beyond the totals that are judged, as settings that a link carries."""

from dataclasses import replace

from bayeslab.core.controls import Choice, Switch, Text, amount, count
from bayeslab.core.groups import only
from bayeslab.core.settings import Member, Settings
from bayeslab.inference.observations import Events, Observations, Trials
from bayeslab.models import allowance

JUDGED = Text("lots", "The lots of the process as it runs now", "", 140)
EARLIER = Text("earlier", "The lots before its last shift", "", 140)
EARLIER_RATE = amount("earlier_rate", "Their defect rate", 0, low=0, high=1e30)
FREAKS = Text("freaks", "The unusual lots", "", 300)
FREAKS_KEPT = Switch("freaks_kept", "They stay in the totals", False)
DISPERSION = amount("dispersion", "Variance between lots, over an item's", 0, low=0, high=1e30)
NEWEST = Text("newest", "The newest lot", "", 80)
NEWEST_IS = Choice(
    "newest_is",
    "The newest lot is",
    "usual",
    {"usual": "usual", "better": "unusually good", "worse": "unusually bad"},
)
# Of the newest lot, or of the process when that lot is the worse and has the totals. Rows with no
# lots have no newest one, and then these are the rows before the shift.
OTHER_DEFECTS = count("other_defects", "Defects in the lots of the second line", 0)
OTHER_SIZE = amount("other_size", "Inspected in those lots", 0, low=0)

CONTROLS: list[Member] = [
    *allowance.CONTROLS,
    only(
        lambda s: bool(s[JUDGED]),
        *(JUDGED, EARLIER, EARLIER_RATE, FREAKS, FREAKS_KEPT, DISPERSION),
        *(NEWEST, NEWEST_IS, OTHER_DEFECTS, OTHER_SIZE),
    ),
]


def newest_leads(s: Settings) -> bool:
    """Whether the totals are the newest lot's, and not the process's."""
    return s[NEWEST_IS] == "worse"


def like(seen: Observations, defects: float, size: float) -> Observations:
    """Other counts of the same kind, with no allowance."""
    return Trials(int(defects), int(size)) if seen.kind == "rate" else Events(int(defects), size)


def process(totals: Observations, s: Settings) -> Observations:
    seen = like(totals, s[OTHER_DEFECTS], s[OTHER_SIZE]) if newest_leads(s) else totals
    return replace(seen, **allowance.trust(s))


def newest(totals: Observations, s: Settings) -> Observations:
    if newest_leads(s):
        return replace(totals, variation=1, units=0)
    return like(totals, s[OTHER_DEFECTS], s[OTHER_SIZE])
