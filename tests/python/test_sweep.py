import contextlib
import csv
import io
import sys
import threading
from pathlib import Path

import distributed
import numpy as np
import pytest

import foreflow

from ..support import program
from ..support.program import CLIP, OTHER_CLIP, started, wait_for

GRID = {"order": [4, 8, 12], "forgetting": "0.99,0.995"}


@pytest.fixture
def files():
    Path("bad.wav").write_text("not sound")
    return [CLIP, "bad.wav", OTHER_CLIP]


def test_same_table_as_the_command_line(files):
    table = program.foreflow(
        "sweep", "rls", *files, "--grid", "order=4,8,12", "--grid", "forgetting=0.99,0.995"
    )
    expected = list(csv.DictReader(io.StringIO(table.stdout.decode())))
    rows = foreflow.sweep("rls", files, GRID)
    assert len(rows) == len(expected) == 18
    for row, cells in zip(rows, expected):
        assert list(row) == list(cells)
        assert row == {
            key: type(row[key])(cell) if cell or row[key] == "" else None
            for key, cell in cells.items()
        }


def test_resumes_from_a_checkpoint_that_was_cut_short(files):
    whole = foreflow.sweep("rls", files, GRID, checkpoint="journal")
    lines = Path("journal").read_text().splitlines(keepends=True)
    Path("journal").write_text("".join(lines[:5]) + lines[5][:20])
    assert foreflow.sweep("rls", files, GRID, checkpoint="journal") == whole
    resumed = Path("journal").read_text().splitlines(keepends=True)
    assert resumed[:5] == lines[:5] and sorted(resumed) == sorted(lines)
    with pytest.raises(foreflow.Refusal, match="not the checkpoint"):
        foreflow.sweep("rls", files, GRID, checkpoint="bad.wav")


def test_cluster_that_loses_a_worker(files):
    address = f"tcp://127.0.0.1:{program.free_port()}"
    local = "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    grid = {"order": range(8, 28)}
    with contextlib.ExitStack() as stack:

        def start(role, *words):
            return stack.enter_context(
                started(
                    sys.executable,
                    "-m",
                    f"distributed.cli.dask_{role}",
                    *words,
                    *local,
                    stderr=stack.enter_context(open(f"{role}.log", "a")),
                )
            )

        start("scheduler", "--host", address)
        workers = [
            start(
                "worker",
                address,
                "--host",
                "127.0.0.1",
                "--no-nanny",
                "--nthreads",
                1,
                "--local-directory",
                ".",
            )
            for _ in range(2)
        ]
        client = stack.enter_context(distributed.Client(address, timeout=60))
        client.wait_for_workers(2)
        recorded = []

        def kill_one():
            wait_for(lambda: program.size_of("journal") > 1000)
            workers[0].kill()
            recorded.append(len(Path("journal").read_text().splitlines()))

        killer = threading.Thread(target=kill_one)
        killer.start()
        rows = foreflow.sweep("prnn", files, grid, client=client, checkpoint="journal")
        killer.join()
    assert recorded[0] < 40
    assert rows == foreflow.sweep("prnn", files, grid)


@pytest.mark.parametrize("graph", ["./outer.yaml", "./outer.yaml:p.p.q.step=0.3"])
def test_checkpoint_sees_an_edit_to_a_nested_subgraph(graph):
    ports = "inputs: [in]\noutputs: {out: %s}\nnodes:\n  "
    Path("outer.yaml").write_text(ports % "p" + "p: {type: middle.yaml, in: in}")
    Path("middle.yaml").write_text(ports % "p" + "p: {type: inner.yaml, in: in}")
    gains = []
    for order in (2, 9, 2):
        Path("inner.yaml").write_text(ports % "q" + f"q: {{type: nlms, in: in, order: {order}}}")
        rows = foreflow.sweep(graph, CLIP, {}, checkpoint="journal")
        assert rows == foreflow.sweep(graph, CLIP, {})
        gains.append(rows[0]["gain_db"])
    assert gains[0] == gains[2] != gains[1]


def test_checkpoint_of_the_first_release_opens():
    Path("journal").write_text(
        '{"foreflow_sweep": 1}\n["00ff", {"gain_db": 1.0, "error": "", "warning": ""}]\n'
    )
    assert foreflow.sweep("rls", CLIP, {}, checkpoint="journal") == foreflow.sweep("rls", CLIP, {})
    assert "00ff" in Path("journal").read_text()


def test_numpy_values_in_a_grid():
    plain = foreflow.sweep("rls", CLIP, {"order": [4, 8], "forgetting": [0.99]})
    grid = {"order": np.arange(4, 9, 4), "forgetting": [np.float64(0.99)]}
    assert foreflow.sweep("rls", CLIP, grid) == plain
