"""Whether more is better, or less."""

from collections.abc import Mapping

from bayeslab.core.controls import Switch
from bayeslab.core.own_words import EVENT_NAME
from bayeslab.core.settings import Changes, Settings
from bayeslab.data.vocabulary import is_unwanted

LOWER = Switch("lower", "Lower is better", False)


def follow_the_name(before: Settings, after: Settings) -> Changes:
    """To name the events deaths is to say which way is better, unless the user has said so."""
    renamed = after[EVENT_NAME] != before[EVENT_NAME] and LOWER not in before.whose("user")
    return {LOWER: is_unwanted(after[EVENT_NAME])} if renamed else {}


def kept_direction(before: Settings, after: Settings, *, had_data: bool) -> Changes:
    """For new data. What was said of one file holds only for another of the same thing."""
    old, new = (s.upload.sample.value_name if s.upload else "" for s in (before, after))
    is_kept = (
        bool(new) and new == old if had_data and after.upload else LOWER in before.whose("user")
    )
    return {LOWER: before[LOWER]} if is_kept else {}


def with_direction(query: Mapping[str, str]) -> Mapping[str, str]:
    """The same, for a link that was typed. One that the app wrote always has the direction."""
    unwanted = is_unwanted(query.get(EVENT_NAME.key, "")[: EVENT_NAME.longest])
    return {LOWER.key: "true", **query} if unwanted else query
