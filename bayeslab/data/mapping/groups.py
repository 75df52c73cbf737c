"""What rows belong to: the arms of a test, and the users, stores or lots that are its units."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from bayeslab.data import vocabulary as known
from bayeslab.data.mapping.account import Account
from bayeslab.data.mapping.columns import Columns
from bayeslab.data.nouns import members_of, plural
from bayeslab.data.reading.cells import keys_of
from bayeslab.data.sample import Ids, Labels, Sample
from bayeslab.errors import InputError, Question, quoted
from bayeslab.inference.arms.verdict import MIN_VISITORS
from bayeslab.inference.numerics.arrays import Floats, Indices, Mask

# An arm is a stray label under the first share of the largest, or the second if it is also tiny.
_STRAY_SHARE, _SMALL_SHARE = 0.001, 0.02
FEWEST_GROUPS, MOST_GROUPS = 3, 1000


def in_use(labels: Labels, used: Mask | Indices) -> Labels:
    codes, kept = pd.factorize(labels.codes[used])
    return Labels(codes, tuple(labels.names[at] for at in kept))


def many_groups(sample: Sample, columns: Columns) -> Sample:
    """With no column of names, each row of totals is a group."""
    is_summed = sample.errors is not None or bool(columns.size or columns.others)
    count = len(sample.groups.names if sample.groups else sample.rows)
    if not is_summed and count == len(sample.rows):
        raise InputError(_nothing_to_weigh(sample, columns))
    if not FEWEST_GROUPS <= count <= MOST_GROUPS:
        where = f"{quoted(columns.group)} names" if columns.group else "The table has"
        remedy = "Choose another column for the groups, or keep only some of the rows."
        if count < FEWEST_GROUPS:
            remedy = "Choose another column for the groups, or compare two on the A/B test page."
        raise InputError(
            f"{where} {count:,} {'group' if count == 1 else 'groups'} with data, and this page"
            f" takes {FEWEST_GROUPS} to {MOST_GROUPS:,}. {remedy}"
        )
    if sample.groups:
        merged = f" They make {count:,} groups." * (count < len(sample.rows))
        noun = members_of(columns.group or "")
        return replace(sample, account=sample.account + merged, group_noun=noun)
    rows = Labels(np.arange(count), tuple(f"Row {row}" for row in sample.rows))
    return replace(sample, groups=rows, account=f"{sample.account} Each row is a group.")


def _nothing_to_weigh(sample: Sample, columns: Columns) -> str:
    value = quoted(columns.value)
    if not sample.groups:
        return (
            f"No column says which group each {value} belongs to. Add one; or, if each row is a"
            " group, add its total (for a rate) or its standard error (for an average)."
        )
    return (
        f"Each group has a single {value}, with nothing to say how sure it is. For a rate, add a"
        " column of how many it is out of. For an average, add its standard error, or its count"
        " and standard deviation. Or give a row for each observation."
    )


def set_strays_aside(account: Account, arms: Labels, sizes: Floats) -> None:
    """A label such as "unknown" with next to no traffic is no arm, and must not delay a verdict."""
    used = account.used
    traffic = np.bincount(arms.codes[used], sizes[used], len(arms.names))
    shares = traffic / max(traffic.max(), 1e-300)
    stray = (shares < _STRAY_SHARE) | ((shares < _SMALL_SHARE) & (traffic < MIN_VISITORS))
    if (~stray).sum() < 2 or not (stray := stray & (traffic > 0)).any():
        return
    names = [quoted(arms.names[at]) for at in np.flatnonzero(stray)[:4]]
    which = f"{' or '.join(names[:3])}{' or the like' * (len(names) > 3)}"
    why = f"labelled {which}, with next to no traffic"
    account.leave_out(stray[arms.codes], f"is {why}", f"are {why}")


def control_first(arms: Labels, control: str | None) -> Labels:
    """The chosen control, or one whose name says so, such as "original", "A" or "Variant 1"."""

    numbered = len({tuple(known.words(name)) for name in arms.names[:100]}) == 1

    def merit(name: str) -> tuple[float, bool, list[int]]:
        numbers = re.findall(r"\d{1,18}", name) if numbered else []
        lettered = known.words(name)[-1:] == ["a"]
        return known.fit(name, known.CONTROLS), lettered, [-int(number) for number in numbers]

    merits = [merit(name) for name in arms.names[:100]]
    first = merits.index(max(merits))
    if control is not None:
        keys, wanted = keys_of(arms.names), keys_of((str(control),))[0]
        if wanted not in keys:
            raise InputError(
                f"No arm is called {quoted(control)}. Choose the control from"
                f" {', '.join(map(quoted, arms.names[:10]))}."
            )
        first = keys.index(wanted)
    order = [first, *(at for at in range(len(arms.names)) if at != first)]
    return Labels(np.argsort(order)[arms.codes], tuple(arms.names[at] for at in order))


def noun_for(column: str) -> str:
    """ "users" for "user_id"."""
    stem = [word for word in known.words(column) if word not in known.ID_WORDS]
    word = (stem or ["id"])[-1]
    return plural("user" if word in ("userid", "uid", "uuid") else word)


def ids_of(cells: pd.Series, account: Account, arms: Labels | None, columns: Columns) -> Ids:
    """The units of the rows in use, once those seen in several arms have been dealt with."""
    codes, names = cells.factorize()
    noun, paired = noun_for(str(cells.name)), False
    if arms is not None and (shared := _in_several_arms(codes, arms.codes, account.used)).any():
        answer = columns.shared_ids or _unless_most(shared, codes, arms, account.used, cells, noun)
        paired = answer == "paired"
        if answer == "skip":
            which = f"{noun} seen in more than one arm ({shared.sum():,} in all)"
            account.leave_out(
                np.append(shared, False)[codes], f"belongs to {which}", f"belong to {which}"
            )
    if not account.used.all() or codes.min() < 0:
        codes = codes[account.used]
        # A row with no id is a unit of its own.
        codes[codes < 0] = len(names) + np.arange((codes < 0).sum())
        codes, kept = pd.factorize(codes)
        names = pd.Index(pd.Series(names).reindex(kept))
    return Ids(codes, cast(Sequence[object], names), noun, paired)


def _in_several_arms(codes: Indices, arms: Indices, used: Mask) -> Mask:
    """For each id."""
    known_id = used & (codes >= 0)
    codes, arms, count = codes[known_id], arms[known_id], int(codes.max()) + 1
    last = np.zeros(count, dtype=np.intp)
    last[codes] = arms
    return np.bincount(codes[arms != last[codes]], minlength=count) > 0


def _unless_most(
    shared: Mask, codes: Indices, arms: Labels, used: Mask, cells: pd.Series, noun: str
) -> str:
    """A few such units are left out. Where they are most of an arm, only the user knows why."""
    rows = np.bincount(arms.codes[used])
    mixed = np.bincount(arms.codes[used], np.append(shared, False)[codes[used]])
    if (mixed <= rows / 2).all():
        return "skip"
    raise Question(
        f"Most values of {quoted(cells.name)} are found in more than one arm. Do the ids start"
        f" again in each arm, or did the same {noun} see each arm?",
        "shared_ids",
        {
            "separate": f"The ids start again: they are different {noun}",
            "paired": f"The same {noun} saw each arm: compare within each",
            "skip": "It is a mistake: leave them out",
        },
    )
