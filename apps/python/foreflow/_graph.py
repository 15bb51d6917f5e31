"""A graph that keeps its state from one call to the next."""

import dataclasses
from typing import Any, Mapping, Optional, Sequence, Union

import numpy as np
from numpy.typing import ArrayLike

from . import _engine
from ._values import Figures, GraphLike, Recipe, Signal, plain, samples

_MOST_CHANNELS = 65536


@dataclasses.dataclass
class _Blueprint:
    recipe: Recipe
    settings: dict[str, Any]
    rate: float
    channels: list[int]

    def build(self) -> _engine.Engine:
        return _engine.Engine(*self.recipe, self.settings, self.rate, self.channels)


def checked_rate(rate: Optional[float]) -> float:
    if rate is not None and not 0 < rate <= 1e9:
        raise _engine.Refusal(f"'rate' is {rate}; make it above 0 and at most 1e9, or None")
    return rate or 0.0


class Graph:
    """A predictor or subgraph that is fed block by block.

    `graph` is a type such as "rls", a YAML file, or a dict of the same form. `rate` is the sample
    rate, and `channels` the width of the input, or of each. `settings` are parameters; one inside
    a subgraph is named "node.parameter".
    """

    def __init__(
        self,
        graph: GraphLike = "auto",
        *,
        rate: Optional[float] = None,
        channels: Union[int, Sequence[int]] = 1,
        **settings: Any,
    ) -> None:
        widths = [int(width) for width in np.atleast_1d(channels)]
        if not all(1 <= width <= _MOST_CHANNELS for width in widths):
            raise _engine.Refusal(
                f"there must be 1 to {_MOST_CHANNELS} channels, not {channels}; "
                "arrays have the shape (frames, channels)"
            )
        self._blueprint = _Blueprint(Recipe.of(graph), settings, checked_rate(rate), widths)
        self._engine = self._blueprint.build()

    @property
    def inputs(self) -> dict[str, int]:
        """The name and width of each."""
        return dict(self._engine.inputs)

    @property
    def outputs(self) -> dict[str, int]:
        """The name and width of each."""
        return dict(self._engine.outputs)

    @property
    def metrics(self) -> dict[str, Figures]:
        """The scores so far of the graph's `metrics` nodes and the like."""
        return {node: plain(figures) for node, figures in self._engine.figures().items()}

    def process(self, *inputs: ArrayLike) -> Signal:
        """Takes an array for each input, and returns the output `out`, or else the first.

        Arrays have the shape (frames,) or (frames, channels). NaN is a missing value.
        """
        return self._engine.process([samples(x) for x in inputs], 1)[0]

    def process_all(self, *inputs: ArrayLike) -> dict[str, Signal]:
        """Like `process`, but returns every output, by name."""
        names = self.outputs
        return dict(zip(names, self._engine.process([samples(x) for x in inputs], len(names))))

    def forecast(self, frames: int) -> Signal:
        """The frames that would come next, with learning frozen and predictions fed back."""
        if not 0 <= frames <= 100_000:
            raise _engine.Refusal(f"cannot forecast {frames} frames; the limit is 100000")
        future: Signal = np.array(self._engine.forecast(frames))
        width = self._engine.inputs[0][1]
        return future if width == 1 else future.reshape(frames, width)

    def set(self, name: str, value: object) -> None:
        """Changes a live parameter: "node.parameter", or "parameter" wherever there is one."""
        self._engine.set(name, value)

    def reset(self) -> None:
        """Forgets all that was learned."""
        self._engine.reset()

    def save(self) -> bytes:
        """What was learned, as `foreflow predict --save-state` writes it."""
        return self._engine.save()

    def restore(self, state: bytes) -> None:
        self._engine.restore(state)

    def __getstate__(self) -> Mapping[str, Any]:
        return {
            **vars(self._blueprint),
            "recipe": tuple(self._blueprint.recipe),
            "state": self.save(),
            "live": self._engine.settings(),
        }

    def __setstate__(self, stored: Mapping[str, Any]) -> None:
        self._blueprint = _Blueprint(
            Recipe(*stored["recipe"]), stored["settings"], stored["rate"], stored["channels"]
        )
        self._engine = self._blueprint.build()
        self.restore(stored["state"])
        for name, value in stored["live"].items():
            self.set(name, value)
