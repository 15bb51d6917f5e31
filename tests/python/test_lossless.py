"""Compression from Python, the nodes that it is made of, and bits a sample as a score."""

import math
import signal
from pathlib import Path

import numpy as np
import pytest

import foreflow

from ..support.program import CLIP, foreflow as program, gain, read_wav, write_wav

SPEECH = read_wav(CLIP)[4000:12000]


def noise(frames, seed=1):
    return np.random.default_rng(seed).normal(size=frames)


def gaussian_bits(deviation):
    return math.log2(deviation * math.sqrt(2 * math.pi * math.e))


@pytest.mark.parametrize("kind, bits", [("i1", 8), (">i2", 16), ("i4", 24), ("i8", 32)])
def test_arrays_come_back(kind, bits):
    x = (SPEECH[:900].astype(int) << 16 >> 32 - bits).astype(kind).reshape(3, -1).T
    sound = foreflow.decompress(foreflow.compress(x, rate=500, bits=24 if bits == 24 else None))
    assert np.array_equal(sound.samples, x) and sound[1:] == (500, bits)


def test_files_are_those_of_the_command():
    write_wav("in.wav", SPEECH)
    sizes = foreflow.compress(Path("in.wav"), "in.ffl")
    assert Path("in.ffl").read_bytes() == program("compress", "in.wav", "-o", "-").stdout
    assert sizes == (len(SPEECH), Path("in.ffl").stat().st_size)
    assert foreflow.decompress("in.ffl", "out.wav") == sizes
    assert Path("out.wav").read_bytes() == Path("in.wav").read_bytes()
    assert np.array_equal(foreflow.decompress("in.ffl").samples, SPEECH)


def test_a_dict_serves_as_predictor():
    own = {"inputs": ["in"], "outputs": {"out": "p"}, "nodes": {"p": {"type": "rls", "in": "in"}}}
    good, poor = (foreflow.compress(SPEECH, rate=16000, predictor=p) for p in (own, "previous"))
    assert len(good) < 0.95 * len(poor)
    assert np.array_equal(foreflow.decompress(good).samples, SPEECH)


@pytest.mark.parametrize(
    "x", [[0.5], [2**31], np.zeros((1, 1, 1), int), np.ma.array([1], mask=1)]
)
def test_what_would_not_come_back_is_refused(x):
    with pytest.raises(foreflow.Refusal):
        foreflow.compress(x, rate=8000)


def test_a_small_file_cannot_fill_the_memory():
    silence = foreflow.compress(np.zeros(10**6, np.int8), rate=8000)
    with pytest.raises(foreflow.Refusal, match="limit of 1000 samples"):
        foreflow.decompress(silence, most_samples=1000)


def test_a_signal_ends_a_long_call():
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    with pytest.raises(KeyboardInterrupt):
        foreflow.compress(np.tile(SPEECH, 1000), rate=16000, threads=1)
    signal.signal(signal.SIGALRM, earlier)


@pytest.mark.parametrize("deviation", [3, 300])
def test_sizes_and_scores_come_near_the_entropy_of_gaussian_noise(deviation):
    x = np.round(deviation * noise(40000)).astype(np.int16)
    entropy = gaussian_bits(deviation)
    assert entropy - 0.02 < 8 * len(foreflow.compress(x, rate=48000)) / len(x) < entropy + 0.07
    walk = np.cumsum(x, dtype=float)
    for step in (1, 2**-15, 256):
        score = foreflow.compare(step * walk, ["previous"])["previous"]["bits_per_sample"]
        assert entropy < score < entropy + 0.06


def test_bits_a_sample_are_nil_for_silence_and_undefined_for_fractions():
    assert foreflow.compare(np.zeros(99), ["previous"])["previous"]["bits_per_sample"] == 0
    assert foreflow.compare(noise(99), ["previous"])["previous"]["bits_per_sample"] is None


def run(nodes, outputs, **inputs):
    graph = foreflow.Graph({"inputs": list(inputs), "outputs": outputs, "nodes": nodes})
    return graph.process_all(*inputs.values())


def test_error_scale_follows_a_level_and_range_coder_counts_the_entropy():
    level = np.repeat([20, 2000, 200], 5000)
    x = np.round(level * noise(len(level))) / 32768
    nodes = {
        "zero": {"type": "gain", "in": "other", "factor": 0},
        "spread": {"type": "error_scale", "in": "x"},
        "coder": {"type": "range_coder", "in": "x", "prediction": "zero", "scale": "spread"},
    }
    out = run(nodes, {"out": "coder", "bits": "coder.bits", "scale": "spread"}, x=x, other=x)
    assert np.array_equal(out["out"], x)
    assert np.median(32768 * out["scale"] / level) == pytest.approx(1, abs=0.1)
    assert out["bits"].mean() == pytest.approx(np.mean(list(map(gaussian_bits, level))), abs=0.1)


def test_lattice_predicts_as_least_squares_do():
    x = np.convolve(noise(6000), [1, 1.6, 1.2, 0.8, 0.5, 0.2, -0.3, 0.4], "same")
    past = np.lib.stride_tricks.sliding_window_view(x[:-1], 16)
    best = past @ np.linalg.lstsq(past, x[16:], rcond=None)[0]
    ours = foreflow.predict(x, "lattice", order=16, memory=5000)
    assert gain(x[-3000:], ours[-3000:]) == pytest.approx(gain(x[-3000:], best[-3000:]), abs=0.25)


@pytest.mark.parametrize("level", [1e-20, 1, 1e20])
def test_lattice_finds_a_filter_from_its_reference_at_any_level(level):
    reference = level * np.r_[np.zeros(50), noise(1500), np.zeros(2000), noise(500, 2)]
    x = np.convolve(reference, [0.5, 0, -0.3, 0.1])[: len(reference)]
    node = {"type": "lattice", "in": "x", "reference": "r"}
    prediction = run({"p": node}, {"out": "p"}, x=x, r=reference)["out"]
    assert gain(x[-400:], prediction[-400:]) > 60
