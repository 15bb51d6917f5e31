"""The real PortAudio path, on a private PulseAudio server."""

import contextlib
import json
import os
import pty
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pytest

from ..support.program import (
    BUILD,
    CLIP,
    PROGRAM,
    ROOT,
    VIRTUAL_MIC,
    foreflow,
    graph,
    read_wav,
    size_of,
    started,
    wait_for,
    write_wav,
)

pytestmark = pytest.mark.unsanitized
SPEECH = read_wav(CLIP)[6000:30000]
RECORDER = "x: {type: microphone}", "y: {type: audio_out, in: x, path: recording.wav}"
LOOPBACK = *RECORDER, "z: {type: speaker, in: x}"
TONE = 8000 * np.sin(2 * np.pi * 1000 / 16000 * np.arange(24000))


class Capture:
    def __init__(self, wrapper):
        self.wrapper = wrapper
        wait_for(lambda: size_of("ids"))
        pid, server, self.done, self.address = Path("ids").read_text().split()
        self.pid, self.server = int(pid), int(server)

    def finish(self):
        """Waits for the clip to be over, and interrupts."""
        wait_for(lambda: os.path.exists(self.done))
        time.sleep(0.4)
        os.kill(self.pid, signal.SIGINT)
        assert self.wrapper.wait(10) == 0
        return json.loads(Path("summary.json").read_text())


@contextlib.contextmanager
def capturing(*words, played=SPEECH, **options):
    announce = 'echo $$ $VIRTUAL_MIC_PID $VIRTUAL_MIC_DONE $PULSE_SERVER >ids; exec "$@"'
    with started(
        VIRTUAL_MIC,
        write_wav("played.wav", played),
        "sh",
        "-c",
        announce,
        "sh",
        PROGRAM,
        *words,
        "--summary",
        "summary.json",
        **options,
    ) as wrapper:
        yield Capture(wrapper)


def heard(path="recording.wav"):
    return np.trim_zeros(read_wav(path))


def await_recording(frames):
    wait_for(lambda: size_of("recording.wav") > 2 * frames)


@contextlib.contextmanager
def listening(capture):
    """Records the speaker."""
    line = f"parec -s {capture.address} -d speaker.monitor --format=s16le --latency-msec=20"
    with open("heard.s16", "wb") as file:
        with started(*line.split(), "--rate=16000", "--channels=1", stdout=file):
            yield


def odd_device(**faults):
    return {**os.environ, "LD_PRELOAD": str(BUILD / "lib/libodd_device.so"), **faults}


def pitch(samples):
    """The median over pieces, so that a gap does not matter."""
    samples = np.trim_zeros(samples)
    pieces = samples[: len(samples) // 2000 * 2000].reshape(-1, 2000) * np.hanning(2000)
    return np.median(np.argmax(abs(np.fft.rfft(pieces, 32000)), axis=1)) / 2


def lag(noise, starts):
    """The time by which the speaker played pieces of `noise` later, but for a constant."""
    sound = np.fromfile("heard.s16", "<i2").astype(float)
    lags = []
    for start in starts:
        piece = noise[start : start + 400]
        lags.append((np.argmax(np.correlate(sound, piece)) - start) / 16000)
    return np.median(lags)


def test_clip_arrives_bit_exact_through_a_reload():
    shutil.copy(ROOT / "graphs/examples/record.yaml", "graph.yaml")
    text = Path("graph.yaml").read_text()
    with capturing("run", "graph.yaml", "--threads", 2, "--watch") as capture:
        await_recording(6000)
        Path("graph.yaml").write_text(text.replace("prnn_module", "prnn_modul", 1))
        assert b"did you mean" in capture.wrapper.stderr.readline()
        assert b"still running" in capture.wrapper.stderr.readline()
        Path("graph.yaml").write_text(
            text + "  extra: {type: metrics, target: mic, prediction: m1}\n"
        )
        assert b"reloaded" in capture.wrapper.stderr.readline()
        result = capture.finish()
    np.testing.assert_array_equal(heard(), SPEECH)
    assert result["dropped_frames"] == 0 and result["latency"]["p99_us"] > 0
    assert (
        result["frames"] == len(read_wav("recording.wav")) == result["metrics"]["score"]["scored"]
    )
    assert 0 < result["metrics"]["extra"]["scored"] < result["frames"]


def test_reload_will_not_overwrite_the_recording():
    with capturing("run", graph(*RECORDER), "--watch") as capture:
        await_recording(2000)
        graph(RECORDER[0], RECORDER[1].replace("}", ", format: s24}"))
        assert b"give it a new path" in capture.wrapper.stderr.readline()


def test_compare_needs_no_graph_and_has_a_live_view():
    screen, terminal = pty.openpty()
    with capturing("compare", "mic", "--with", "rls", stderr=terminal) as capture:
        result = capture.finish()
    view = os.read(screen, 1 << 16)
    assert all(word in view for word in (b"level", b"rls score", b"load", b"dropped frames 0"))
    assert result["metrics"]["rls"]["gain_db"] > result["metrics"]["previous"]["gain_db"] + 3


def test_speaker_plays_bit_exact_to_the_last_sample():
    graph("x: {type: audio_in, path: played.wav}", "y: {type: speaker, in: x, device: def}")
    script = (
        "parec -d speaker.monitor --format=s16le --rate=16000 --channels=1 "
        "--latency-msec=20 >heard.s16 & "
        "until [ -s heard.s16 ]; do sleep 0.05; done; "
        '"$0" devices >devices && "$0" run graph.yaml; '
        "status=$?; sleep 0.3; kill $!; exit $status"
    )
    with started(
        VIRTUAL_MIC, write_wav("played.wav", SPEECH), "sh", "-c", script, PROGRAM
    ) as wrapper:
        assert wrapper.wait(30) == 0
    np.testing.assert_array_equal(np.trim_zeros(np.fromfile("heard.s16", "<i2")), SPEECH)
    assert "default" in Path("devices").read_text()


def test_speaker_plays_a_pipe_whole():
    graph("x: {type: audio_in, path: '-'}", "y: {type: speaker, in: x}")
    script = 'cat played.wav | "$0" run graph.yaml --summary summary.json'
    with started(
        VIRTUAL_MIC, write_wav("played.wav", SPEECH), "sh", "-c", script, PROGRAM
    ) as wrapper:
        assert wrapper.wait(30) == 0
    result = json.loads(Path("summary.json").read_text())
    assert result["gauges"]["y"]["skipped_frames"] == 0 and result["seconds"] > 1


def test_delay_to_the_speaker_returns_to_normal_after_a_stall():
    noise = np.convolve(np.random.default_rng(1).normal(0, 1000, 64000), np.ones(3))
    with capturing("run", graph(*LOOPBACK), played=noise) as capture, listening(capture):
        await_recording(20000)
        os.kill(capture.pid, signal.SIGSTOP)
        time.sleep(0.8)
        os.kill(capture.pid, signal.SIGCONT)
        result = capture.finish()
    assert lag(noise, range(56000, 63000, 1000)) - lag(noise, range(0, 8000, 1000)) < 0.2
    speaker = result["gauges"]["z"]
    assert speaker["gaps"] > 0 and speaker["gap_frames"] > 0.5 * 16000
    assert speaker["skipped_frames"] + result["dropped_frames"] > 0.5 * 16000
    assert all(word in " ".join(result["warnings"]) for word in ("gap", "skipped"))


def test_speaker_follows_the_clock_of_the_microphone():
    # In these 6 s, a speaker that is so slow would fall 0.3 s behind.
    played = np.concatenate([TONE[:8000], np.zeros(80000), TONE[:8000]])
    device = odd_device(SPEAKER_SPEED="0.95")
    with capturing("run", graph(*LOOPBACK), played=played, env=device) as capture:
        with listening(capture):
            capture.finish()
    loud = np.flatnonzero(np.fromfile("heard.s16", "<i2") > 4000)
    end_of_first = loud[np.argmax(np.diff(loud))]
    assert (loud[-1] - end_of_first - 88000) / 16000 < 0.17


def test_real_rate_of_the_microphone_is_used():
    device = odd_device(RATE_FACTOR="1.00625")
    with capturing("run", graph(*RECORDER), played=TONE, env=device) as capture:
        capture.finish()
    assert pitch(heard()) == 1000


def test_real_rate_of_the_speaker_is_used():
    device = odd_device(RATE_FACTOR="1.00625")
    player = graph("x: {type: audio_in, path: played.wav}", "y: {type: speaker, in: x}")
    with capturing("run", player, played=TONE, env=device) as capture, listening(capture):
        capture.wrapper.wait(10)
    assert pitch(np.fromfile("heard.s16", "<i2")) == 1000


def test_latency_includes_the_short_delay_of_resampling():
    path = graph("x: {type: microphone, rate: 8000}", RECORDER[1])
    with capturing("run", path, played=TONE, env=odd_device(ONLY_RATE="44100")) as capture:
        result = capture.finish()
    assert 5000 < result["latency"]["median_us"] < 20000
    assert pitch(heard()) == 2000  # for it takes the rate to be 16000


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP])
def test_lost_sound_server_fails_promptly_and_keeps_the_recording(number):
    with capturing("run", graph(*RECORDER)) as capture:
        await_recording(12000)
        os.kill(capture.server, number)
        assert capture.wrapper.wait(5) == 1
        assert b"has stopped" in capture.wrapper.stderr.read()
    assert len(heard()) > 1000 and heard().tolist() == SPEECH[: len(heard())].tolist()
    assert json.loads(Path("summary.json").read_text())["frames"] == len(read_wav("recording.wav"))


def test_killed_process_leaves_a_wav_that_opens():
    with capturing("run", graph(*RECORDER)) as capture:
        await_recording(12000)
        os.kill(capture.pid, signal.SIGKILL)
        capture.wrapper.wait(10)
    assert len(read_wav("recording.wav")) > 11000


def test_slow_graph_drops_frames_and_says_so():
    slow = graph("x: {type: microphone, buffer: 0.05}", "p: {type: rls, in: x, order: 1500}")
    with capturing("run", slow) as capture:
        result = capture.finish()
    assert result["dropped_frames"] > 0 and "dropped" in result["warnings"][0]


def test_no_device_is_one_line():
    Path("alsa.conf").write_text("pcm.!default { type hw; card 31 }\n")
    silent = {
        **os.environ,
        "ALSA_CONFIG_PATH": os.path.abspath("alsa.conf"),
        "JACK_NO_START_SERVER": "1",
        "JACK_DEFAULT_SERVER": f"absent{os.getpid()}",
    }
    lines = foreflow("predict", "mic", status=2, env=silent).stderr.splitlines()
    assert len(lines) == 1 and "no sound input device" in lines[0]
