"""Each command and the Python binding, on small and large inputs."""

import itertools
import re
from typing import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

import foreflow

from .echo_cases import simulated_room, through
from .rig import Rig, seconds, speech, table


def echo_of(x: NDArray[np.float64]) -> NDArray[np.float64]:
    return through(x, simulated_room(1))


def commands(rig: Rig) -> Iterator[Sequence[object]]:
    clips = []
    for frames, repeats in (16_000, 9), (480_001, 2):
        clip = rig.wav(speech(frames))
        rig.command("compress", clip, "-o", clip + ".ffl", repeats=1)
        clips.append((clip, rig.wav(echo_of(speech(frames)), "echo"), repeats))
    for line in (
        "run papers/prnn --set input=IN",
        "predict IN -o OUT.wav",
        "predict IN -o OUT.csv",
        "predict IN --ahead 10",
        "compare IN",
        "compare IN --report OUT.html",
        "cancel ECHO IN -o OUT.wav",
        "compress IN -o OUT.ffl",
        "decompress IN.ffl -o OUT.wav",
        "sweep rls IN --grid order=8:32:8",
        "tune nlms IN --budget 20",
        "train auto IN --frames 16000 -o OUT.weights",
        "papers IN",
        "check papers/prnn --set input=IN",
        "draw papers/prnn --set input=IN",
        "nodes",
        "schema",
    ):
        times = []
        for clip, echo, repeats in clips:
            files = {"IN": clip, "ECHO": echo, "OUT": rig.folder / "out"}
            words = re.sub("IN|ECHO|OUT", r"{\g<0>}", line).format(**files).split()
            times.append(1e3 * rig.command(*words, repeats=repeats))
        yield f"`{line}`", *times


def functions() -> Iterator[Sequence[object]]:
    def jobs(frames: int) -> dict[str, Callable[[], object]]:
        x = speech(frames)
        echo, samples = echo_of(x), (x * 32768).astype(np.int16)
        packed = foreflow.compress(samples, rate=16000)
        return {
            "predict": lambda: foreflow.predict(x, rate=16000),
            "compare": lambda: foreflow.compare(x, rate=16000),
            "cancel": lambda: foreflow.cancel(echo, x, rate=16000),
            "compress": lambda: foreflow.compress(samples, rate=16000),
            "decompress": lambda: foreflow.decompress(packed),
        }

    small, large = jobs(16_000), jobs(480_001)
    for name in small:
        yield f"`foreflow.{name}`", 1e3 * seconds(small[name], 9), 1e3 * seconds(large[name], 2)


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
    jobs = itertools.chain(commands(rig), functions())
    table("Milliseconds from start to end", ["Job", "1 s of speech", "30 s"], jobs)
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
