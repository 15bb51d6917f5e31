"""foreflow beside the fastest peer for each job."""

import subprocess
import sys
from typing import Any, Iterator

import numpy as np

from .rig import REPEATS, Nodes, Rig, seconds, speech, table

PAPER_PRNN = {
    "type": "prnn",
    "modules": 5,
    "neurons": 2,
    "order": 4,
    "activation": "logistic",
    "scaling": "none",
}

GNU_RADIO = """
import sys, time
from gnuradio import blocks, gr
frames, block = map(int, sys.argv[1:])
chain = [blocks.null_source(4), blocks.head(4, frames)]
chain += [blocks.multiply_const_ff(1.0001) for _ in range(100)] + [blocks.null_sink(4)]
for stage in chain if block else ():
    stage.set_max_noutput_items(block)
graph = gr.top_block()
graph.connect(*chain)
start = time.perf_counter()
graph.run()
print(1e9 * (time.perf_counter() - start) / frames)
"""

Row = tuple[str, str, float, float]


def paper_prnn(
    rig: Rig, frames: int, channels: int, repeats: int = REPEATS, **settings: Any
) -> float:
    nodes: Nodes = {
        "x": rig.source(frames, channels),
        "s": {"type": "gain", "in": "x", "factor": 0.5, "offset": 0.5},
        "y": {**PAPER_PRNN, "in": "s", **settings},
    }
    return rig.run(nodes, frames, "--threads", 1, repeats=repeats) / channels


def predictors(rig: Rig) -> Iterator[Row]:
    liquid = rig.peer("nlms", 2_000_000)
    yield "`nlms`, 32 taps", "liquid-dsp", liquid, rig.node(
        {"type": "nlms", "order": 32}, 40_000_000
    )
    yield (
        "`rls`, 16 taps",
        "liquid-dsp, which is O(n^3)",
        rig.peer("rls", 50_000),
        rig.node({"type": "rls", "order": 16}, 10_000_000),
    )
    trainings: list[dict[str, Any]] = [
        {"trainer": "sg", "step": 0.14},
        {"trainer": "gauss_newton", "forgetting": 0.9999},
    ]
    for training in trainings:
        name = f"The paper's PRNN, `{training['trainer']}`"
        mono = paper_prnn(rig, 3_000_000, 1, **training)
        yield name, "Eigen", rig.peer(f"prnn_{training['trainer']}", 100_000), mono
        yield name + ", 16 channels", "the row above", mono, paper_prnn(
            rig, 300_000, 16, **training
        )
    for name in ("auto", "speech_fast"):
        yield f"`{name}` at 16 kHz", "22 x liquid-dsp's NLMS, for Sac", 22 * liquid, rig.node(
            {"type": name}, 500_000
        )


def gnu_radio(frames: int, block: int) -> float:
    line = [sys.executable, "-c", GNU_RADIO, str(frames), str(block)]
    return min(float(subprocess.check_output(line)) for _ in range(3))


def engine(rig: Rig) -> Iterator[Row]:
    names = ["x", *(f"g{i}" for i in range(99)), "y"]
    gains: Nodes = {
        name: {"type": "gain", "in": before, "factor": 1.0001}
        for before, name in zip(names, names[1:])
    }
    frames = 40_000_000
    yield "100 `gain` nodes", "GNU Radio", gnu_radio(20_000_000, 0), rig.run(gains, frames)
    yield (
        "The same in blocks of 64",
        "GNU Radio",
        gnu_radio(2_000_000, 64),
        rig.run(gains, frames, "--block", 64),
    )
    loop: Nodes = {
        "y": {"type": "add", "in": ["x", "scaled"]},
        "last": {"type": "delay", "in": "y"},
        "scaled": {"type": "gain", "in": "last", "factor": 0.9},
    }
    yield (
        "A loop of three nodes",
        "the recurrence by hand",
        rig.peer("recurrence", 2_000_000),
        rig.run(loop, frames, "--threads", 1),
    )


def tables(rig: Rig) -> Iterator[Row]:
    frames = 2_000_000
    values = speech(frames) * np.pi
    path = str(rig.folder / "table.csv")
    writing = rig.graph(
        {
            "x": rig.source(frames),
            "y": {"type": "gain", "in": "x", "factor": np.pi},
            "out": {"type": "csv_out", "in": "y", "path": path},
        }
    )
    yield (
        "Writing CSV",
        "NumPy `savetxt`",
        1e9 * seconds(lambda: np.savetxt(path, values), 1) / frames,
        1e9 * rig.command("run", writing, "--threads", 1) / frames,
    )
    yield (
        "Reading CSV",
        "NumPy `loadtxt`",
        1e9 * seconds(lambda: np.loadtxt(path, skiprows=1, delimiter=","), 3) / frames,
        rig.run(
            {"x": {"type": "csv_in", "path": path}, "y": {"type": "gain", "in": "x"}},
            frames,
            "--threads",
            1,
        ),
    )


def main(rig: Rig) -> None:
    rows = (row for part in (predictors, engine, tables) for row in part(rig))
    table(
        "Against peers",
        ["Work", "Peer", "Peer's ns", "Our ns", "Times as fast"],
        ((*row, row[2] / row[3]) for row in rows),
    )
