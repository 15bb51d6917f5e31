"""Sound files, checked against SoX and Python's own reader."""

import struct
from pathlib import Path

import numpy as np
import pytest

from ..support.program import CLIP, foreflow, gain, graph, read_wav, refusal, summary, write_wav
from ..support.sound import SPEECH, copy, read, sox


@pytest.mark.parametrize(
    "words",
    [
        "a.wav",
        "-b 8 a.wav",
        "-b 24 a.wav",
        "-b 32 a.wav",
        "-e float a.wav",
        "-e float -b 64 a.wav",
        "-e u-law a.wav",
        "-B a.wav",
        "a.flac",
        "a.aiff",
        "-b 8 a.aiff",
        "-b 24 a.aifc",
        "-e float a.aifc",
        "-e a-law a.wav",
        "-e ima-adpcm a.wav",
        "a.au",
        "-e u-law a.au",
        "-e float -b 64 a.au",
        "a.caf",
        "a.w64",
    ],
)
@pytest.mark.parametrize("piped", [False, True])
def test_reads_what_sox_reads(words, piped):
    *_, name = words = words.split()
    sox(CLIP, *words)
    samples, messages = read("-" if piped else name, stdin=Path(name).read_bytes())
    np.testing.assert_array_equal(samples, np.frombuffer(sox(name, "-t", "f64", "-")))
    assert "warning" not in messages


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.aiff", "a.au"])
def test_every_16_bit_value_survives_a_round_trip(name):
    values = np.arange(-32768, 32768)
    assert copy(write_wav("in.wav", values), name)["warnings"] == []
    np.testing.assert_array_equal(np.frombuffer(sox(name, "-t", "s16", "-"), "<i2"), values)


@pytest.mark.parametrize("name", ["a.ogg", "a.mp3", "a.opus"])
def test_lossy_formats(name):
    copy(CLIP, name)
    samples, messages = read(name)
    assert gain(SPEECH, samples[: len(SPEECH)]) > 8
    assert "warning" not in messages


@pytest.mark.parametrize(
    "name", ["a.wav", "a.flac", "a.ogg", "a.opus", "a.mp3", "a.aiff", "a.au", "a.w64"]
)
def test_truncation_is_reported(name):
    (sox if name == "a.w64" else copy)(CLIP, name)
    whole = Path(name).read_bytes()
    Path(name).write_bytes(whole[: len(whole) * 2 // 3])
    assert "truncated" in read(name)[1]


@pytest.mark.parametrize("size", [0, 0x7FFF0000, 0x7FFFF000, 0x80000000, 0xFFFFFFFF])
def test_piped_wav_is_read_to_its_end(size):
    data = Path(CLIP).read_bytes()
    samples, messages = read("-", stdin=data[:40] + struct.pack("<I", size) + data[44:])
    np.testing.assert_array_equal(samples, SPEECH)
    assert "warning" not in messages


def test_ambiguous_padding_is_refused():
    fmt = struct.pack("<HHIIHH", 1, 1, 8000, 32000, 4, 24)
    Path("a.wav").write_bytes(b"RIFF,\0\0\0WAVEfmt \x10\0\0\0" + fmt + b"data\x08\0\0\0" + bytes(8))
    assert "padding is ambiguous" in refusal("compare", "a.wav")


def test_output_clips_says_so_and_is_silent_where_missing():
    np.array([0.5, 1.5, -7, np.nan, 1]).tofile("in.f64")
    result = summary(
        "run",
        graph(
            "x: {type: raw_in, path: in.f64, rate: 8000}",
            "y: {type: audio_out, in: x, path: out.wav}",
        ),
    )
    assert read_wav("out.wav").tolist() == [16384, 32767, -32768, 0, 32767]
    assert "2 samples were beyond full scale" in result["warnings"][0]


def test_channel_and_rate():
    stereo = write_wav("stereo.wav", np.stack([np.zeros_like(SPEECH), SPEECH * 32768], axis=1))
    np.testing.assert_array_equal(read(stereo, ", channel: 2")[0], SPEECH)
    expected = np.frombuffer(sox(CLIP, "-t", "f64", "-r", "44100", "-"))
    samples = read(CLIP, ", rate: 44100")[0]
    assert gain(expected, samples) > 50
    assert foreflow("run", "graph.yaml", "--block", 7).stdout == samples.tobytes()
    copy(CLIP, "out.wav", ", rate: 44100")
    assert gain(expected, read_wav("out.wav") / 32768) > 50


def test_wav_through_pipes():
    out = foreflow(
        "run",
        graph("x: {type: audio_in, path: '-'}", "y: {type: audio_out, in: x, path: '-'}"),
        stdin=sox(CLIP, "-t", "wav", "-"),
    ).stdout
    np.testing.assert_array_equal(
        np.frombuffer(sox("-t", "wav", "-", "-t", "f64", "-", input=out)), SPEECH
    )
    assert summary("compare", "-", "--with", "nlms", stdin=out)["frames"] == len(SPEECH)
