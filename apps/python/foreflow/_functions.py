"""One call for each of the usual jobs."""

import warnings
from typing import Any, Optional, Sequence, Union

from numpy.typing import ArrayLike

from . import _engine
from ._graph import Graph, checked_rate
from ._series import Series
from ._values import Figures, GraphLike, channels_of, plain


def predict(
    x: ArrayLike, predictor: GraphLike = "auto", *, rate: Optional[float] = None, **settings: Any
) -> Any:
    """Each frame of `x` as predicted from those before it. For audio, give the `rate`."""
    series = Series(x)
    graph = Graph(predictor, rate=rate, channels=channels_of(series.frames), **settings)
    if "lower" in graph.outputs:
        raise _engine.Refusal("this is a forecaster; use it with foreflow.forecast")
    return series.by_row(graph.process(series.frames))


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
    rows = _engine.compare(Series(x).frames, names, checked_rate(rate), str(skip))
    for _, _, error in rows:
        if error:
            warnings.warn(error, RuntimeWarning, stacklevel=2)
    return {label: plain(figures) for label, figures, _ in rows}
