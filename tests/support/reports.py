"""Inputs for pages, and checks of the points that they plot."""

import datetime
import os
from pathlib import Path

import numpy as np

from .program import foreflow

FIRST_DAY = datetime.date(2021, 2, 20)
ABSENT, BLANK = range(300, 304), 500


def report(*words, status=0):
    done = foreflow(*words, "--report", "report.html", status=status)
    assert os.path.getsize("report.html") < 10e6
    return done


def day(frame):
    return str(FIRST_DAY + datetime.timedelta(days=int(frame)))


def pressures(days=700, spike=None):
    """Writes a daily table that lacks some rows and one value, and returns its frames."""
    noise = np.random.default_rng(1).normal(size=days)
    values = np.round(101325 + 8 * np.sin(2 * np.pi * np.arange(days) / 7) + noise, 2)
    if spike:
        values[spike] += 60
    values[[*ABSENT, BLANK]] = np.nan
    rows = [f"{day(n)},{x}\n" for n, x in enumerate(values) if n not in ABSENT]
    Path("air.csv").write_text("when,pressure (Pa)\n" + "".join(rows).replace("nan", ""))
    return values


def xy(points):
    return np.array([[point["x"], point["y"]] for point in points], float).T


def assert_samples(points, samples):
    x, y = xy(points)
    assert len(x) > 20 and np.array_equal(np.diff(x), np.ones(len(x) - 1))
    np.testing.assert_array_equal(y, samples[x.astype(int)])


def assert_band(points, samples):
    assert points[0]["from"] == 0 and points[-1]["to"] == len(samples)
    for point in points:
        stretch = samples[point["from"] : point["to"]]
        assert (point["low"], point["high"]) == (stretch.min(), stretch.max())
