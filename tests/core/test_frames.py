"""What the browser can read from a frame, and how much it has to download."""

import base64
import json
import zlib

import numpy as np
import pytest

from bayeslab.core import frames, styles
from bayeslab.core.charts import Axis, Chart
from bayeslab.core.display import scene_of
from bayeslab.core.scene import Scene
from bayeslab.topics.contents import page_at


def numbers(packed):
    if isinstance(packed, dict):
        return np.frombuffer(base64.b64decode(packed["bdata"]), packed["dtype"])
    return np.cumsum(np.cumsum(packed[1:])) * 2.0 ** packed[0]


def line_in(pieces):
    trace = json.loads(pieces[1][2])
    return numbers(trace["x"]), numbers(trace["y"])


def packed(x, y, across, up):
    chart = Chart("", "", across, up)
    chart.line("A", x, y, styles.POSTERIOR)
    return frames.pack(Scene("", charts=[chart]))


@pytest.mark.parametrize("seed", range(40))
def test_a_rounded_point_is_within_a_third_of_a_pixel_even_at_eight_times_zoom(seed):
    draws = np.random.default_rng(seed)
    width, height = 10 ** draws.uniform(-12, 12, 2)
    left = width * draws.choice([0, -3, 1e4, 1e11])
    x = left + width * draws.uniform(-1, 2, 50)
    y = height * draws.standard_cauchy(50)
    frame = packed(x, y, Axis("", left, left + width), Axis("", 0, height))
    got_x, got_y = line_in(frame.rounded)
    assert np.abs(got_x - x).max() / width * 1300 * 8 < 1 / 3
    assert np.abs(got_y - y).max() / height * 600 < 1 / 3
    assert line_in(frame.exact)[1] == pytest.approx(y, rel=1e-7, abs=0)


@pytest.mark.parametrize("y", [[1e-9, 1e-5, 1.0], [0.5, np.nan, 1.0], [0.5, 1e300, 1.0]])
@pytest.mark.parametrize("kind", ["log", "linear"])
def test_gaps_far_points_and_small_values_on_a_log_axis_survive(y, kind):
    frame = packed([0, 1, 2], y, Axis("", 0, 2), Axis("", 1e-9, 1, kind=kind))
    allowed = 0 if kind == "log" else 1e-3
    assert line_in(frame.rounded)[1] == pytest.approx(y, rel=1e-7, abs=allowed, nan_ok=True)


def test_a_sweep_of_a_hundred_frames_takes_under_60_kilobytes():
    page = page_at("conjugate_models")
    settings = [page.defaults.changed({page.controls["successes"]: k}) for k in range(101)]
    swept = [([k], frames.pack(scene_of(page.main.view, s))) for k, s in enumerate(settings)]
    message = frames.message({}, swept[0][1], swept)
    assert len(message) < 60_000
    sent = json.loads(zlib.decompress(message.partition(b"\n")[2]))
    at, ((above, _), *_) = sent["frames"][70]
    assert at == [70]
    assert "70 clicks" in sent["pool"][above]
