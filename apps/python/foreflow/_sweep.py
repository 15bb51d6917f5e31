"""A grid of settings over many files, on this machine's cores or on a Dask cluster."""

import concurrent.futures
import contextlib
import hashlib
import os
import time
from typing import Any, Generator, Iterable, Mapping, NamedTuple, Optional, Union

from . import _engine
from ._journal import Journal, stamps
from ._plugins import plugins
from ._values import GraphLike, Recipe, plain

Path = Union[str, "os.PathLike[str]"]
Row = dict[str, Any]
Outcomes = Generator[tuple[int, Row], None, None]


class _Trial(NamedTuple):
    recipe: Recipe
    file: str
    settings: list[tuple[str, str]]
    reading: dict[str, str]

    def run(self, cancelled: Optional[_engine.Flag] = None) -> Row:
        began = time.time_ns()
        figures, error, warning, files = _engine.run_trial(
            *self.recipe, self.file, self.settings, self.reading, cancelled or _engine.Flag(False)
        )
        return {**_outcome(figures, error, warning), "stamps": stamps([*files, *plugins], began)}

    def key(self) -> str:
        """Changes with anything but a file that could change the result."""
        return hashlib.sha256(repr((self, _engine.version)).encode()).hexdigest()


def _outcome(figures: Mapping[str, float], error: str, warning: str = "") -> Row:
    known = plain(figures)
    return {
        **{name: known.get(name) for name in _engine.sweep_figures()},
        "error": error,
        "warning": warning,
    }


def _locally(trials: Mapping[int, _Trial]) -> Outcomes:
    cancelled = _engine.Flag(False)
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        try:
            futures = {pool.submit(trial.run, cancelled): i for i, trial in trials.items()}
            for future in concurrent.futures.as_completed(futures):
                yield futures[future], future.result()
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)


def _run(trial: _Trial) -> Row:
    return trial.run()


def _on_cluster(trials: Mapping[int, _Trial], client: Any) -> Outcomes:
    import distributed

    futures = dict(zip(client.map(_run, list(trials.values()), pure=False), trials))
    try:
        for future in distributed.as_completed(futures):
            try:
                yield futures[future], future.result()
            except distributed.KilledWorker:
                yield futures[future], _outcome({}, "every worker that tried this run died")
    finally:
        client.cancel(list(futures))


def _text(value: Any) -> str:
    """As on the command line. In a list, NumPy would write each number's type too."""
    if isinstance(value, str) or not isinstance(value, Iterable):
        return str(value)
    return f"[{', '.join(map(_text, value))}]"


def _axis(name: str, values: Any) -> list[Any]:
    if isinstance(values, str):
        return _engine.parse_axis(f"{name}={values}")[1]
    return list(values) if isinstance(values, Iterable) else [values]


def sweep(
    graph: GraphLike,
    files: Union[Path, Iterable[Path]],
    grid: Mapping[str, Any],
    *,
    client: Any = None,
    checkpoint: Optional[Path] = None,
    skip: Union[int, str] = 1,
    column: Union[int, str] = "",
    channel: Union[int, str] = "",
    rate: Union[float, str] = "",
    separator: str = "",
    decimal: str = "",
    where: str = "",
    missing: Union[float, str] = "",
    time: str = "",
) -> list[Row]:
    """The table of `foreflow sweep`, as a dict for each file and point of the grid.

    `grid` gives each parameter a list of values, or text such as "8,16" or "8:32:8". With a Dask
    `client`, whose workers must see the same files, the runs go to its cluster. With `checkpoint`,
    finished runs are recorded in that file and not repeated. A run that fails has its `error` set.
    """
    paths = [files] if isinstance(files, (str, os.PathLike)) else list(files)
    axes = {
        name: {_text(value): value for value in _axis(name, values)}
        for name, values in grid.items()
    }
    options = dict(
        skip=skip, column=column, channel=channel, rate=rate, separator=separator, decimal=decimal
    )
    options.update(where=where, missing=missing, time=time)
    reading = {name: str(value) for name, value in options.items()}
    recipe = Recipe.of(graph)
    points = _engine.sweep_trials(
        [os.fspath(path) for path in paths], [(name, list(values)) for name, values in axes.items()]
    )
    trials = [_Trial(recipe, os.path.abspath(file), settings, reading) for file, settings in points]
    keys = [trial.key() for trial in trials]

    journal = Journal(checkpoint)
    outcomes = {i: found for i, key in enumerate(keys) if (found := journal.find(key))}
    pending = {i: trial for i, trial in enumerate(trials) if i not in outcomes}
    with contextlib.closing(
        _locally(pending) if client is None else _on_cluster(pending, client)
    ) as run:
        for i, outcome in run:
            read = outcome.pop("stamps", None)
            outcomes[i] = outcome
            if read is not None and not outcome["error"]:
                journal.add(keys[i], outcome, read)

    def row(i: int) -> Row:
        file, settings = points[i]
        # Workers have their own directories, so they were given absolute paths.
        words = {
            name: outcomes[i][name].replace(trials[i].file, file) for name in ("error", "warning")
        }
        return {
            "file": file,
            **{name: axes[name][text] for name, text in settings},
            **outcomes[i],
            **words,
        }

    return [row(i) for i in range(len(trials))]
