"""Derives the corpus of the shipped weights: corpus.py DATA FESTVOX_RU OUT.

DATA has LibriSpeech excerpts in training/ and training/validation/, and music in music/.
"""

import subprocess
import sys
import wave
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

Signal = NDArray[np.float64]
Random = np.random.Generator
HIGH_RATES = (11025, 22050, 32000, 44100, 48000)


def read(path: Path, rate: int, speed: float = 1, channels: int = 1) -> Signal:
    effects = ["gain", "-3", "speed", f"{speed:.4f}", "rate", str(rate)]
    command = ["sox", "-R", "-D", str(path), "-t", "f64", "-c", str(channels), "-", *effects]
    return np.frombuffer(subprocess.check_output(command)).reshape(-1, channels)


def write(path: Path, x: Signal, rate: int) -> None:
    with wave.open(str(path), "w") as file:
        file.setparams((x.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes(np.clip(np.round(x * 32768), -32768, 32767).astype("<i2").tobytes())


def between(random: Random, low: float, high: float) -> float:
    return float(low * (high / low) ** random.random())


def coloured(x: Signal, random: Random, decibels: float) -> Signal:
    """As through another microphone: a smooth random response of minimum phase."""
    cepstrum = np.zeros(len(x))
    cepstrum[1:7] = random.normal(size=6) * decibels / 8.7 / np.arange(1, 7)
    response = np.exp(np.fft.rfft(cepstrum))[:, None]
    return np.fft.irfft(np.fft.rfft(x, axis=0) * response, len(x), axis=0)


def recorded(x: Signal, random: Random) -> Signal:
    """At another level and polarity, and now and then in noise, clipped or in eight bits."""
    x = coloured(x, random, 4 * random.random())
    if random.random() < 0.12:
        noise = coloured(random.normal(size=x.shape), random, 10)
        x = x + noise * x.std() / noise.std() * between(random, 0.003, 0.3)
    x = x / np.abs(x).max() * random.choice([-1, 1])
    fate = random.random()
    if fate < 0.025:
        return np.clip(x * between(random, 1.5, 8), -1, 1)
    if fate < 0.05:
        return np.asarray(np.round(x * 127) / 128)
    return np.asarray(x * between(random, 0.15, 0.99))


def tones(t: Signal, random: Random) -> Signal:
    """Steady, gliding or wavering, and from one partial to many."""
    x = np.zeros_like(t)
    for _ in range(random.integers(1, 5)):
        waver = random.choice([0, 0.002]) * np.sin(2 * np.pi * random.uniform(1, 8) * t)
        phase = between(random, 40, 1500) * (t + random.choice([0, 0, 0.05]) * t**2 + waver)
        for k in range(1, random.choice([2, 2, 4, 12])):
            x += np.sin(2 * np.pi * (k * phase + random.random())) / k
    return np.asarray(x + random.normal(size=len(t)) * random.choice([0, 1e-3, 0.03, 0.5]))


def waves(t: Signal, random: Random) -> Signal:
    phase = between(random, 30, 900) * t % 1
    x: Signal = phase - 0.5 if random.random() < 0.5 else np.sign(phase - random.uniform(0.1, 0.9))
    return np.asarray(x + random.normal(size=len(t)) * random.choice([0, 0.01]))


def noise(t: Signal, random: Random) -> Signal:
    white = random.normal(size=len(t)) if random.random() < 0.7 else random.uniform(-1, 1, len(t))
    return coloured(white[:, None], random, random.choice([0, 6, 20]))[:, 0]


def pulses(t: Signal, random: Random) -> Signal:
    """A few bumps in each beat, as of a heart or a machine."""
    period = between(random, 0.008, 0.9)
    beats = np.cumsum(period * (1 + random.choice([0, 0.03]) * random.normal(size=9999)))
    since = (t - np.append(0, beats)[np.searchsorted(beats, t)]) / period
    x: Signal = random.normal(size=len(t)) * random.choice([0, 0.001, 0.01])
    for _ in range(random.integers(1, 6)):
        width = between(random, 0.003, 0.06)
        x += random.normal() * np.exp(-(((since - random.uniform(0.15, 0.8)) / width) ** 2))
    return x


def notes(t: Signal, random: Random) -> Signal:
    """Struck strings that overlap."""
    x = random.normal(size=len(t)) * 1e-4
    for start in random.uniform(-0.5, t[-1], int(t[-1] * random.uniform(2, 12)) + 1):
        age = np.maximum(t - start, 0)
        pitch, decay = between(random, 60, 1200), between(random, 1, 20)
        for k in range(1, min(12, int(0.5 / t[1] / pitch))):
            x += np.sin(2 * np.pi * k * pitch * age) * np.exp(-decay * age * k**0.5) / k
    return x


def speech(source: Path, rate: int, out: Path, random: Random) -> None:
    # A narrow band leaves room to slow a voice down without emptying the top of it.
    speed = (
        between(random, 0.8, 1.3) if rate == 8000 else random.choice([1, random.uniform(1, 1.25)])
    )
    write(out, recorded(read(source, rate, speed)[:150_000], random), rate)


def music(source: Path, rate: int, out: Path, random: Random) -> None:
    x = read(source, rate, between(random, 0.9, 1.2), random.choice([1, 2]))
    write(out, recorded(x, random), rate)


def synthetic(
    source: Callable[[Signal, Random], Signal], rate: int, out: Path, random: Random
) -> None:
    x = source(np.arange(40_000) / rate, random)[:, None]
    write(out, x / np.abs(x).max() * between(random, 0.05, 0.9), rate)


def main(data: Path, festvox: Path, out: Path) -> None:
    random = np.random.default_rng(1)
    libri = sorted(data.glob("training/*.flac"))
    russian = sorted(festvox.glob("**/wav/*.wav"))
    russian, held_out = russian[:-20], russian[-20:]
    any_rate = (8000, 16000, 16000, *HIGH_RATES)
    recipes: list[tuple[Callable[[Any, int, Path, Random], None], Any, int]] = [
        *((speech, path, rate) for path in libri for rate in (8000, 8000, 8000, 16000)),
        *((speech, path, 8000) for path in russian[:200]),
        *((speech, path, 16000) for path in russian[200:300]),
        *((speech, path, random.choice(HIGH_RATES)) for path in libri[::5] + russian[300:320]),
        *(
            (music, path, rate)
            for path in sorted(data.glob("music/*.wav"))
            for rate in (*any_rate, 44100, 48000)
        ),
        *(
            (synthetic, kind, random.choice(any_rate))
            for kind in (tones, waves, noise, pulses, notes) * 40
        ),
    ]

    def derive(index: int) -> None:
        make, source, rate = recipes[index]
        make(source, rate, out / f"{index:04}.wav", np.random.default_rng(index))

    (out / "validation").mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(derive, range(len(recipes))))
    for path in sorted(data.glob("training/validation/*.flac")) + held_out[:2]:
        for rate in (8000, 16000):
            write(out / f"validation/{rate}_{path.stem}.wav", read(path, rate)[:32_000], rate)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
