"""Each command and the Python binding, on small and large inputs."""

from typing import Iterator, Sequence

import foreflow

from .rig import Rig, seconds, speech, table


def commands(rig: Rig) -> Iterator[Sequence[object]]:
    small, large = (rig.wav(speech(frames)) for frames in (16_000, 480_001))
    out = rig.folder / "out"
    for line in (
        "run papers/prnn --set input={}",
        "predict {} -o OUT.wav",
        "predict {} -o OUT.csv",
        "predict {} --ahead 10",
        "compare {}",
        "compare {} --report OUT.html",
        "sweep rls {} --grid order=8:32:8",
        "tune nlms {} --budget 20",
        "papers {}",
        "check papers/prnn --set input={}",
        "draw papers/prnn --set input={}",
        "nodes",
        "schema",
    ):
        times = (
            rig.command(*line.replace("OUT", str(out)).format(clip).split(), repeats=repeats)
            for clip, repeats in ((small, 7), (large, 2))
        )
        yield f"`{line.format('IN')}`", *(1e3 * time for time in times)


def binding(rig: Rig) -> Iterator[Sequence[object]]:
    frames = 20_000_000
    signal = speech(frames)
    for name in ("nlms", "rls"):
        graph = foreflow.Graph(name, rate=16000)
        large = 1e9 * seconds(lambda: graph.process(signal), 3) / frames
        small = signal[:16]
        call = 1e6 * seconds(lambda: [graph.process(small) for _ in range(10_000)]) / 10_000
        yield f"`{name}`", rig.node({"type": name}, frames), large, call - 16e-3 * large


def main(rig: Rig) -> None:
    table("Milliseconds from start to exit", ["Command", "1 s of speech", "30 s"], commands(rig))
    table(
        "Python",
        [
            "Predictor",
            "`foreflow run`, ns per frame",
            "`Graph.process`, ns per frame",
            "Added per call of 16 frames, us",
        ],
        binding(rig),
    )
