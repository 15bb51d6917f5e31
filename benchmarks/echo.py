"""The canceller beside speexdsp. With FOREFLOW_DATA set, on the recordings in its folder echo/."""

import os
import subprocess
from pathlib import Path
from typing import Iterable, Iterator

import foreflow
import numpy as np

from .echo_cases import Case, Signal, cases, real_cases, recorded, shipped, tone_cases
from .rig import REPEATS, ROOT, Rig, table


def write_inputs(rig: Rig, case: Case, copies: int = 1) -> list[str]:
    paths = [str(rig.folder / name) for name in ("microphone.s16", "reference.s16")]
    for path, signal in zip(paths, (case.microphone, case.reference)):
        np.tile(np.round(signal * 32768), copies).astype("<i2").tofile(path)
    return paths


def speexdsp(rig: Rig, rate: int, inputs: list[str]) -> tuple[Signal, float]:
    """Its output, and the nanoseconds that its loop alone takes for a frame."""
    output = rig.folder / "cleaned.s16"
    line = [str(ROOT / "build/bin/speexdsp_peer"), str(rate), *inputs, str(output)]
    nanoseconds = float(subprocess.check_output(line))
    return np.fromfile(output, "<i2") / 32768, nanoseconds


def notched(x: Signal, rate: int) -> Signal:
    """speexdsp takes the lowest frequencies out of the microphone, which is not held against it."""
    radius = 0.982 if rate < 24000 else 0.992
    size = 2 * len(x)
    delay = np.exp(-2j * np.pi * np.arange(size // 2 + 1) / size)
    poles = 1 - 2 * radius * delay + (radius**2 + 0.7 * (1 - radius) ** 2) * delay**2
    return np.fft.irfft(np.fft.rfft(x, size) * radius * (1 - delay) ** 2 / poles)[: len(x)]


def scores(rig: Rig, case: Case) -> tuple[float, float]:
    """Ours, and that of speexdsp."""
    ours = case.score(foreflow.cancel(case.microphone, case.reference, rate=case.rate))
    cleaned, _ = speexdsp(rig, case.rate, write_inputs(rig, case))
    fair = case._replace(
        microphone=notched(case.microphone, case.rate), rest=notched(case.rest, case.rate)
    )
    return ours, fair.score(cleaned)


def accuracy(rig: Rig, scenes: Iterable[Case]) -> Iterator[list[object]]:
    rows = []
    for case in scenes:
        rows.append(scores(rig, case))
        yield [case.name, "{:g} to {:g}".format(*case.seconds), *rows[-1]]
    yield ["Mean", "", *np.mean(rows, axis=0)]


def speed(rig: Rig, case: Case) -> list[object]:
    """The two are timed in turn, so that both meet the same machine."""
    copies = 10
    inputs = write_inputs(rig, case, copies)
    source = {"type": "raw_in", "format": "s16", "rate": case.rate}
    graph = rig.graph(
        {
            "microphone": {**source, "path": inputs[0]},
            "reference": {**source, "path": inputs[1]},
            "cleaned": {"type": "canceller", "microphone": "microphone", "reference": "reference"},
            "end": {"type": "discard", "in": "cleaned"},
        }
    )
    frames = copies * len(case.microphone)
    ours = theirs = float("inf")
    for _ in range(REPEATS):
        ours = min(ours, 1e9 * rig.command("run", graph, "--threads", 1, repeats=1) / frames)
        theirs = min(theirs, speexdsp(rig, case.rate, inputs)[1])
    return [case.rate, case.name, ours, theirs, theirs / ours]


def main(rig: Rig) -> None:
    data = os.environ.get("FOREFLOW_DATA")
    header = "Case", "Seconds", "canceller", "speexdsp"
    timed = []
    for rate in (16000, 48000):
        material = recorded(Path(data, "echo"), rate) if data else shipped(rate)
        scenes = list(cases(material))
        table(f"Echo removed at {rate} Hz, in dB", header, accuracy(rig, scenes))
        table(f"Tones removed at {rate} Hz, in dB", header, accuracy(rig, tone_cases(material)))
        timed += [scenes[3], scenes[9]]
    if data:
        table("On a real device", header, accuracy(rig, real_cases(Path(data, "echo"))))
    table(
        "Nanoseconds per frame, on one thread",
        ("Rate", "Case", "canceller", "speexdsp", "Times as fast"),
        (speed(rig, case) for case in timed),
    )
