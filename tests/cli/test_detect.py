"""The command and the example. tests/python/test_detect.py has what is and is not found."""

import subprocess
from pathlib import Path

import numpy as np

from ..support.program import PROGRAM, ROOT, columns, foreflow, refusal, started

CASES = ROOT / "tests/fixtures/series"
MACHINE = ROOT / "data/machine.csv"


def flags(csv):
    return [n for n, line in enumerate(csv.splitlines()[1:]) if line.endswith(b",1")]


def test_events_say_when_for_how_long_and_why():
    header, *events = foreflow("detect", MACHINE).stdout.decode().splitlines()
    assert header.split() == ["when", "rows", "value", "expected", "why"]
    spike = next(line for line in events if line.startswith("2026-02-03 04:00")).split()
    assert int(spike[2]) <= 2 and float(spike[3]) == 67.81 and abs(float(spike[4]) - 58.8) < 1
    stuck = next(line for line in events if line.startswith("2026-02-28"))
    assert "stuck" in stuck and 15 < int(stuck.split()[2]) <= 30


def test_every_row_is_written_with_its_time():
    lines = MACHINE.read_text().splitlines(True)
    del lines[300:340]
    Path("in.csv").write_text("".join(lines))
    rows = foreflow("detect", "in.csv", "-o", "-").stdout.decode().splitlines()
    assert rows[0] == "time,value,prediction,score,flag"
    assert [row.split(",")[0] for row in rows[1:]] == [line.split(",")[0] for line in lines[1:]]
    assert not any(row.endswith(",1") for row in rows[290:500])


def test_example_needs_no_column_and_agrees_with_the_command():
    foreflow("run", "examples/anomaly", "--set", f"input={CASES / 'wild_value.csv'}")
    assert flags(Path("anomalies.csv").read_bytes()) == [500, 700, 900]
    assert (
        Path("anomalies.csv").read_bytes()
        == foreflow("detect", CASES / "wild_value.csv", "-o", "-").stdout
    )
    as_value = foreflow("detect", CASES / "wild_value.csv", "-o", "-", "--missing", "none")
    assert flags(as_value.stdout) == [400, 500, 700, 900]


def test_spike_on_a_constant_and_a_stuck_sensor():
    assert flags(foreflow("detect", CASES / "spike_on_constant.csv", "-o", "-").stdout) == [150]
    assert 410 <= flags(foreflow("detect", CASES / "stuck.csv", "-o", "-").stdout)[0] < 430


def test_columns_are_watched_apart_and_named():
    x = np.random.default_rng(1).normal(size=(600, 2))
    x[300, 0] = x[400, 1] = 50
    np.savetxt("in.csv", x, delimiter=",", header="flow,\x1b[2Jlevel", comments="")
    done = foreflow(
        "detect", "in.csv", "--column", "flow", "--column", "\x1b[2Jlevel", "-o", "rows.csv"
    )
    first, second = done.stdout.decode().splitlines()[1:3]
    assert first.startswith("row 301") and "flow: " in first
    assert second.startswith("row 401") and "level: " in second and "\x1b" not in second
    assert np.argwhere(columns(Path("rows.csv").read_bytes())[:, -2:]).tolist() == [
        [300, 0],
        [400, 1],
    ]


def test_stream_gets_its_alarm_at_once():
    with started(PROGRAM, "detect", "-", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        run.stdin.write(b"5\n" * 200 + b"9\n")
        run.stdin.flush()
        assert run.stdout.readline().startswith(b"when")
        assert run.stdout.readline().split()[:5] == [b"row", b"201", b"began", b"9", b"5"]


def test_restart_from_saved_state_changes_no_row():
    header, *lines = MACHINE.read_text().splitlines(True)
    parts = b""
    for n, part in enumerate([lines[:705], lines[705:1000], lines[1000:]]):
        state = ["--save-state", "state"] + ["--load-state", "state"] * (n > 0)
        done = foreflow("detect", "-", "-o", "-", *state, stdin="".join([header, *part]).encode())
        parts += done.stdout.split(b"\n", 1)[1]
    assert parts == foreflow("detect", MACHINE, "-o", "-").stdout.split(b"\n", 1)[1]


def test_predictor_is_no_detector():
    assert "detector:predictor=rls" in refusal("detect", MACHINE, "--with", "rls")
    assert 700 in flags(
        foreflow("detect", MACHINE, "--with", "detector:predictor=rls", "-o", "-").stdout
    )


def test_restart_after_downtime_raises_no_alarm():
    header, *lines = MACHINE.read_text().splitlines(True)
    foreflow(
        "detect", "-", "--save-state", "state", stdin="".join([header, *lines[:1000]]).encode()
    )
    later = "".join([header, *lines[1011:1200]]).encode()
    assert (
        flags(foreflow("detect", "-", "--load-state", "state", "-o", "-", stdin=later).stdout) == []
    )
