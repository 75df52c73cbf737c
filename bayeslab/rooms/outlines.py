"""The curve of every prior that a phone's two sliders can state, for the phone to show."""

from functools import cache

import numpy as np

WORTHS = (2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 75, 100, 150, 200)
_POINTS = 25
# Each height is one character, counted from this one. `answers.js` reads them back.
_ZERO = ord("#")


@cache
def outlines() -> list[list[tuple[int, int, str]]]:
    """By worth, then by guess from 1% to 99%: a curve's ends in percent, and its heights of 100."""
    guess, worth = np.meshgrid(np.arange(1, 100) / 100, WORTHS)
    sd = np.sqrt(guess * (1 - guess) / (worth + 1))
    low = np.floor(100 * np.maximum(guess - 4.5 * sd, 0)).astype(int)
    high = np.ceil(100 * np.minimum(guess + 4.5 * sd, 1)).astype(int)
    # Short of 0 and 1, at which a Beta can be infinite.
    x = np.clip(np.linspace(low, high, _POINTS) / 100, 0.005, 0.995)
    logs = (guess * worth - 1) * np.log(x) + ((1 - guess) * worth - 1) * np.log1p(-x)
    top = np.where(np.ptp(logs, axis=0) < 1e-9, 30, 85)
    heights = np.rint(top * np.exp(logs - logs.max(axis=0))).astype(np.uint8) + _ZERO
    return [
        [
            (int(low[row, at]), int(high[row, at]), heights[:, row, at].tobytes().decode())
            for at in range(99)
        ]
        for row in range(len(WORTHS))
    ]
