"""The program on emulated processors, which really lack the instructions that it must not use."""

import platform
import subprocess

import numpy as np
import pytest

from ..support.program import CLIP, PROGRAM, ROOT, graph, read_wav, write_wav

RELEASED = ROOT / "tests/fixtures/released"
FRAMES = 1000

pytestmark = [
    pytest.mark.unsanitized,
    pytest.mark.skipif(platform.machine() != "x86_64", reason="emulates x86-64"),
]


@pytest.mark.parametrize("processor", ["Haswell", "qemu64"], ids=["AVX2", "no AVX or FMA"])
def test_what_was_released_is_predicted_and_decoded_on(processor):
    def run(*words):
        line = ["qemu-x86_64", "-cpu", processor, PROGRAM, "run", *words]
        return subprocess.run(line, check=True, capture_output=True).stdout

    write_wav("clip.wav", read_wav(CLIP)[:FRAMES])
    predictions = run(
        graph(
            "x: {type: audio_in, path: clip.wav}",
            "p: {type: speech_fast, in: x}",
            "out: {type: raw_out, in: p, path: '-', format: f64}",
        )
    )
    assert predictions == (RELEASED / "speech_fast.f64").read_bytes()[: 8 * FRAMES]

    codes = np.fromfile(RELEASED / "adpcm_codes.u8", np.uint8, FRAMES)
    np.savetxt("codes.csv", codes, "%d", header="code", comments="")
    run("examples/adpcm_decode", "--set", "codes=codes.csv")
    subprocess.run(["sox", RELEASED / "adpcm_decoded.flac", "released.wav"], check=True)
    assert np.array_equal(read_wav("decoded.wav"), read_wav("released.wav")[:FRAMES])
