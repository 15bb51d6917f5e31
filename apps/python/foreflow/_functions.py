"""One call for each of the usual jobs."""

import warnings
from typing import Any, Optional, Sequence, Union

import numpy as np
from numpy.typing import ArrayLike

from . import _engine
from ._graph import Graph, checked_rate
from ._values import Figures, GraphLike, Signal, channels_of, plain, samples


def predict(
    x: ArrayLike, predictor: GraphLike = "auto", *, rate: Optional[float] = None, **settings: Any
) -> Signal:
    """Each frame of `x` as predicted from those before it. For audio, give the `rate`."""
    signal = samples(x)
    return Graph(predictor, rate=rate, channels=channels_of(signal), **settings).process(signal)


def forecast(
    x: ArrayLike,
    ahead: int,
    predictor: GraphLike = "auto",
    *,
    rate: Optional[float] = None,
    **settings: Any,
) -> Signal:
    """The `ahead` frames that would follow `x`."""
    signal = samples(x)
    if np.isnan(signal.astype(float, copy=False)).all():
        raise _engine.Refusal("there are no values to forecast from")
    graph = Graph(predictor, rate=rate, channels=channels_of(signal), **settings)
    graph.process(signal)
    return graph.forecast(ahead)


def compare(
    x: ArrayLike,
    predictors: Sequence[str] = (),
    *,
    rate: Optional[float] = None,
    skip: Union[int, str] = 1,
) -> dict[str, Figures]:
    """The scores of `foreflow compare`, best first. `predictors` are written as after --with.

    One that fails comes last, with None for its figures, and a RuntimeWarning says why.
    """
    names = [predictors] if isinstance(predictors, str) else [str(name) for name in predictors]
    rows = _engine.compare(samples(x), names, checked_rate(rate), str(skip))
    for _, _, error in rows:
        if error:
            warnings.warn(error, RuntimeWarning, stacklevel=2)
    return {label: plain(figures) for label, figures, _ in rows}
