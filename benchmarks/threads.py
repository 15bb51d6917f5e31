"""What threads gain, and what they cost when they cannot help."""

import contextlib
import os
import subprocess
import sys
from typing import Iterator, Sequence

from .rig import ROOT, Nodes, Rig, speech, table


def chain(count: int) -> Nodes:
    names = [*(f"m{lag}" for lag in range(count - 1, 0, -1)), "y"]
    nodes: Nodes = {
        name: {"type": "prnn_module", "in": "x", "neurons": 4, "order": 12, "lag": count - 1 - i}
        for i, name in enumerate(names)
    }
    for before, name in zip(names, names[1:]):
        nodes[name]["upstream"] = before
    return nodes


def shared(neurons: int) -> Nodes:
    return {
        "y": {
            "type": "prnn",
            "in": "x",
            "modules": 4,
            "neurons": neurons,
            "order": 16,
            "trainer": "nsg",
        }
    }


def speed_ups(rig: Rig) -> Iterator[Sequence[object]]:
    cases = [("Eight `prnn_module`s, N 4, p 12", chain(8), 1_000_000)]
    cases += [("`auto` at 16 kHz", {"y": {"type": "auto", "in": "x"}}, 1_000_000)]
    cases += [
        (f"`prnn`, M 4, N {n}, p 16, `nsg`", shared(n), frames)
        for n, frames in ((4, 400_000), (8, 300_000), (12, 100_000), (16, 60_000), (24, 20_000))
    ]
    many: Nodes = {"x": rig.source(200_000, 16), "y": {"type": "speech_fast", "in": "x"}}
    cases.insert(2, ("`speech_fast`, 16 channels", many, 200_000))
    for name, nodes, frames in cases:
        one, two, default = (
            rig.run(nodes, frames, *options, repeats=3)
            for options in (("--threads", 1), ("--threads", 2), ())
        )
        yield name, one, one / two, one / default


@contextlib.contextmanager
def busy_cores() -> Iterator[None]:
    spinners = [
        subprocess.Popen(["taskset", "-c", str(core), sys.executable, "-c", "while True: pass"])
        for core in os.sched_getaffinity(0)
    ]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def default_against_one(rig: Rig) -> Iterator[Sequence[object]]:
    def ratios(*words: object) -> tuple[float, float, float]:
        def ratio(prefix: Sequence[str] = ()) -> float:
            """The two take turns, so that a slow spell of the machine meets both."""
            default, one = zip(
                *(
                    [
                        rig.command(*words, *options, repeats=1, prefix=prefix)
                        for options in ((), ("--threads", 1))
                    ]
                    for _ in range(5)
                )
            )
            return float(min(default) / min(one))

        with busy_cores():
            busy = ratio()
        return ratio(), busy, ratio(["taskset", "-c", str(min(os.sched_getaffinity(0)))])

    clip = rig.wav(speech(500_000))
    graphs = [
        path for path in sorted(ROOT.glob("graphs/papers/*.yaml")) if "  input:" in path.read_text()
    ]
    measured = [ratios("run", path, "--set", f"input={clip}") for path in graphs]
    yield (f"Worst of {len(graphs)} graphs in graphs/papers", *map(max, zip(*measured)))
    yield ("`examples/pipeline`", *ratios("run", "examples/pipeline", "--set", f"input={clip}"))
    yield ("`auto`", *ratios("compare", clip, "--with", "auto"))
    yield ("`prnn`, M 4, N 16", *ratios("run", rig.graph({"x": rig.source(40_000), **shared(16)})))


def main(rig: Rig) -> None:
    table(
        "Two threads against one",
        ["Graph", "One thread, ns", "`--threads 2`, times as fast", "Default, times as fast"],
        speed_ups(rig),
    )
    table(
        "Time by default over time with `--threads 1`",
        ["Graph", "Idle machine", "Every core busy", "Pinned to one core"],
        default_against_one(rig),
    )
