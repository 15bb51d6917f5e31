"""However a run ends, nothing is lost and nothing hangs."""

import json
import os
import pty
import re
import resource
import select
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from ..support.program import (
    CLIP,
    PROGRAM,
    columns,
    foreflow,
    graph,
    read_wav,
    size_of,
    started,
    summary,
    wait_for,
    write_wav,
)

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


@pytest.mark.parametrize(
    "words",
    [
        "predict long.wav -o out.wav",
        "predict long.wav --ahead 3 -o out.csv",
        "compare long.wav long.wav --summary out.json",
        "sweep auto long.wav -o out.csv",
        "tune speech long.wav -o out.yaml",
    ],
)
def test_interrupted_command_leaves_the_earlier_result(words):
    write_wav("long.wav", np.resize(read_wav(CLIP), 5_000_000))
    result = Path(words.split()[-1])
    result.write_text("earlier")
    with started(PROGRAM, *words.split(), stdout=subprocess.PIPE) as process:
        wait_for(
            lambda: any(
                "long.wav" in os.path.realpath(fd)
                for fd in Path(f"/proc/{process.pid}/fd").iterdir()
            )
        )
        process.terminate()
        assert process.wait(10) == 143 and b"interrupted" in process.stderr.read()
        assert process.stdout.read() == b""
    assert result.read_text() == "earlier" and len(os.listdir()) == 2


def test_draft_is_named_after_its_target():
    with started(PROGRAM, "run", graph(ENDLESS, "y: {type: csv_out, in: x, path: out.csv}")):
        assert wait_for(lambda: list(Path().glob(".*")))[0].name.startswith(".out.csv.")


def test_closing_the_terminal_keeps_what_a_stream_has_learned():
    screen, terminal = pty.openpty()
    reading, writing = os.pipe()
    line = "setsid", "--ctty", PROGRAM, "predict", f"/dev/fd/{reading}"
    ends = dict(stdin=terminal, stdout=terminal, stderr=terminal, pass_fds=[reading])
    with started(*line, "--summary", "s.json", "--save-state", "state", **ends) as process:
        os.write(writing, b"1\n2\n7\n")
        shown = b""
        while not re.search(rb"\n7,.*\n", shown):
            shown += os.read(screen, 1000)
        os.close(screen)
        assert process.wait(10) == 0
    assert json.loads(Path("s.json").read_text())["frames"] == 3 and size_of("state") > 1000


def test_nohup_is_respected():
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    with started("nohup", PROGRAM, "predict", "-", "--with", "previous", **pipes) as process:
        for row in (b"x\n5\n", b"", b"7\n", b"8\n"):
            process.stdin.write(row)
            assert process.stdout.readline()
            process.send_signal(signal.SIGHUP)


@pytest.mark.unsanitized
def test_stalled_reader_does_not_cost_a_stream_its_state():
    with started("yes", "1.5", stdout=subprocess.PIPE) as source:
        line = PROGRAM, "predict", "-", "--with", "nlms", "--save-state", "state"
        with started(*line, stdin=source.stdout, stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            with open(f"/proc/{process.pid}/fd/1", "wb") as pipe:
                wait_for(lambda: not select.select([], [pipe], [], 0)[1])
            process.terminate()
            assert process.wait(10) == 1 and b"stalled" in process.stderr.read()
    assert size_of("state") > 100


def test_reader_of_the_table_may_leave_before_the_summary_is_written():
    line = PROGRAM, "compare", CLIP, "--with", "nlms", "--summary", "s.json"
    with started(*line, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.wait(20) == 0
    assert json.loads(Path("s.json").read_text())["frames"] == len(read_wav(CLIP))


@pytest.mark.parametrize("threads", [1, 3])
def test_predictor_that_diverges_in_compare_costs_its_own_row(threads):
    words = "compare", CLIP, CLIP, "--threads", threads, "--with", "rls"
    alone = summary(*words)["metrics"]
    result = summary(
        *words, "--with", "lms:step=9", "--with", "cern:trainer=sg,combiner.step=9", status=1
    )
    for name, row in result["metrics"].items():
        if name in alone:
            assert row["gain_db"] == alone[name]["gain_db"]
        else:
            assert row["gain_db"] is None and "failed at frame" in row["error"]
    table = foreflow(*words, "--with", "lms:step=9", status=1).stdout.decode()
    assert table.splitlines()[-1].split() == ["lms:step=9", "failed"]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("channels", [1, 3, 11])
def test_others_outlive_a_predictor_that_diverges_on_a_stream(threads, channels):
    x = np.random.default_rng(1).normal(size=(3000, channels))
    x[1500:, channels // 2] *= 100

    def run(step, **options):
        path = graph(
            f"x: {{type: raw_in, path: '-', channels: {channels}}}",
            f"wild: {{type: lms, in: x, scaling: none, step: {step}}}",
            "later: {type: delay, in: wild}",
            "calm: {type: rls, in: x}",
            "both: {type: csv_out, in: [calm, later, wild], path: '-'}",
        )
        done = foreflow("run", path, "--threads", threads, "--save-state", "state", **options)
        return np.split(columns(done.stdout), 3, axis=1), done.stderr

    (expected, _, _), _ = run(0, stdin=x.tobytes())
    (calm, later, wild), messages = run(0.01, stdin=x.tobytes(), status=1)
    frame = int(re.search(r"'wild' failed at frame (\d+)", messages)[1])
    np.testing.assert_array_equal(calm, expected)
    assert np.isnan(wild[frame:]).all() and np.isnan(later[frame:]).all()
    np.testing.assert_array_equal(wild[:frame], run(0.01, stdin=x[:frame].tobytes())[0][2])


def test_ctrl_c_on_a_pipeline_does_not_make_data_of_half_a_row():
    line = (
        PROGRAM,
        "run",
        graph("x: {type: csv_in, path: '-'}", "o: {type: csv_out, in: x, path: o.csv}"),
    )
    with started(*line, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"1234\n5678\n12")
        process.stdin.flush()
        wait_for(lambda: size_of("o.csv") >= 12)
        process.send_signal(signal.SIGINT)
        process.stdin.close()
        assert process.wait(10) == 0
    assert Path("o.csv").read_text() == "x\n1234\n5678\n"


def test_endless_branch_does_not_make_half_a_file_a_result():
    write_wav("long.wav", np.tile(read_wav(CLIP), 20))
    Path("o.csv").write_text("earlier")
    path = graph(
        ENDLESS,
        "d: {type: discard, in: x}",
        "y: {type: audio_in, path: long.wav}",
        "p: {type: rls, in: y, order: 256}",
        "o: {type: csv_out, in: p, path: o.csv}",
    )
    with started(PROGRAM, "run", path) as process:
        wait_for(lambda: any(size_of(draft) for draft in Path().glob(".o.csv*")))
        process.terminate()
        assert process.wait(20) == 143
    assert Path("o.csv").read_text() == "earlier"


def test_node_that_diverges_on_a_stream_keeps_the_state_that_it_began_with():
    def run(step, *words, **options):
        path = graph(
            "x: {type: csv_in, path: '-'}",
            f"p: {{type: nlms, in: x, step: {step}}}",
            "d: {type: discard, in: p}",
        )
        foreflow("run", path, *words, "--save-state", "state", stdin=b"4\n9\n1\n" * 99, **options)
        return Path("state").read_bytes()

    assert run(0.1) == run(1000, "--load-state", "state", status=1)


def test_full_disk_leaves_whole_rows():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300001, 300001))

    path = graph("x: {type: csv_in, path: '-'}", "o: {type: csv_out, in: x, path: o.csv}")
    foreflow("run", path, stdin=b"123456\n" * 90000, preexec_fn=limit, status=1)
    assert set(Path("o.csv").read_text().splitlines(keepends=True)) == {"x\n", "123456\n"}


@pytest.mark.parametrize(
    "words", [("sweep", "--grid", "p.order=2,3"), ("tune", "--param", "p.order=2:4")]
)
def test_predictor_that_is_run_many_times_may_not_write(words):
    Path("p.yaml").write_text(
        "inputs: [in]\noutputs: {out: p}\nnodes:\n"
        "  p: {type: nlms, in: in}\n  log: {type: csv_out, in: p, path: log.csv}"
    )
    result = subprocess.run([PROGRAM, words[0], "p.yaml", CLIP, *words[1:]], capture_output=True)
    assert result.returncode != 0 and b"run many times" in result.stdout + result.stderr
    assert not list(Path().glob("*log.csv*"))


@pytest.mark.parametrize("late, read", [("6,5\n1.500", "6.5\n1500\n"), ("1.500\n6,5", None)])
def test_decimal_mark_that_shows_late_holds_for_the_whole_table(late, read):
    Path("t.csv").write_text("1\n" * 300 + late)
    path = graph("x: {type: csv_in, path: t.csv}", "o: {type: csv_out, in: x, path: '-'}")
    result = foreflow("run", path, status=0 if read else 2)
    assert result.stdout.decode().endswith(read) if read else "--decimal" in result.stderr


def test_stopped_comparison_names_the_inputs_that_it_left():
    line = PROGRAM, "compare", "-", CLIP, "--with", "previous"
    with started(*line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"1\n" * 200_000)  # more than a pipe holds, so the run has begun
        process.stdin.flush()
        process.terminate()
        assert b"inputs after '-' were not read" in process.stderr.read()
