"""Every kind of input, crossed with every kind of output and every way of ending."""

import contextlib
import itertools
import json
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from ..support.program import PROGRAM, connected, foreflow, free_port, graph, started

EARLIER = b"earlier\n" * 30_000  # longer than the result
GOOD = np.sin(np.arange(5000) ** 1.1).round(3)
STREAMS = ["pipe", "socket"]
OUTPUTS = ["new", "earlier", "link", "dangling link", "hard link", "appended"]
SIGNALS = {"SIGINT": signal.SIGINT, "SIGTERM": signal.SIGTERM, "SIGHUP": signal.SIGHUP}
ENDINGS = ["end", *SIGNALS, "bad row", "divergence", "reader left", "state unwritable", "no frames"]


def write_graph(source, output):
    """Besides the output under test it has one to standard output, whose reader sets the pace."""
    return graph(
        f"x: {{{source}}}",
        "p: {type: lms, in: x, order: 2, scaling: none}",
        f"out: {{type: csv_out, in: [x, p], path: {output}}}",
        "tap: {type: csv_out, in: [x, p, p.error, p.weights], path: '-'}",
        "score: {type: metrics, target: x, prediction: p}",
    )


def as_rows(samples):
    return "".join(f"{sample}\n" for sample in samples).encode()


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    """The output and the state that some samples give as a file."""
    known = {}
    folder = tmp_path_factory.mktemp("undisturbed")

    def results(samples):
        if len(samples) not in known:
            (folder / "in.csv").write_bytes(as_rows(samples))
            with contextlib.chdir(folder):
                foreflow(
                    "run", write_graph("type: csv_in, path: in.csv", "out"), "--save-state", "state"
                )
            known[len(samples)] = (folder / "out").read_bytes(), (folder / "state").read_bytes()
        return known[len(samples)]

    return results


class Output:
    def __init__(self, kind):
        self.before = None if kind in ("new", "dangling link") else EARLIER
        self.kept = EARLIER if kind == "appended" else b""
        self.path, self.descriptors, self.kind = "results/real", [], kind
        if self.before:
            Path("results/real").write_bytes(self.before)
        if kind == "appended":
            self.descriptors = [os.open(self.path, os.O_WRONLY | os.O_APPEND)]
            self.path = f"/dev/fd/{self.descriptors[0]}"
        elif "link" in kind:
            self.path = "results/name"
            os.link("results/real", self.path) if "hard" in kind else os.symlink("real", self.path)

    def content(self):
        assert os.path.islink(self.path) or self.kind not in ("link", "dangling link")
        return Path("results/real").read_bytes() if os.path.exists("results/real") else None


def feed(kind, process, port, stack):
    """Returns calls that send samples, send something bad, and end the input."""
    if kind == "pipe":
        send = process.stdin.write
        return lambda x: send(as_rows(x)), lambda: send(b"1;2\n"), process.stdin.close
    connection = stack.enter_context(connected(port))
    send = connection.sendall
    return lambda x: send(np.array(x).tobytes()), lambda: send(b"half"), connection.close


def run(kind, output, ending, threads):
    """Returns the status, the messages, and the samples that the graph should have taken."""
    samples = GOOD[:0] if ending == "no frames" else GOOD
    wild = [1e4] * 50 if ending == "divergence" else []
    port = free_port()
    source = {
        "file": "type: csv_in, path: in.csv",
        "pipe": "type: csv_in, path: '-'",
        "socket": f"type: tcp_in, port: {port}",
    }
    Path("in.csv").write_bytes(as_rows([*samples, *wild]) + b"1;2\n" * (ending == "bad row"))
    line = [PROGRAM, "run", write_graph(source[kind], output.path), "--threads", threads]
    line += ["--summary", "results/summary", "--save-state", "states/state"]
    pipes = dict(
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, pass_fds=output.descriptors, bufsize=0
    )
    with started(*line, **pipes) as process, contextlib.ExitStack() as stack:
        tap = stack.enter_context(open(os.dup(process.stdout.fileno()), "rb"))
        process.stdout.close()
        if kind in STREAMS:
            send, spoil, close = feed(kind, process, port, stack)
            send(samples)
        # A file's run is then held up half way, and a stream's has had all the samples.
        for _ in range(
            min(len(samples) + 1, 100 if kind == "file" else len(GOOD) + 1) * bool(len(samples))
        ):
            tap.readline()
        if ending in SIGNALS:
            process.send_signal(SIGNALS[ending])
        elif ending == "reader left":
            tap.close()
        elif ending == "state unwritable":
            os.rename("states", "moved")
        if kind in STREAMS and ending == "reader left":
            send([0.5])
            samples = [*samples, 0.5]
        elif kind in STREAMS and wild:
            send(wild)
        elif kind in STREAMS and ending not in SIGNALS:
            if ending == "bad row":
                spoil()
            close()
        if ending != "reader left":
            tap.read()
        return process.wait(20), process.stderr.read().decode(), [*samples, *wild]


CASES = list(itertools.product(["file", *STREAMS], ENDINGS, OUTPUTS))


@pytest.mark.parametrize("kind, ending, output_kind", CASES)
def test_what_is_on_disk(kind, ending, output_kind, undisturbed):
    for folder in ("results", "states"):
        os.mkdir(folder)
    for name in ("results/summary", "states/state"):
        Path(name).write_bytes(EARLIER)
    output = Output(output_kind)
    threads = 1 + (OUTPUTS.index(output_kind) + ENDINGS.index(ending)) % 2
    status, messages, samples = run(kind, output, ending, threads)
    for descriptor in output.descriptors:
        os.close(descriptor)
    summary = Path("results/summary").read_bytes()
    state = next(Path().glob("*/state")).read_bytes()
    assert not list(Path().glob("*/.*")), "a draft was left behind"

    statuses = {"bad row": 1 if kind == "socket" else 2, "divergence": 1, "state unwritable": 1}
    if kind == "file" and ending in SIGNALS:
        assert status == 128 + SIGNALS[ending] and f"interrupted by {ending}" in messages
    else:
        assert status == statuses.get(ending, 0), messages

    if ending == "no frames":
        assert "is empty" in messages
    if (status != 0) if kind == "file" else ending == "no frames":
        assert summary == state == EARLIER
        if output_kind == "appended":
            assert output.content().startswith(EARLIER)
        else:
            assert output.content() == (output.before or (b"x,p\n" if status == 0 else None))
        return

    frames = json.loads(summary)["frames"]
    if ending == "divergence":
        assert len(GOOD) < frames < len(samples) and f"'p' failed at frame {frames}" in messages
        samples = samples[:frames]
    expected_output, expected_state = undisturbed(samples)
    assert frames == json.loads(summary)["metrics"]["score"]["scored"] == len(samples)
    assert bool(json.loads(summary).get("errors")) == (ending in ("bad row", "divergence"))
    assert output.content() == output.kept + expected_output
    lost = {"state unwritable": EARLIER, "divergence": undisturbed([])[1]}
    assert state == lost.get(ending, expected_state)
