import os
import socket
import struct
import time
from pathlib import Path

import numpy as np
import pytest

from ..support.program import (
    CLIP,
    PROGRAM,
    connected,
    foreflow,
    free_port,
    graph,
    read_wav,
    started,
    wait_for,
)


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


def test_each_frame_is_answered_at_once():
    ports = free_port(), free_port()
    with started(
        PROGRAM,
        "run",
        "examples/network",
        "--set",
        f"listen={ports[0]}",
        "--set",
        f"send={ports[1]}",
    ) as process:
        with connected(ports[0]) as sender, connected(ports[1]) as receiver:
            for sample in (b"\x00\x10", b"\x00\x10"):
                sender.sendall(sample[:1])
                sender.sendall(sample[1:])
                error = receiver.recv(2)
            assert error == b"\0\0"
            sender.close()
            assert receiver.recv(2) == b""
        assert process.wait(10) == 0


def test_one_foreflow_feeds_another():
    port = free_port()
    receiver = graph(
        f"x: {{type: tcp_in, port: {port}, rate: 16000}}",
        "y: {type: audio_out, in: x, path: out.wav}",
        name="receiver.yaml",
    )
    with started(PROGRAM, "run", receiver) as process:
        foreflow(
            "run",
            graph(
                f"x: {{type: audio_in, path: {CLIP}}}",
                f"y: {{type: tcp_out, in: x, port: {port}, mode: connect}}",
            ),
        )
        assert process.wait(10) == 0
    np.testing.assert_array_equal(read_wav("out.wav"), read_wav(CLIP))


def test_listens_on_loopback_only():
    port = free_port()
    with started(PROGRAM, "run", graph(f"x: {{type: tcp_in, port: {port}}}")):
        listening = wait_for(
            lambda: [
                line.split()[1]
                for line in open("/proc/net/tcp")
                if line.split()[1].endswith(f":{port:04X}")
            ]
        )
    assert listening == [f"0100007F:{port:04X}"]


def test_dropped_reader_is_a_failure():
    port = free_port()
    with started(
        PROGRAM, "run", graph("x: {type: signal}", f"y: {{type: tcp_out, in: x, port: {port}}}")
    ) as process:
        connection = connected(port)
        connection.recv(8)
        reset(connection)
        assert process.wait(10) == 1 and b"dropped" in process.stderr.read()


def test_dropped_writer_is_a_failure_that_keeps_what_came():
    port = free_port()
    path = graph(
        f"x: {{type: tcp_in, port: {port}, format: s16, rate: 8000}}",
        "y: {type: audio_out, in: x, path: out.wav}",
    )
    with started(PROGRAM, "run", path) as process:
        with connected(port) as connection:
            connection.sendall(struct.pack("<3h", 1, 2, 3) + b"\x04")
        assert process.wait(10) == 1 and b"dropped" in process.stderr.read()
    assert read_wav("out.wav").tolist() == [1, 2, 3]


@pytest.mark.parametrize("says", ["one byte", "a byte for each piece", "that it is done"])
def test_slow_reader_that_talks_gets_everything(says):
    port = free_port()
    path = graph(
        "x: {type: signal, shape: ramp, frames: 200000}",
        f"y: {{type: tcp_out, in: x, port: {port}}}",
    )
    with started(PROGRAM, "run", path) as process, connected(port) as connection:
        connection.sendall(b"?")
        if says == "that it is done":
            connection.shutdown(socket.SHUT_WR)
        received = b""
        while piece := connection.recv(1 << 15):
            received += piece
            time.sleep(0.004)
            if says == "a byte for each piece":
                connection.sendall(b".")
        connection.close()
        assert process.wait(10) == 0
    np.testing.assert_array_equal(np.frombuffer(received), np.arange(200000))


@pytest.mark.unsanitized
def test_refused_connection_touches_nothing():
    for name in ("out.csv", "state"):
        Path(name).write_text("earlier")
    path = graph(
        f"x: {{type: tcp_in, port: {free_port()}, mode: connect}}",
        "y: {type: csv_out, in: x, path: out.csv}",
        "z: {type: csv_out, in: x, path: new.csv}",
    )
    assert "refused" in foreflow("run", path, "--save-state", "state", status=1).stderr
    assert Path("out.csv").read_text() == Path("state").read_text() == "earlier"
    assert sorted(os.listdir()) == ["graph.yaml", "out.csv", "state"]
