"""Echo and noise cancelling in one call."""

from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike

from ._graph import Graph
from ._values import Signal, channels_of, samples


def cancel(
    microphone: ArrayLike, reference: ArrayLike, *, rate: Optional[float] = None, **settings: Any
) -> Signal:
    """`microphone` without the echo or noise that `reference` causes. For audio, give the `rate`.

    Both have the shape (frames,) or (frames, channels). The result has the microphone's shape; a
    reference that ends early is taken as silent from there. `settings` are those of `canceller`.
    """
    heard, played = samples(microphone), samples(reference)
    if heard.ndim > 0 and played.ndim > 0 and len(played) != len(heard):
        fitted = np.full((len(heard), *played.shape[1:]), np.nan)
        fitted[: len(played)] = played[: len(heard)]
        played = fitted
    channels = channels_of(heard), channels_of(played)
    return Graph("canceller", rate=rate, channels=channels, **settings).process(heard, played)
