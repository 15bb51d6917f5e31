"""Editing a graph while it runs on a pipe."""

import contextlib
import json
import subprocess
from pathlib import Path

from ..support.program import PROGRAM, graph, started, wait_for

TABLE = "x: {type: csv_in, path: '-'}"
LAST = "p: {type: delay, in: x}"


class Watched:
    def __init__(self, process):
        self.process, self.day = process, 0
        process.stdin.write(b"date,level\n")

    def send(self, *values, shows_in):
        for value in values:
            self.day += 1
            self.process.stdin.write(f"{1900 + self.day}-01-01,{value}\n".encode())
        path = Path(shows_in)
        wait_for(lambda: path.exists() and f"{1900 + self.day}-" in path.read_text())

    def edit(self, *nodes):
        graph(*nodes)
        return self.process.stderr.readline().decode()

    def end(self):
        self.process.stdin.close()
        return self.process.wait(10)


@contextlib.contextmanager
def watching(*nodes):
    line = PROGRAM, "run", graph(*nodes), "--watch", "--summary", "s.json", "--save-state", "state"
    with started(*line, stdin=subprocess.PIPE, bufsize=0) as process:
        yield Watched(process)


def table(streams, path):
    return f"out: {{type: csv_out, in: {streams}, path: {path}, time_from: x}}"


def test_columns_do_not_swap_under_the_old_header():
    with watching(table("[x, p]", "a.csv"), TABLE, LAST) as run:
        run.send(5, shows_in="a.csv")
        assert "give it a new path" in run.edit(table("[p, x]", "a.csv"), TABLE, LAST)
        assert b"still running" in run.process.stderr.readline()
        run.send(6, shows_in="a.csv")
        assert "reloaded" in run.edit(table("[p, x]", "new.csv"), TABLE, LAST)
        run.send(7, shows_in="new.csv")
        assert run.end() == 0
    assert Path("a.csv").read_text() == "date,x,p\n1901-01-01,5,0\n1902-01-01,6,5\n"
    assert Path("new.csv").read_text() == "date,p,x\n1903-01-01,6,7\n"


def test_edit_that_makes_a_node_diverge_costs_only_that_node_until_it_is_undone():
    def nodes(step):
        return TABLE, LAST, f"q: {{type: nlms, in: x, step: {step}}}", table("[p, q]", "a.csv")

    with watching(*nodes(0.1)) as run:
        run.send(1, 2, 3, shows_in="a.csv")
        assert "reloaded" in run.edit(*nodes(1000))
        run.send(*[4, 9, 1] * 10, shows_in="a.csv")
        assert b"'q' failed at frame" in run.process.stderr.readline()
        assert Path("a.csv").read_text().endswith("1933-01-01,9,\n")
        assert "reloaded" in run.edit(*nodes(0.25))
        run.send(5, 5, shows_in="a.csv")
        assert run.end() == 1
    assert Path("a.csv").read_text().endswith("1935-01-01,5,5\n")
    assert json.loads(Path("s.json").read_text())["frames"] == 35 and Path("state").exists()


def test_columns_do_not_swap_through_a_select():
    def nodes(channels):
        return (
            TABLE,
            LAST,
            f"s: {{type: select, in: [x, p], channels: {channels}}}",
            table("s", "a.csv"),
        )

    with watching(*nodes([1, 2])) as run:
        run.send(5, shows_in="a.csv")
        assert "give it a new path" in run.edit(*nodes([2, 1]))
