"""Echo and noise cancelling in one call."""

from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike

from . import _engine
from ._graph import Graph
from ._series import Series
from ._values import channels_of


def _at_times_of(microphone: Any, reference: Any) -> Any:
    """The rows of `reference` that are nearest in time, if both have an index of dates."""
    if any(not hasattr(x, "iloc") or x.index.dtype.kind != "M" for x in (microphone, reference)):
        return None
    rows = reference[~reference.index.duplicated()].sort_index()
    step = rows.index.to_series().diff().median()
    if len(rows) < 2 or not microphone.index.to_series().between(*rows.index[[0, -1]]).any():
        raise _engine.Refusal("the two have no times in common; to pair the rows, pass arrays")
    return rows.reindex(microphone.index, method="nearest", tolerance=step / 2)


def cancel(
    microphone: ArrayLike, reference: ArrayLike, *, rate: Optional[float] = None, **settings: Any
) -> Any:
    """`microphone` without the echo or noise that `reference` causes. For audio, give the `rate`.

    Both have the shape (frames,) or (frames, channels). The result has the microphone's shape; a
    reference that ends early is taken as silent from there. `settings` are those of `canceller`.
    Two pandas objects with dates are matched by those, and the result has the microphone's index.
    """
    series, matched = Series(microphone), _at_times_of(microphone, reference)
    heard, played = series.frames, Series(reference if matched is None else matched).frames
    if heard.ndim > 0 and played.ndim > 0 and len(played) != len(heard):
        fitted = np.full((len(heard), *played.shape[1:]), np.nan)
        fitted[: len(played)] = played[: len(heard)]
        played = fitted
    channels = channels_of(heard), channels_of(played)
    canceller = Graph("canceller", rate=rate, channels=channels, **settings)
    return series.by_row(canceller.process(heard, played))
