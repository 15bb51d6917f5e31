"""Forecasts and backtests."""

import warnings
from typing import Any, NamedTuple, Optional, Sequence, Union

import numpy as np
from numpy.typing import ArrayLike

from . import _engine
from ._graph import checked_rate
from ._series import Series
from ._values import GraphLike, Recipe, plain

Length = Union[int, str]


class Forecast(NamedTuple):
    """Each is an array, or a pandas object if the series was."""

    prediction: Any
    lower: Any
    upper: Any


def _plan(
    ahead: Length, period: Union[Length, Sequence[Length], None], level: float
) -> _engine.ForecastPlan:
    if not 0.01 <= level <= 0.999:
        raise _engine.Refusal(f"'level' is {level}; make it from 0.01 to 0.999")
    periods = [] if period is None else np.atleast_1d(np.array(period, dtype=object))
    return _engine.ForecastPlan(str(ahead), [str(one) for one in periods], level)


def forecast(
    x: ArrayLike,
    ahead: Length,
    predictor: GraphLike = "auto",
    *,
    rate: Optional[float] = None,
    period: Union[Length, Sequence[Length], None] = None,
    level: Optional[float] = None,
    **settings: Any,
) -> Any:
    """The `ahead` frames that would follow `x`; with dates or a `rate`, it may be a time: "24h".

    With a `level`, such as 0.95, it returns a `Forecast`, which has the intervals too.
    """
    series = Series(x, even=True)
    if np.isnan(series.frames.astype(float, copy=False)).all():
        raise _engine.Refusal("there are no values to forecast from")
    plan = _plan(1 if ahead == 0 else ahead, period, 0.95 if level is None else level)
    parts = _engine.forecast(
        series.frames, *Recipe.of(predictor), settings, plan, checked_rate(rate), series.times
    )
    shape = (*series.frames.shape[1:], -1)
    frames = slice(0 if ahead == 0 else None)
    result = Forecast(*(series.continued(np.reshape(part, shape).T[frames]) for part in parts))
    return result.prediction if level is None else result


def backtest(
    x: ArrayLike,
    ahead: Length,
    predictors: Sequence[str] = (),
    *,
    rate: Optional[float] = None,
    period: Union[Length, Sequence[Length], None] = None,
    level: float = 0.95,
    skip: Length = "",
) -> dict[str, dict[str, Any]]:
    """The figures of `foreflow compare --ahead`, best first, each with its own `by_horizon`."""
    series = Series(x, even=True)
    names = [predictors] if isinstance(predictors, str) else [str(name) for name in predictors]
    plan = _plan(ahead, period, level)
    rows = _engine.backtest(series.frames, names, plan, str(skip), checked_rate(rate), series.times)
    for *_, error in rows:
        if error:
            warnings.warn(error, RuntimeWarning, stacklevel=2)
    rows.sort(key=lambda row: float(np.fmin(row[1]["mae"], np.inf)))
    return {label: {**plain(figures), "by_horizon": traces} for label, figures, traces, _ in rows}
