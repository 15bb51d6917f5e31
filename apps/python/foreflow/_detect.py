"""Anomaly detection."""

from typing import Any, NamedTuple, Optional

from numpy.typing import ArrayLike

from ._graph import Graph
from ._series import Series
from ._values import GraphLike, channels_of


class Detection(NamedTuple):
    """Each has an entry for every row, and is a pandas object if the series was.

    `flag` is true on the first row of an episode. During one, `length` is its length so far, and
    `cause` is 1 for a spike, 2 for the level, 3 for the spread, 4 for the shape or 5 if stuck.
    """

    flag: Any
    score: Any
    prediction: Any
    cause: Any
    length: Any


def detect(
    x: ArrayLike,
    sensitivity: float = 1,
    *,
    detector: GraphLike = "detector",
    rate: Optional[float] = None,
    **settings: Any,
) -> Detection:
    """What `foreflow detect` finds in `x`. For a stream, feed a `Graph("detector")` instead."""
    series = Series(x)
    channels = channels_of(series.frames)
    graph = Graph(detector, rate=rate, channels=channels, sensitivity=sensitivity, **settings)
    found = graph.process_all(series.frames)
    flag, cause, length = found["out"] == 1, found["cause"].astype(int), found["length"].astype(int)
    return Detection(
        *map(series.by_row, (flag, found["score"], found["prediction"], cause, length))
    )
