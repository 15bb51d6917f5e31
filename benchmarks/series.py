"""Forecasting and detection, on made-up series of the sizes that users have."""

from typing import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

import foreflow

from .rig import Rig, seconds, table


def hourly(rows: int) -> NDArray[np.float64]:
    """Daily and weekly cycles in noise."""
    t = np.arange(rows)
    noise = np.convolve(np.random.default_rng(1).normal(size=rows), np.ones(6), "same")
    values: NDArray[np.float64] = 100 + 20 * np.sin(t * np.pi / 12) - 10 * (t // 24 % 7 > 4) + noise
    return values


def dated_table(rig: Rig, rows: int) -> str:
    path = rig.folder / f"hourly{rows}.csv"
    hours = (np.datetime64("2000-01-01T00:00") + 60 * np.arange(rows)).astype(str)
    path.write_text("time,x\n" + "".join(f"{t},{x:.2f}\n" for t, x in zip(hours, hourly(rows))))
    return str(path)


def times(rig: Rig) -> Iterator[Sequence[object]]:
    sizes = (200, 7), (900, 7), (100_000, 1)
    out = rig.folder / "out.csv"
    for line in (
        "predict {} --ahead 48",
        "compare {} --ahead 48",
        "predict {} --ahead 48 --with rls",
        "predict {} -o OUT",
        "detect {}",
    ):
        words = line.replace("OUT", str(out))
        yield f"`{line.format('IN')}`", *(
            1e3 * rig.command(*words.format(dated_table(rig, rows)).split(), repeats=repeats)
            for rows, repeats in sizes
        )
    functions: dict[str, Callable[[NDArray[np.float64]], object]] = {
        "foreflow.forecast(x, 48)": lambda x: foreflow.forecast(x, 48),
        "foreflow.detect(x)": foreflow.detect,
    }
    for name, work in functions.items():
        series = [(hourly(rows), repeats) for rows, repeats in sizes]
        yield f"`{name}`", *(1e3 * seconds(lambda: work(x), repeats) for x, repeats in series)


def main(rig: Rig) -> None:
    table("Series, in milliseconds", ["Job", "200 rows", "900 rows", "100,000 rows"], times(rig))
