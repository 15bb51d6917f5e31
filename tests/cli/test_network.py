import contextlib
import socket
import struct

import numpy as np

from ..support.program import CLIP, PROGRAM, foreflow, free_port, graph, read_wav, started, wait_for


def connected(port):
    def attempt():
        with contextlib.suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), timeout=20)

    return wait_for(attempt)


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
