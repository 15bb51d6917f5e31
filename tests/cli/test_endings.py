"""However a run ends, nothing is lost and nothing hangs."""

import json
import os
import pty
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest

from ..support.program import CLIP, PROGRAM, foreflow, graph, read_wav, size_of, started, wait_for

ENDLESS = "x: {type: signal, shape: noise, amplitude: 0.1}"


@pytest.mark.parametrize(
    "node",
    [
        "lms, step: 1",
        "nlms, step: 5",
        "lms, step: 50, scaling: none",
        "prnn, trainer: sg, step: 1e6",
        "cern, trainer: sg, combiner.step: 9",
    ],
)
def test_too_high_a_step_names_node_and_frame_and_keeps_the_earlier_file(node):
    Path("out.wav").write_text("earlier")
    path = graph(
        f"x: {{type: audio_in, path: {CLIP}}}",
        f"wild: {{in: x, type: {node}}}",
        "y: {type: audio_out, in: wild, path: out.wav}",
    )
    assert re.search(
        r"'wild.*' failed at frame \d+: .*'step'", foreflow("run", path, status=1).stderr
    )
    assert Path("out.wav").read_text() == "earlier"
    assert sorted(os.listdir()) == ["graph.yaml", "out.wav"]


def test_runaway_loop_fails_rather_than_writing_infinity():
    path = graph(
        ENDLESS,
        "y: {type: add, in: [x, g]}",
        "d: {type: delay, in: y}",
        "g: {type: gain, in: d, factor: 2}",
        "out: {type: csv_out, in: y, path: out.csv}",
    )
    assert "infinite" in foreflow("run", path, status=1).stderr


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("sink", ["csv_out", "raw_out", "audio_out"])
def test_full_disk(sink, threads):
    path = graph(
        ENDLESS, f"y: {{type: {sink}, in: x, path: /dev/full}}", "z: {type: discard, in: x}"
    )
    assert "No space left" in foreflow("run", path, "--threads", threads, status=1).stderr


@pytest.mark.parametrize("name", ["out.wav", "out.flac", "out.ogg", "out.mp3"])
def test_disk_that_fills_midway(name):
    def limited():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    path = graph(ENDLESS, f"y: {{type: audio_out, in: x, path: {name}}}")
    assert "too large" in foreflow("run", path, status=1, preexec_fn=limited).stderr
    assert os.listdir() == ["graph.yaml"]


def test_closed_pipe_ends_quietly():
    with started(
        PROGRAM,
        "run",
        graph(ENDLESS, "y: {type: csv_out, in: x, path: '-'}"),
        stdout=subprocess.PIPE,
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(10), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize("threads", [1, 3, 8])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signal_drains_and_flushes(number, threads):
    path = graph(
        ENDLESS,
        "p: {type: prnn, in: x}",
        "y: {type: audio_out, in: p, path: out.wav}",
        "m: {type: metrics, target: x, prediction: p}",
    )
    with started(PROGRAM, "run", path, "--threads", threads, "--summary", "s.json") as process:
        wait_for(lambda: any(size_of(name) > 2000 for name in os.listdir()))
        process.send_signal(number)
        assert process.wait(10) == 0
    result = json.loads(Path("s.json").read_text())
    assert len(read_wav("out.wav")) == result["frames"] == result["metrics"]["m"]["scored"]


@pytest.mark.parametrize("threads", [1, 2])
def test_pipe_delivers_each_row_at_once_and_can_be_interrupted_while_idle(threads):
    with started(
        PROGRAM,
        "predict",
        "-",
        "--with",
        "previous",
        "--threads",
        threads,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    ) as process:
        process.stdin.write(b"x\n5\n")
        assert process.stdout.readline() == b"input,prediction,error\n"
        assert process.stdout.readline() == b"5,0,5\n"
        process.stdin.write(b"7\n")
        assert process.stdout.readline() == b"7,5,2\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 0


def test_long_work_shows_progress_on_a_terminal():
    screen, terminal = pty.openpty()
    with started(
        PROGRAM, "run", graph(ENDLESS, "p: {type: rls, in: x}"), "--duration", 1e6, stderr=terminal
    ):
        assert re.search(rb"\[[# ]+\] +\d+%", os.read(screen, 1000))


@pytest.mark.parametrize("predictor", ["auto", "prnn", "cern", "rls"])
def test_file_cut_in_two_with_save_and_load(predictor):
    rows = [f"{value}\n" for value in read_wav(CLIP)[8000:8600]]

    def predicted(part, *options):
        Path("in.csv").write_text("".join(part))
        return foreflow("predict", "in.csv", "--with", predictor, *options).stdout.splitlines()[1:]

    first = predicted(rows[:250], "--save-state", "state")
    second = predicted(rows[250:], "--load-state", "state", "--save-state", "state")
    assert first + second == predicted(rows)
    assert (
        "does not fit"
        in foreflow("predict", "in.csv", "--with", "lms", "--load-state", "state", status=2).stderr
    )
