"""Arrays, and pandas objects with their times. pandas itself is never imported."""

import warnings
from typing import Any, Optional

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._values import Signal, samples


class Series:
    """`x` as frames in the order of time, with missing values for any rows that it lacks.

    With `even`, rows that fall between the steps of its last pace are left out.
    """

    def __init__(self, x: Any, even: bool = False) -> None:
        self._labelled = x if hasattr(x, "iloc") else None
        self.times: Optional[_engine.Times] = None
        if self._labelled is None:
            self.frames = samples(x)
            if self.frames.ndim == 2 and len(self.frames) <= 16 and self.frames.shape[1] > 64:
                raise ValueError(
                    f"the shape {self.frames.shape} is taken as (frames, channels); pass x.T"
                )
            return
        if any(kind.kind in "Mm" for kind in ([x.dtype] if x.ndim == 1 else x.dtypes)):
            raise TypeError("foreflow takes real numbers; make the times the index")
        values = x.to_numpy(dtype=float, na_value=np.nan)
        self._places: Any = np.arange(len(values))
        index = x.index.to_timestamp() if hasattr(x.index, "asfreq") else x.index
        if getattr(index, "tz", None) is not None and (index == index.normalize()).all():
            index = index.tz_localize(None)  # Days stay days when the clocks change.
        self._is_dated = index.dtype.kind == "M"
        # Other whole numbers are mostly what is left of the rows' own, after some were picked.
        years = (
            index.dtype.kind == "i"
            and 0 < len(index) < 500
            and ((index > 1700) & (index < 2200)).all()
        )
        if len(values) > 0 and index.nlevels == 1 and (years or index.dtype.kind in "MO"):
            self.times = _engine.Times(index.astype(str).tolist(), bool(years), even)
            self._places = np.array(self.times.places)
        self.frames = np.full((self._places.max(initial=-1) + 1, *values.shape[1:]), np.nan)
        kept = self._places >= 0
        if not kept.all():
            left_out = f"{(~kept).sum()} rows are not the nearest to an even step of time"
            warnings.warn(f"{left_out}, and were left out", RuntimeWarning, stacklevel=3)
        self.frames[self._places[kept]] = values[kept]

    def by_row(self, result: NDArray[Any]) -> Any:
        """A result for each frame, as one for each row of `x`."""
        if self._labelled is None:
            return result
        return self._like(result[self._places], self._labelled.index)

    def continued(self, result: Signal) -> Any:
        """The frames that follow `x`, with an index that carries its own on."""
        if self._labelled is None:
            return result
        return self._like(result, self._index_ahead(len(result)))

    def _like(self, values: NDArray[Any], index: Any) -> Any:
        x = self._labelled
        assert x is not None
        labels = {"name": x.name} if x.ndim == 1 else {"columns": x.columns}
        return type(x)(values, index=index, **labels).rename_axis(x.index.names)

    def _index_ahead(self, count: int) -> Any:
        assert self._labelled is not None
        index, steps = self._labelled.index, range(1, count + 1)
        last = index[self._places.argmax()]
        if hasattr(index, "asfreq"):
            return [last + step for step in steps]
        if getattr(index, "freq", None) is not None:
            stride = index.freq if index.is_monotonic_increasing else -index.freq
            if stride.name == "D" and getattr(index, "tz", None):  # with 23 or 25 hours at times
                days = [last.tz_localize(None) + step * stride for step in steps]
                return type(index)(days).tz_localize(index.tz)
            return [last + step * stride for step in steps]
        stamps = self.times.ahead(count) if self.times else [""]
        if stamps[0] and self._is_dated:
            dates = type(index)(stamps)
            return dates.tz_convert(index.tz) if dates.tz else dates.tz_localize(index.tz)
        if stamps[0] and index.dtype.kind == "i":
            return [int(stamp) for stamp in stamps]
        if stamps[0]:
            return (
                stamps if isinstance(last, str) else [type(last).fromisoformat(s) for s in stamps]
            )
        if index.dtype.kind in "iufm" and len(index) > 1:
            return last + np.sort(np.diff(index))[len(index) // 2 - 1] * np.array(steps)
        raise _engine.Refusal("the index cannot be carried on; pass x.to_numpy() instead")
