"""Latency and processor time with a real PortAudio input, which a private sound server feeds."""

import json
import subprocess
from typing import Sequence

from .rig import CLIP, PROGRAM, ROOT, Rig, table

SECONDS = 10


def record(rig: Rig, rate: int, block: int, threads: int) -> Sequence[object]:
    played, summary, clock = (rig.folder / name for name in ("played.wav", "summary", "clock"))
    subprocess.run(["sox", CLIP, "-r", str(rate), played, "repeat", "3"], check=True)
    # Bash's `time` counts the program alone, not the sound server beside it.
    timed = f'TIMEFORMAT=%P; {{ time timeout --preserve-status -s INT {SECONDS} "$@"; }} 2>{clock}'
    options = f"--set rate={rate} --block {block} --threads {threads} --summary {summary}"
    microphone = [f"{ROOT}/tests/support/with-virtual-mic", str(played)]
    subprocess.run(
        [*microphone, "bash", "-c", timed, "bash", PROGRAM]
        + ["run", "examples/record", *options.split()]
        + ["--set", f"output={rig.folder}/sound.wav", "--set", f"residual={rig.folder}/rest.wav"],
        check=True,
        capture_output=True,
    )
    result = json.loads(summary.read_text())
    return (
        f"{rate} Hz, `--block {block} --threads {threads}`",
        1e6 * block / rate,
        float(result["latency"]["median_us"]),
        float(result["latency"]["p99_us"]),
        float(clock.read_text().split()[-1]),
        result["dropped_frames"],
    )


def main(rig: Rig) -> None:
    table(
        "`examples/record` on a microphone",
        [
            "Run",
            "Block period, us",
            "Median latency, us",
            "99th percentile",
            "% of a core",
            "Dropped",
        ],
        (record(rig, *case) for case in ((16000, 256, 2), (48000, 64, 1), (48000, 64, 2))),
    )
