"""Scenes for an echo canceller, in which the echo and all else are known apart."""

import subprocess
from pathlib import Path
from typing import Iterator, NamedTuple, Sequence, Union

import numpy as np
from numpy.typing import NDArray

from .rig import ROOT

Signal = NDArray[np.float64]
RATE = 16000
SECONDS = 20


class Case(NamedTuple):
    name: str
    reference: Signal
    microphone: Signal
    rest: Signal  # all that is not echo
    seconds: tuple[float, float]  # that are scored
    rate: int = RATE

    def score(self, cleaned: Signal) -> float:
        """The echo's power over that of what is wrong with `cleaned`, in decibels."""
        part = slice(*(round(time * self.rate) for time in self.seconds))
        return decibels((self.microphone - self.rest)[part], (cleaned - self.rest)[part])


class Material(NamedTuple):
    far: Signal
    near: Signal
    noise: Signal
    room: Signal
    hall: Signal
    rate: int = RATE


def decibels(a: Signal, b: Signal) -> float:
    return float(10 * np.log10(np.sum(a**2) / np.sum(b**2)))


def read(path: Path, rate: int = RATE) -> Signal:
    line = ["sox", "-V1", "-D", str(path), "-t", "f64", "-r", str(rate), "-"]
    return np.frombuffer(subprocess.check_output(line))


def at_level(x: Signal, level: float = -26) -> Signal:
    scaled: Signal = x * 10 ** (level / 20) / np.sqrt(np.mean(x**2))
    return scaled


def talk(paths: Sequence[Path], rate: int = RATE) -> Signal:
    clips = (read(path, rate) for path in paths)
    return np.concatenate([at_level(clip - clip.mean()) for clip in clips])


def through(x: Signal, response: Signal, delay: int = 0) -> Signal:
    size = 1 << (len(x) + len(response)).bit_length()
    heard = np.fft.irfft(np.fft.rfft(x, size) * np.fft.rfft(response, size))
    return at_level(np.pad(heard, (delay, 0))[: len(x)])


def drifting(x: Signal, ppm: float) -> Signal:
    """As heard by a clock that is so much faster."""
    fine = 16 * np.fft.irfft(np.fft.rfft(x), 16 * len(x))
    return np.interp(16 * np.arange(len(x)) * (1 - ppm / 1e6), np.arange(len(fine)), fine)


def simulated_room(seed: int, rate: int = RATE, reverberation: float = 0.3) -> Signal:
    """A direct sound after 4 ms, and as much again in noise that dies by 60 dB in that time."""
    time = np.arange(rate // 4) / rate
    response = np.random.default_rng(seed).normal(size=len(time)) * 1e-3 ** (time / reverberation)
    response /= np.linalg.norm(response)
    response[0] = 1
    return np.pad(response, (rate // 250, 0))


def shipped(rate: int = RATE) -> Material:
    """The project's two clips in simulated rooms. The near end is one of them backwards."""
    clips = sorted(ROOT.glob("data/speech/*.wav"))
    noise = np.random.default_rng(0).normal(size=SECONDS * rate)
    rooms = simulated_room(1, rate), simulated_room(2, rate, 0.5)
    return Material(talk(clips, rate), talk(clips[1:], rate)[::-1], noise, *rooms, rate)


def recorded(folder: Path, rate: int = RATE) -> Material:
    """Three voices, and two measured rooms cut to 256 ms."""

    def sources(*names: str) -> list[Path]:
        return [next(folder.glob(f"sources/{name}*.wav")) for name in names]

    def room(path: Path) -> Signal:
        fade = rate * 16 // 1000
        response = read(path, rate)[: 16 * fade].copy()
        response[-fade:] *= np.hanning(2 * fade)[fade:]
        return response

    return Material(
        talk(sources("aew_a0001", "austen_0870", "aew_a0002", "austen_0890"), rate),
        talk(sources("axb_a0004", "axb_a0005", "axb_a0006"), rate),
        read(folder / "sources/bike.wav", rate),
        room(*sources("h010")),
        room(*sources("h252")),
        rate,
    )


def cases(material: Material) -> Iterator[Case]:
    """The eleven rows of the benchmark. The noise is 40 dB below the echo."""
    rate = material.rate
    frames = SECONDS * rate
    far = in_16_bits(np.resize(material.far, frames))
    noise = at_level(np.resize(material.noise, frames), -66)

    def near(start: int, level: float = -26) -> Signal:
        speech = at_level(np.resize(material.near, frames - start * rate), level)
        return np.pad(speech, (start * rate, 0))

    def case(name: str, start: int, end: int, echo: Signal, talker: Union[Signal, int] = 0) -> Case:
        rest = in_16_bits(noise + talker)
        return Case(name, far, in_16_bits(echo) + rest, rest, (start, end), rate)

    room, hall = through(far, material.room), through(far, material.hall)
    moved = at_level(0.7 * through(far, material.room, rate * 3 // 4000) + 0.3 * hall)
    changed = np.where(np.arange(frames) < frames // 2, room, moved)
    clipped = np.clip(far, *np.array([-0.3, 0.3]) * np.abs(far).max())
    yield case("A living room", 1, 4, room)
    yield case("A living room", 10, 20, room)
    yield case("An auditorium", 10, 20, hall)
    yield case("Double talk from 8 s", 8, 20, room, near(8))
    yield case("Double talk throughout", 10, 20, room, near(0))
    yield case("The path changes at 10 s", 10, 14, changed)
    yield case("The path changes at 10 s", 14, 20, changed)
    yield case("The same, in double talk", 14, 20, changed, near(8, -32))
    yield case("A delay of 150 ms", 10, 20, through(far, material.room, rate * 3 // 20))
    yield case("The loudspeaker clips", 10, 20, through(clipped, material.room))
    yield case("The clocks differ by 100 ppm", 10, 20, drifting(room, 100))


def tones(rate: int = RATE) -> dict[str, Signal]:
    """Narrow-band references of 12 s."""
    time = np.arange(12 * rate) / rate
    notes = np.random.default_rng(7).integers(-12, 12, 40)[(time / 0.3).astype(int)]
    pitches = {
        "A linear sweep": 200 + 400 * time,
        "A logarithmic sweep": 40 * 160 ** (time / 12),
        "A siren": 900 + 350 * np.sin(2.5 * time),
        "A melody of sines": 520 * 2 ** (notes / 12),
        "A steady tone": np.full(len(time), 697),
    }
    return {name: at_level(np.sin(2 * np.pi * np.cumsum(f) / rate)) for name, f in pitches.items()}


def tone_cases(material: Material) -> Iterator[Case]:
    """Each tone in the room, alone and then under a talker who is as loud as its echo."""
    for name, tone in tones(material.rate).items():
        far = in_16_bits(tone)
        echo = in_16_bits(through(far, material.room))
        noise = at_level(np.resize(material.noise, len(far)), -66)
        talker = at_level(np.resize(material.near, len(far)))
        for label, rest in ((name, noise), (f"{name}, in double talk", noise + talker)):
            rest = in_16_bits(rest)
            yield Case(label, far, echo + rest, rest, (6, 12), material.rate)


def real_pair(folder: Path, name: str) -> tuple[Signal, Signal]:
    """The reference and the microphone of a real device, cut to one length."""
    far, microphone = (read(folder / f"real/{name}_{end}.wav") for end in ("far", "mic"))
    return far[: len(microphone)], microphone[: len(far)]


def real_cases(folder: Path) -> Iterator[Case]:
    far, echo = real_pair(folder, "fst_9mkQ")
    yield Case("A real device", far, echo, np.zeros(len(far)), (5, 10.8))
    echo, start = in_16_bits(echo / 2), 5 * RATE
    level = 10 * np.log10(np.mean(echo[start:] ** 2))
    speech = at_level(recorded(folder).near[: len(far) - start], level)
    rest = in_16_bits(np.pad(speech, (start, 0)))
    yield Case("The same, with a talker added", far, echo + rest, rest, (5, 10.8))


def in_16_bits(x: Signal) -> Signal:
    rounded: Signal = np.round(x * 32768) / 32768
    return rounded
