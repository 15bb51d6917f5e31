"""The nodes that work only as parts of a job, each timed inside that job by `--profile`."""

import subprocess
from collections import Counter
from typing import Iterator, Sequence

from .nodes import NODES
from .rig import PROGRAM, Nodes, Rig, table
from .series import dated_table

ECHOED: Nodes = {
    "room": {"type": "fir", "in": "x", "weights": [0] * 20 + [0.5, -0.2, 0.1]},
    "y": {"type": "canceller", "microphone": "room", "reference": "x"},
}
CODED: Nodes = {
    "guess": {"type": "lattice", "in": "x"},
    "scale": {"type": "error_scale", "in": "guess.error"},
    "y": {"type": "range_coder", "in": "x", "prediction": "guess", "scale": "scale"},
    "code": {"type": "quantiser", "in": "guess.error"},
    "value": {"type": "dequantiser", "in": "code"},
    "score": {"type": "metrics", "target": "x", "prediction": "guess"},
    "unused": {"type": "discard", "in": "value"},
}
TESTED: Nodes = {
    "y": {"type": "forecaster", "in": "x", "ahead": 24},
    "test": {
        "type": "backtest",
        "target": "x",
        "forecast": "y",
        "lower": "y.lower",
        "upper": "y.upper",
    },
}


def profile(rig: Rig, nodes: Nodes, repeats: int) -> dict[str, float]:
    """For each type, the mean of its nodes' nanoseconds per frame."""
    graph = rig.graph({**nodes, "end": {"type": "discard", "in": "y"}})
    best: dict[str, float] = {}
    for _ in range(repeats):
        line = [PROGRAM, "run", graph, "--profile", "--threads", "1"]
        text = subprocess.run(line, check=True, capture_output=True, text=True).stdout
        rows = [row.split() for row in text.partition("share\n")[2].splitlines() if "%" in row]
        for kind, count in Counter(row[1] for row in rows).items():
            mean = sum(float(row[-2]) for row in rows if row[1] == kind) / count
            best[kind] = min(mean, best.get(kind, mean))
    return best


def rows(rig: Rig) -> Iterator[Sequence[object]]:
    def sound(channels: int) -> list[Nodes]:
        return [{"x": rig.source(frames, channels)} for frames in (16_000, 500_000)]

    tables: list[Nodes] = [
        {"x": {"type": "csv_in", "path": dated_table(rig, length)}} for length in (200, 50_000)
    ]
    jobs: list[tuple[str, list[Nodes], Nodes]] = [
        ("`speech`, in stereo", sound(2), {"y": {"type": "speech", "in": "x"}}),
        ("`canceller`", sound(1), ECHOED),
        ("Coding", sound(1), CODED),
        ("`forecaster`, 24 ahead", tables, TESTED),
        ("`detector`", tables, {"y": {"type": "detector", "in": "x"}}),
    ]
    timed = {*NODES, "raw_in", "csv_in", "discard"}
    for job, (short, long), nodes in jobs:
        small, large = profile(rig, {**short, **nodes}, 5), profile(rig, {**long, **nodes}, 2)
        for kind in sorted(large.keys() - timed):
            yield f"`{kind}`", job, small[kind], large[kind]
        timed |= large.keys()


def main(rig: Rig) -> None:
    table("Nanoseconds per frame", ["Node", "Timed in", "Short input", "Long input"], rows(rig))
