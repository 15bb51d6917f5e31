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
def capturing(*words, **options):
    announce = 'echo $$ $VIRTUAL_MIC_PID $VIRTUAL_MIC_DONE $PULSE_SERVER >ids; exec "$@"'
    with started(
        VIRTUAL_MIC,
        write_wav("played.wav", SPEECH),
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
