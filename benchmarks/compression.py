"""`compress` and `decompress`, beside liquid-dsp's NLMS and on two threads."""

import wave
from typing import Iterator, Sequence

import numpy as np

from .rig import Rig, speech, table

SAMPLES = 2_000_000


def sound(rig: Rig, rate: int, channels: int) -> str:
    """Each channel has a part of the one before it. The time does not depend on what is said."""
    voices = speech(SAMPLES).reshape(channels, -1).T
    path = str(rig.folder / "sound.wav")
    with wave.open(path, "w") as file:
        file.setparams((channels, 2, rate, 0, "NONE", ""))
        file.writeframes((np.cumsum(voices, axis=1) * 16384).astype("<i2").tobytes())
    return path


def rows(rig: Rig) -> Iterator[Sequence[object]]:
    small, restored = rig.folder / "sound.ffl", rig.folder / "restored.wav"
    for rate, channels in ((16000, 1), (44100, 2)):
        jobs = {"compress": (sound(rig, rate, channels), small), "decompress": (small, restored)}
        for command, (source, target) in jobs.items():
            liquid = rig.peer("nlms", 2_000_000)
            one, two = (
                rig.command(command, source, "-o", target, "--threads", threads, repeats=2)
                for threads in (1, 2)
            )
            each = 1e9 * one / SAMPLES
            yield f"`{command}`", rate, channels, each, each / liquid, one / two


def main(rig: Rig) -> None:
    header = ["Command", "Hz", "Channels", "ns a sample", "Over liquid-dsp's NLMS"]
    table("Lossless compression", [*header, "Two threads, times as fast"], rows(rig))
