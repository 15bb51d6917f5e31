"""Conversions between what callers have and what the engine takes."""

import math
import os
from collections import deque
from pathlib import Path
from typing import Any, Mapping, NamedTuple, Optional, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine

Signal = NDArray[np.float64]
Figures = dict[str, Optional[float]]
GraphLike = Union[str, "os.PathLike[str]", Mapping[str, Any]]


class Recipe(NamedTuple):
    """A graph in a form that can be pickled, or sent to another machine."""

    name: str  # a type, as after --with; or where the YAML is from
    yaml: str

    @classmethod
    def of(cls, graph: GraphLike) -> "Recipe":
        if isinstance(graph, Mapping):
            return cls("<dict>", _engine.to_yaml(dict(graph)))
        path = Path(graph)
        if not os.path.isfile(path) or not any(mark in os.fspath(graph) for mark in "./"):
            return cls(os.fspath(graph), "")
        return cls(str(path.absolute()), path.read_text(encoding="utf-8", errors="replace"))


def _unmasked(x: Any) -> Any:
    """NumPy drops the masks of the arrays in a list."""
    if isinstance(x, np.ma.MaskedArray):
        return np.where(x.mask, np.nan, x.data) if x.dtype.kind in "biufO" else x
    if isinstance(x, (list, tuple, deque)) and not set(map(type, x)) <= {float, int}:
        return [_unmasked(item) for item in x]
    return x


def samples(x: ArrayLike) -> NDArray[Any]:
    """`x` as an array of real numbers, in which masked values are missing."""
    array = x if type(x) is np.ndarray else np.asarray(_unmasked(x))
    if array.dtype.kind not in "biufO":
        raise TypeError(f"foreflow takes real numbers, not {array.dtype}")
    return array


def channels_of(x: NDArray[Any]) -> int:
    return x.shape[1] if x.ndim == 2 else 1


def plain(figures: Mapping[str, float]) -> Figures:
    """As in the JSON summary: counts are whole, and what is undefined is None."""
    counts = ("scored", "missing", "flagged")
    return {
        name: None if not math.isfinite(value) else int(value) if name in counts else value
        for name, value in figures.items()
    }
