"""The same kernels with each of x86's instruction sets."""

import os
from typing import Iterator, Sequence
from unittest import mock

from .nodes import timed
from .rig import ROOT, Rig, table


def rows(rig: Rig) -> Iterator[Sequence[object]]:
    preload = str(ROOT / "build/lib/libinstruction_set.so")
    for name in ("nlms", "rls", "prnn", "cern", "speech_fast", "speech_adaptive"):
        times = [timed(rig, {"type": name})]
        for limit in ("AVX2", "baseline"):
            with mock.patch.dict(os.environ, LD_PRELOAD=preload, FOREFLOW_BENCH_SET=limit):
                times.append(timed(rig, {"type": name}))
        yield f"`{name}`", *(time / times[0] for time in times[1:])


def main(rig: Rig) -> None:
    table("Time over that with the best instruction set", ["Node", "AVX2", "No FMA"], rows(rig))
