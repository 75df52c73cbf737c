"""Each segment's gap between two arms, for the page that pools many groups."""

import numpy as np

from bayeslab.core.page import Lead
from bayeslab.core.rows import Rows
from bayeslab.core.settings import Settings
from bayeslab.data.sample import Labels, Sample
from bayeslab.inference.numerics.arrays import Floats, Indices, floats
from bayeslab.inference.variation import model_variance
from bayeslab.models.direction import LOWER
from bayeslab.topics.ab_test import arms, setup, uploads

_FEWEST = 3
# How many values the whole test's variance counts for, beside a segment's own.
_VARIANCE_WORTH = 10


def _compared(s: Settings) -> tuple[Rows, uploads.Sums, int, Indices] | None:
    """The arm that leads the challengers, and the segments that have both it and the control."""
    rows = arms.model(s).data.rows(s)
    if not (rows and (sums := rows.once(uploads.by_segment))):
        return None
    means = sums.totals.sum(axis=1) / np.maximum(sums.sizes.sum(axis=1), 1e-300)
    arm = 1 + int(np.argmax(-means[1:] if s[LOWER] else means[1:]))
    shared = np.flatnonzero(sums.sizes[[0, arm]].min(axis=0) > 0)
    return (rows, sums, arm, shared) if len(shared) >= _FEWEST else None


def _variances(sample: Sample, totals: Floats, sizes: Floats, squares: Floats) -> Floats:
    """Of one observation in each segment. None is 0, however few its events."""
    if sample.kind != "measurement":
        rates = (totals.sum(axis=0) + 0.5) / (sizes.sum(axis=0) + (sample.kind == "rate"))
        return np.array([model_variance(sample.kind, rate) for rate in rates])
    within = np.maximum(squares - totals**2 / sizes, 0).sum(axis=0)
    freedom = np.maximum(sizes.sum(axis=0) - 2, 0)
    usual = within.sum() / max(freedom.sum(), 1)
    return floats((within + _VARIANCE_WORTH * usual) / (freedom + _VARIANCE_WORTH)).clip(1e-50)


def _gaps(s: Settings) -> Rows | None:
    if not (found := _compared(s)):
        return None
    rows, sums, arm, shared = found
    totals, sizes, squares = (
        x[[0, arm]][:, shared] for x in (sums.totals, sums.sizes, sums.squares)
    )
    widened = np.maximum([s[setup.VARIATIONS[0]], s[setup.VARIATIONS[arm]]], 1)
    errors = np.sqrt(_variances(rows.sample, totals, sizes, squares) * (widened @ (1 / sizes)))
    scale, names = 100 if rows.sample.kind == "rate" else 1, setup.names(s)
    assert rows.sample.segments
    labels = tuple(rows.sample.segments.names[at] for at in shared)
    lacking = len(rows.sample.segments.names) - len(shared)
    sample = Sample(
        "measurement",
        scale * np.diff(totals / sizes, axis=0)[0],
        np.ones(len(shared)),
        shared + 1,
        f"Segments that lack an arm are left out: {lacking:,}." * bool(lacking),
        Labels(np.arange(len(shared)), labels),
        errors=scale * errors,
        currency=arms.words(s).currency,
        group_noun="segments",
    )
    return Rows(sample, "the A/B test", f"{names[arm]} minus {names[0]} in each segment")


def _query(s: Settings) -> dict[str, str]:
    return {
        "kind": "mean",
        "lower": LOWER.to_link(s[LOWER]),
        "quantity": "gap between the arms",
        "unit_name": "points" if setup.kind(s) == "rate" else arms.words(s).suffix.strip(),
    }


LEAD = Lead("Which segment gains most?", "many_groups", _query, lambda s: bool(_compared(s)), _gaps)
