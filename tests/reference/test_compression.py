"""The sizes of docs/compression.md, on data that is not part of the project."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from ..support.program import PROGRAM, foreflow, read_wav

DATA = Path(os.environ["FOREFLOW_DATA"])


def restores(compressed, path):
    return foreflow("decompress", "-", "-o", "-", stdin=compressed).stdout == path.read_bytes()


@pytest.mark.parametrize("folder, most", [("speech", 7.87), ("music", 7.11)])
def test_mean_bits_a_sample(folder, most):
    sizes = []
    for clip in DATA.glob(f"{folder}/*.wav"):
        compressed = foreflow("compress", clip, "-o", "-").stdout
        assert restores(compressed, clip)
        sizes.append(8 * len(compressed) / len(read_wav(clip)))
    assert np.mean(sizes) <= most


@pytest.mark.parametrize("path", sorted(DATA.glob("wav-formats/*/*.wav")), ids=lambda p: p.name)
def test_each_kind_of_wav_comes_back_or_is_refused_with_a_reason(path):
    done = subprocess.run([PROGRAM, "compress", path, "-o", "-"], capture_output=True)
    if done.returncode == 0:
        assert restores(done.stdout, path)
    else:
        reasons = b"floating-point", b"lossy", b"limit is 32", b"header is truncated"
        assert done.returncode == 2 and any(reason in done.stderr for reason in reasons)
