"""Timing through the interfaces that users call."""

import json
import subprocess
import time
import wave
from pathlib import Path
from typing import Any, Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = str(ROOT / "build/bin/foreflow")
CLIP = ROOT / "data/speech/sense_and_sensibility_2.wav"
REPEATS = 5

Nodes = dict[str, dict[str, Any]]


def speech(frames: int) -> NDArray[np.float64]:
    """The shipped clip, repeated to a length."""
    with wave.open(str(CLIP)) as clip:
        samples = np.frombuffer(clip.readframes(clip.getnframes()), "<i2")
    return np.resize(samples / 32768, frames)


def seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    """The best of several timings."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
    return best


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints Markdown, row by row as they are measured."""
    print(f"\n### {title}\n\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        cells = (_figure(cell) if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)


def _figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


class Rig:
    """Writes inputs and graphs into a scratch folder, and times programs on them."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def raw(self, samples: int) -> str:
        path = self.folder / f"{samples}.f64"
        if not path.exists():
            speech(samples).tofile(path)
        return str(path)

    def source(self, frames: int, channels: int = 1) -> dict[str, Any]:
        path = self.folder / f"{frames}x{channels}.s16"
        if not path.exists():
            (speech(frames * channels).reshape(channels, frames).T * 32768).astype("<i2").tofile(
                path
            )
        return {
            "type": "raw_in",
            "path": str(path),
            "format": "s16",
            "rate": 16000,
            "channels": channels,
        }

    def wav(self, samples: NDArray[np.float64], name: str = "speech") -> str:
        path = str(self.folder / f"{name}{len(samples)}.wav")
        with wave.open(path, "w") as clip:
            clip.setparams((1, 2, 16000, 0, "NONE", ""))
            clip.writeframes((samples * 32768).astype("<i2").tobytes())
        return path

    def command(self, *words: object, repeats: int = REPEATS, prefix: Sequence[str] = ()) -> float:
        """Seconds from start to exit."""
        line = [*prefix, PROGRAM, *map(str, words)]
        return seconds(lambda: subprocess.run(line, check=True, capture_output=True), repeats)

    def graph(self, nodes: Nodes) -> str:
        path = self.folder / "graph.yaml"
        path.write_text(json.dumps({"nodes": nodes}))
        return str(path)

    def run(self, nodes: Nodes, frames: int, *options: object, repeats: int = REPEATS) -> float:
        """Nanoseconds per frame of `foreflow run`, start-up included. `y` goes to a `discard`."""
        graph = self.graph(
            {"x": self.source(frames), **nodes, "end": {"type": "discard", "in": "y"}}
        )
        return 1e9 * self.command("run", graph, *options, repeats=repeats) / frames

    def node(
        self, node: dict[str, Any], frames: int, channels: int = 1, repeats: int = REPEATS
    ) -> float:
        """The same for one node on one thread, per frame and channel."""
        nodes = {
            "x": self.source(frames, channels),
            "y": node if "target" in node else {"in": "x", **node},
        }
        return self.run(nodes, frames, "--threads", 1, repeats=repeats) / channels

    def peer(self, name: str, frames: int, *shape: int, repeats: int = REPEATS) -> float:
        """Nanoseconds per sample of a peer's loop alone."""
        line = [str(ROOT / "build/bin/peers"), name, self.raw(frames), *map(str, shape)]
        return min(float(subprocess.check_output(line).split()[0]) for _ in range(repeats))
