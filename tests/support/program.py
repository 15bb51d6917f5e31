"""Running the program as a user does."""

import contextlib
import json
import os
import socket
import subprocess
import time
import wave
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FOREFLOW_BUILD", ROOT / "build"))
PROGRAM = str(BUILD / "bin/foreflow")
CLIP = str(ROOT / "data/speech/sense_and_sensibility_1.wav")
OTHER_CLIP = str(ROOT / "data/speech/sense_and_sensibility_2.wav")
VIRTUAL_MIC = str(ROOT / "tests/support/with-virtual-mic")


def foreflow(*words, status=0, stdin=b"", **options):
    done = subprocess.run(
        [PROGRAM, *map(str, words)], input=stdin, capture_output=True, timeout=300, **options
    )
    done.stderr = done.stderr.decode(errors="replace")
    assert done.returncode == status, done.stderr
    return done


def refusal(*words, **options):
    return foreflow(*words, status=2, **options).stderr


def summary(*words, **options):
    foreflow(*words, "--summary", "summary.json", **options)
    return json.loads(Path("summary.json").read_text(), parse_constant=_no_constants)


def _no_constants(name):
    raise AssertionError(f"{name} is not JSON")


def graph(*nodes, name="graph.yaml"):
    """Writes a graph with one node on each line from the second on."""
    Path(name).write_text("nodes:\n" + "".join(f"  {node}\n" for node in nodes))
    return name


def columns(csv):
    """The numbers of the program's own output."""
    lines = csv.decode().splitlines()[1:]
    return np.array(
        [[float(cell.strip('"') or "nan") for cell in line.split(",")] for line in lines]
    )


def read_wav(path):
    with wave.open(str(path)) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2")


def write_wav(path, samples, rate=16000):
    with wave.open(str(path), "w") as file:
        file.setparams((1 if samples.ndim == 1 else samples.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return str(path)


def gain(target, prediction):
    return 10 * np.log10(np.var(target) / np.mean((target - prediction) ** 2))


@contextlib.contextmanager
def started(*line, **options):
    """A process that does not outlive the test."""
    with subprocess.Popen(
        list(map(str, line)), **{"stderr": subprocess.PIPE, **options}
    ) as process:
        try:
            yield process
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return result


def connected(port):
    def attempt():
        with contextlib.suppress(ConnectionRefusedError):
            return socket.create_connection(("127.0.0.1", port), timeout=20)

    return wait_for(attempt)


def size_of(path):
    return os.path.getsize(path) if os.path.exists(path) else 0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
