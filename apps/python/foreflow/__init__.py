"""Streaming adaptive prediction: NumPy arrays through the foreflow engine."""

import os

from . import _engine
from ._engine import Failure, Refusal
from ._functions import compare, forecast, predict
from ._graph import Graph
from ._sweep import sweep

__all__ = ["Failure", "Graph", "Refusal", "compare", "forecast", "load_plugin", "predict", "sweep"]
__version__: str = _engine.version


def load_plugin(path: "str | os.PathLike[str]") -> None:
    """Adds the node types in a shared object."""
    _engine.load_plugin(os.fspath(path))
