"""A chart as SVG markup.

A picture has no size of its own: it fills its box, while its words and lines keep their size, so
one drawing serves a phone and a printed page. Its colours follow the page's `color-scheme`.
"""

from html import escape

from bayeslab.core.charts import Chart
from bayeslab.core.scene import plain
from bayeslab.core.svg.axes import bottom_margin, left_margin, overhang
from bayeslab.core.svg.labels import labels
from bayeslab.core.svg.shapes import shapes
from bayeslab.core.svg.text import FONT_SIZE, escaped

_TOP_MARGIN = 8
_LEAST_SIZES = {"full": (320, 290), "half": (320, 250), "card": (200, 140), "strip": (320, 80)}
_FONT = f"font:{FONT_SIZE}px 'Source Sans',Arial,Helvetica,sans-serif"


def svg(chart: Chart, width: float = 320, height: float = 240) -> str:
    """For use inside HTML, in a box of at least this many pixels. The title is not drawn."""
    # Each axis needs to know what the other leaves it, and the upright one takes the less.
    guess = bottom_margin(chart.x, width - 80, 40).pixels
    left = left_margin(chart.y, height - _TOP_MARGIN - guess)
    right = overhang(chart.x)
    left = left._replace(pixels=max(left.pixels, right))
    plot_width = width - left.pixels - right
    bottom = bottom_margin(chart.x, plot_width, left.pixels)
    plot_height = height - _TOP_MARGIN - bottom.pixels
    # Percentages inside are of the plot, and the axes are written in the padding round it.
    padding = f"{_TOP_MARGIN}px {right:.0f}px {bottom.pixels:.0f}px {left.pixels:.0f}px"
    box = f"display:block;box-sizing:border-box;width:100%;height:100%;padding:{padding}"
    return (
        f'<svg role="img" aria-label="{escaped(plain(chart.about))}" fill="currentColor"'
        f' text-anchor="middle" style="{box};overflow:visible;{_FONT}">'
        f"{left.markup}{bottom.markup}{shapes(chart, 2000)}"
        f"{labels(chart, plot_width, plot_height)}</svg>"
    )


def thumbnail(chart: Chart, weight: float = 0.7) -> str:
    """The shapes alone, as a whole SVG file. `weight` scales the lines and dots."""
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="100%" height="100%" fill="currentColor"'
        f' style="color-scheme:light dark">{shapes(chart, 400, weight)}</svg>'
    )


def figure(chart: Chart) -> str:
    """The picture under its title, as HTML."""
    width, height = _LEAST_SIZES[chart.size]
    height = max(height, chart.least_height)
    return (
        f'<figure class="bl-chart bl-{chart.size}"><figcaption>{escape(chart.title)}</figcaption>'
        f'<div style="height:{height}px;max-width:780px">{svg(chart, width, height)}</div></figure>'
    )
