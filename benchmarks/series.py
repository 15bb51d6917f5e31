"""Forecasting and detection, on made-up series of the sizes that users have."""

import subprocess
from typing import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

import foreflow

from .rig import ROOT, Rig, seconds, table

STATSFORECAST = ROOT / "build/statsforecast/bin/python"

# It is given the periods that fit twice. Its first call, which compiles it, is not timed.
MSTL = """
import sys, timeit, numpy
from statsforecast.models import MSTL
x = numpy.fromfile(sys.argv[1])
model = MSTL(season_length=[period for period in (24, 168) if 2 * period < len(x)])
model.forecast(x[:900], 48)
print(min(timeit.repeat(lambda: model.forecast(x, 48), number=1, repeat=int(sys.argv[2]))))
"""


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


def mstl(rig: Rig, rows: int, repeats: int) -> float:
    path = rig.folder / "series.f64"
    hourly(rows).tofile(path)
    return float(subprocess.check_output([STATSFORECAST, "-c", MSTL, path, str(repeats)]))


def times(rig: Rig) -> Iterator[Sequence[object]]:
    sizes = (200, 7), (900, 7), (100_000, 1)
    out = rig.folder / "out"
    for line in (
        "predict {} --ahead 48",
        "compare {} --ahead 48",
        "predict {} --ahead 48 --with rls",
        "predict {} -o OUT.csv",
        "compare {}",
        "detect {}",
        "detect {} --report OUT.html",
    ):
        words = line.replace("OUT", str(out))
        yield f"`{line.format('IN')}`", *(
            1e3 * rig.command(*words.format(dated_table(rig, rows)).split(), repeats=repeats)
            for rows, repeats in sizes
        )
    functions: dict[str, Callable[[NDArray[np.float64]], object]] = {
        "foreflow.forecast(x, 48)": lambda x: foreflow.forecast(x, 48),
        "foreflow.backtest(x, 48)": lambda x: foreflow.backtest(x, 48),
        "foreflow.detect(x)": foreflow.detect,
    }
    for name, work in functions.items():
        series = [(hourly(rows), repeats) for rows, repeats in sizes]
        yield f"`{name}`", *(1e3 * seconds(lambda: work(x), repeats) for x, repeats in series)
    if STATSFORECAST.exists():
        yield "statsforecast's MSTL, 48 ahead", *(1e3 * mstl(rig, *size) for size in sizes)


def main(rig: Rig) -> None:
    table("Series, in milliseconds", ["Job", "200 rows", "900 rows", "100,000 rows"], times(rig))
