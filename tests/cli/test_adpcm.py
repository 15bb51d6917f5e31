"""Codes decode exactly, or are refused."""

import os
import re
import zlib
from pathlib import Path

import numpy as np
import pytest

from ..support.program import CLIP, ROOT, foreflow, read_wav, refusal, summary, write_wav

FIXTURE = ROOT / "tests/fixtures/codes/version2.csv"


def settings(**values):
    return [word for name, value in values.items() for word in ("--set", f"{name}={value}")]


def decoder(codes="codes.csv", **values):
    return "run", "examples/adpcm_decode", *settings(codes=codes, **values)


@pytest.mark.parametrize("bits, least_snr", [(2, 15), (4, 32)])
def test_decodes_exactly_from_the_codes(bits, least_snr):
    both = *settings(bits=bits, codes="codes.csv"), "--set", "sound.format=f64"
    quality = summary("run", "examples/adpcm_encode", *both, "--duration", 1)["metrics"]["quality"]
    assert quality["segmental_snr_db"] > least_snr
    assert set(np.loadtxt("codes.csv", skiprows=1)) == set(range(2**bits))
    assert summary("run", "examples/adpcm_decode", *both)["warnings"] == []
    assert Path("decoded.wav").read_bytes() == Path("encoded.wav").read_bytes()
    decoded = Path("decoded.wav").read_bytes()[-8 * 16000 :]
    assert Path("codes.csv").read_text().endswith(f"# end 16000 {zlib.crc32(decoded):08x}\n")


@pytest.mark.parametrize("frames", [0, 1, 4096, 4097])
@pytest.mark.parametrize("threads", [1, 3])
def test_any_length_passes_its_checks(frames, threads):
    clip = write_wav("in.wav", read_wav(CLIP)[6000 : 6000 + frames], rate=8000)
    foreflow("run", "examples/adpcm_encode", *settings(input=clip, predictor="rls"))
    foreflow(*decoder(rate=8000, predictor="rls"), "--threads", threads)
    assert Path("decoded.wav").read_bytes() == Path("encoded.wav").read_bytes()


@pytest.mark.parametrize("form", ["as written", "crlf", "piped"])
def test_codes_of_format_2_stay_readable(form):
    text = FIXTURE.read_bytes()
    Path("codes.csv").write_bytes(text.replace(b"\n", b"\r\n") if form == "crlf" else text)
    result = summary(*decoder("-" if form == "piped" else "codes.csv"), stdin=text)
    assert (result["frames"], result["warnings"]) == (4800, [])


@pytest.mark.parametrize(
    "setting, message",
    [
        ({"bits": 5}, "made with the bits '4', not '5'"),
        ({"rate": 8000}, "made with the rate '16000', not '8000'"),
        ({"predictor": "rls"}, "made with the predictor 'speech_fast', not 'rls'"),
        ({"residual.loading": 1.4000001}, "first 4096 frames do not decode"),
        ({"predictor.slow.order": 23}, "first 4096 frames do not decode"),
    ],
)
def test_other_decoder_is_refused(setting, message):
    assert message in refusal(*decoder(FIXTURE, **setting))
    assert os.listdir() == []


@pytest.mark.parametrize(
    "pattern, replacement, message",
    [
        (r"\n7\n", "\n8\n", "first 4096 frames"),
        (r"\d+(\n# end)", r"0\1", "first 4800 frames"),
        (r"\d+\n(# end)", r"\1", "rows have been added or lost"),
        (r"\Z", "3\n", "rows have been added or lost"),
        (r"# check \d+", "# check x", "check is damaged"),
        (r"codes 2", "codes 3", "newer foreflow"),
    ],
)
def test_damaged_codes_are_refused(pattern, replacement, message):
    Path("codes.csv").write_text(re.sub(pattern, replacement, FIXTURE.read_text(), count=1))
    assert message in refusal(*decoder())
    assert os.listdir() == ["codes.csv"]


def test_codes_that_are_cut_short_are_decoded_with_a_warning():
    Path("codes.csv").write_text("".join(FIXTURE.read_text().splitlines(keepends=True)[:4503]))
    assert "last 404 frames could not be checked" in summary(*decoder())["warnings"][0]
