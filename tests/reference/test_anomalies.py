"""The Numenta Anomaly Benchmark's standard profile. With -s, pytest prints the figures."""

import io
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd

from ..support.program import foreflow

DATA = Path(os.environ["FOREFLOW_DATA"]) / "nab"


def worth(position):
    return -1 if position > 3 else 2 / (1 + np.exp(5 * position)) - 1


def tally(name, spans):
    """The points, the windows, those that were found, and the false alarms."""
    rows = pd.read_csv(
        io.BytesIO(foreflow("detect", DATA / "data" / name, "-o", "-").stdout), parse_dates=[0]
    )
    assert len(rows) == len(pd.read_csv(DATA / "data" / name))
    start = min(int(0.15 * len(rows)), 750)
    windows = [tuple(np.flatnonzero(rows.timestamp.between(a, b))[[0, -1]]) for a, b in spans]
    windows = [(a, b) for a, b in windows if b >= start]
    flags = [i for i in np.flatnonzero(rows.flag == 1) if i >= start]
    firsts = [(next((i for i in flags if a <= i <= b), None), a, b) for a, b in windows]
    points = sum(
        -1 if i is None else worth(-(b - i + 1) / (b - a + 1)) / worth(-1) for i, a, b in firsts
    )
    false = [i for i in flags if not any(a <= i <= b for a, b in windows)]
    for i in false:
        earlier = [(i - b) / (b - a) for a, b in windows if b < i]
        points += 0.11 * (worth(earlier[-1]) if earlier else -1)
    return points, len(windows), sum(i is not None for i, _, _ in firsts), len(false)


def test_standard_profile():
    labels = json.loads((DATA / "labels/combined_windows.json").read_text())
    files = np.array([tally(name, labels[name]) for name in sorted(labels)])
    for part in (files[::2], files[1::2], files):
        points, windows, found, false = part.sum(0)
        score = 100 * (points + windows) / (2 * windows)
        print(f"NAB {score:.1f}: {found:.0f} of {windows:.0f} found, {false:.0f} false")
    assert score >= 70
