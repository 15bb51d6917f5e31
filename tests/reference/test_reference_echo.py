"""The figures of docs/cancelling.md, on data that is not part of the project."""

import os
from pathlib import Path

import numpy as np
import pytest
from benchmarks.echo_cases import RATE, cases, real_cases, real_pair, recorded, through, tone_cases

import foreflow

DATA = Path(os.environ["FOREFLOW_DATA"]) / "echo"
# As ./dev bench echo measures it at 16 kHz.
SPEEXDSP = [18.4, 34.4, 32.3, 23.4, 16.6, 5.8, 19.2, 15.5, 27.4, 12.2, 6.2]


def scores(scenes):
    return np.array(
        [c.score(foreflow.cancel(c.microphone, c.reference, rate=c.rate)) for c in scenes]
    )


@pytest.mark.parametrize("rate", [16000, 48000])
def test_benchmark(rate):
    ours = scores(cases(recorded(DATA, rate)))
    assert ours.mean() > 31 and (ours > SPEEXDSP).all()


@pytest.mark.parametrize("rate", [16000, 48000])
def test_tones(rate):
    ours = scores(tone_cases(recorded(DATA, rate)))
    assert (ours[::2] > 20).all() and (ours[1::2] > 8).all()


def test_real_device():
    assert (scores(real_cases(DATA)) > [23, 19]).all()


def test_real_talker_is_kept():
    far, microphone = real_pair(DATA, "nst_DLhj")
    change = foreflow.cancel(microphone, far, rate=RATE) - microphone
    assert np.sum(change**2) < 1e-4 * np.sum(microphone**2)


def beeps():
    time = np.arange(4 * RATE) / RATE
    far = np.sin(2 * np.pi * 880 * time) * (time % 0.5 < 0.2)
    return far, through(far, recorded(DATA).room) + np.random.default_rng(0).normal(
        0, 1e-4, len(far)
    )


@pytest.mark.parametrize("name", ["beeps", "dt_DMTg", "fst_9mkQ", "nst_DLhj"])
def test_no_tenth_of_a_second_gets_much_louder(name):
    far, microphone = beeps() if name == "beeps" else real_pair(DATA, name)
    cleaned = foreflow.cancel(microphone, far, rate=RATE)
    before, after = (np.convolve(x**2, np.ones(1600), "valid") for x in (microphone, cleaned))
    assert (after <= 2 * before).all()
