"""Draws the small pictures on the home page from the pages' own charts.

python -m tests.home_pictures
"""

from bayeslab.core.svg.picture import thumbnail
from tests.catalogue import ROOT, scene_at

FOLDER = ROOT / "bayeslab/web/pictures"
# For each card: the page, the view, which of its charts, and the query.
SOURCES = {
    "frequentist_vs_bayesian": ("frequentist_vs_bayesian", "main", 0, {}),
    "bayes_theorem": ("bayes_theorem", "main", -1, {}),
    "sequential_updates": ("sequential_updates", "time", 0, {"step": 20}),
    "prior_gallery": ("prior_gallery", "people", 0, {}),
    "conjugate_models": ("conjugate_models", "main", 0, {}),
    "map_vs_mle": ("map_vs_mle", "main", 0, {}),
    "ab_test": ("ab_test", "main", 0, {}),
    "quality_control": ("quality_control", "main", 0, {}),
    "many_groups": ("many_groups", "main", 0, {}),
    "regression": ("regression", "main", 0, {}),
    "sampling": ("sampling", "main", 0, {}),
    # These two have no charts, and borrow one of what they go over.
    "practice": ("bayes_theorem", "table", 0, {}),
    "summary": ("conjugate_models", "predict", 0, {}),
}


def picture(card):
    address, view, chart, query = SOURCES[card]
    return thumbnail(scene_at(address, view, **query).charts[chart]) + "\n"


if __name__ == "__main__":
    for card in SOURCES:
        (FOLDER / f"{card}.svg").write_text(picture(card), encoding="utf-8")
