"""What `auto` promises for sound: on speech, on other signals, across channels and in gaps."""

import numpy as np
import pytest

from ..support.program import CLIP, OTHER_CLIP, foreflow, gain, graph, read_wav, summary, write_wav

pytestmark = pytest.mark.unsanitized

N = np.arange(32000)
SPEECH = read_wav(CLIP) / 32768


def noise(seed, frames=len(N)):
    return np.random.default_rng(seed).normal(size=frames)


def heartbeat(phase):
    return sum(
        height * np.exp(-(((phase % 1 - at) / width) ** 2))
        for height, at, width in [(0.1, 0.15, 0.03), (0.7, 0.3, 0.01), (0.2, 0.55, 0.05)]
    )


def outputs(x, rate=16000, predictor="auto", port="out"):
    x = x.reshape(len(x), -1)
    x.tofile("x.f64")
    path = graph(
        f"x: {{type: raw_in, path: x.f64, format: f64, rate: {rate}, channels: {x.shape[1]}}}",
        f"p: {{type: {predictor}, in: x}}",
        f"o: {{type: raw_out, in: p.{port}, format: f64, path: '-'}}",
    )
    return np.frombuffer(foreflow("run", path).stdout).reshape(x.shape).squeeze()


def lead_over_adaptive(path):
    rows = summary("compare", path, "--with", "auto", "--with", "speech_adaptive")["metrics"]
    return rows["auto"]["gain_db"] - rows["speech_adaptive"]["gain_db"]


@pytest.mark.parametrize("clip", [CLIP, OTHER_CLIP])
def test_network_adds_to_the_adaptive_stages(clip):
    assert lead_over_adaptive(clip) > 0.15


UNLIKE_SPEECH = {
    "tone": 0.5 * np.sin(0.173 * N),
    "tones in noise": 0.3 * np.sin(0.05 * N) + 0.2 * np.sin(0.61 * N) + 0.01 * noise(1),
    "noise": 0.1 * noise(2),
    "heartbeat": heartbeat(N / 290.3) + 0.003 * noise(3),
    "slow heartbeat": heartbeat(N / 13000) + 0.003 * noise(4),
    "clipped": np.clip(20 * SPEECH[: len(N)], -0.99, 0.99),
    "8 bits": np.round(SPEECH[: len(N)] * 128) / 128,
    "unrelated channels": 0.1 * np.c_[noise(5), noise(6)],
}


@pytest.mark.parametrize("rate", [8000, 44100])
@pytest.mark.parametrize("kind", UNLIKE_SPEECH)
def test_network_does_no_harm(kind, rate):
    assert (
        lead_over_adaptive(write_wav("x.wav", np.round(UNLIKE_SPEECH[kind] * 32768), rate)) > -0.1
    )


def test_scale_is_the_size_of_the_error():
    surprise = np.abs(SPEECH - outputs(SPEECH))[500:] / outputs(SPEECH, port="scale")[500:]
    assert 0.93 < np.mean(surprise < 2) < 0.97 and 0.55 < np.median(surprise) < 0.75


@pytest.mark.parametrize("rate, delay", [(8000, 1), (16000, 40), (48000, 1), (48000, 1500)])
def test_channel_that_is_another_delayed(rate, delay):
    first = 0.1 * noise(7)
    second = np.r_[np.zeros(delay), first[:-delay]]
    assert gain(second[8000:], outputs(np.c_[second, first], rate)[8000:, 0]) > 30


def test_many_channels_fit_in_memory():
    assert outputs(noise(8, 256 * 20).reshape(20, 256)).shape == (20, 256)


def last_period_repeated(past, frames):
    def likeness(period):
        earlier = past[-160 - period : -period]
        return past[-160:] @ earlier / np.linalg.norm(earlier)

    return np.resize(past[-max(range(40, 320), key=likeness) :], frames)


def with_gaps(frames):
    gaps = [slice(at, at + frames) for at in range(4000, len(SPEECH) - frames, 2500)]
    x = SPEECH.copy()
    x[np.r_[tuple(gaps)]] = np.nan
    return x, gaps


@pytest.mark.parametrize("milliseconds", [10, 20, 60])
def test_gap_is_filled_better_than_by_pitch_repetition_or_silence(milliseconds):
    frames = 16 * milliseconds
    x, gaps = with_gaps(frames)
    filled = outputs(x)
    ours, repeated, silent = np.sum(
        [
            [
                np.sum((SPEECH[gap] - guess) ** 2)
                for guess in (filled[gap], last_period_repeated(SPEECH[: gap.start], frames), 0)
            ]
            for gap in gaps
        ],
        axis=0,
    )
    assert ours < silent and 10 * np.log10(repeated / ours) > 1


@pytest.mark.parametrize(
    "predictor",
    "auto speech_fast speech_adaptive lms nlms rls apa gngd kalman match prnn cern".split(),
)
def test_no_predictor_grows_in_a_gap(predictor):
    x, gaps = with_gaps(960)
    filled = outputs(x, predictor=predictor)
    for gap in gaps:
        assert (
            np.abs(filled[gap][1:]).max()
            <= np.abs(SPEECH[gap.start - 1500 : gap.start]).max() * 1.1
        )
