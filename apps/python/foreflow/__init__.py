"""Streaming adaptive prediction: NumPy arrays through the foreflow engine."""

from . import _engine
from ._cancel import cancel
from ._detect import Detection, detect
from ._engine import Failure, Refusal
from ._forecast import Forecast, backtest, forecast
from ._functions import compare, predict
from ._graph import Graph
from ._lossless import compress, decompress
from ._plugins import load_plugin
from ._sweep import sweep

__all__ = [
    "Detection",
    "Failure",
    "Forecast",
    "Graph",
    "Refusal",
    "backtest",
    "cancel",
    "compare",
    "compress",
    "decompress",
    "detect",
    "forecast",
    "load_plugin",
    "predict",
    "sweep",
]
__version__: str = _engine.version
