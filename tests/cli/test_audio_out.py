"""What `audio_out` writes, as other programs read it."""

import os
import socket
import subprocess
from pathlib import Path

import numpy as np
import pytest

from ..support.program import (
    CLIP,
    PROGRAM,
    foreflow,
    free_port,
    gain,
    graph,
    refusal,
    started,
    summary,
    wait_for,
)
from ..support.sound import SPEECH, copy, decoded, read, sox, tool

FORMATS = ["s16", "s24", "s32", "f32", "f64"]
LOSSLESS = [(kind, each) for kind in ("wav", "aiff", "au") for each in FORMATS]
LOSSLESS += [("flac", "s16"), ("flac", "s24")]
LOSSY = [("ogg", "s16"), ("opus", "s16"), ("mp3", "s16")]
SOUND = SPEECH[:24001]


def connect(port):
    try:
        return socket.create_connection(("127.0.0.1", port))
    except ConnectionRefusedError:
        return None


def record(sink, live, samples=SOUND, **options):
    port = free_port()
    samples.tofile("in.f64")
    source = f"tcp_in, port: {port}" if live else "raw_in, path: in.f64"
    path = graph(f"x: {{type: {source}, rate: 16000}}", f"y: {{type: audio_out, in: x, {sink}}}")
    with started(PROGRAM, "run", path, **options) as process:
        if live:
            with wait_for(lambda: connect(port)) as connection:
                connection.sendall(samples.tobytes())
        assert process.wait(30) == 0, process.stderr.read()


def description(path):
    """Bits and encoding, from a SoX that has no complaint."""
    done = subprocess.run(["soxi", path], capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout.split("Sample Encoding: ")[1].splitlines()[0]


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("into", ["file", "pipe", "appended descriptor"])
@pytest.mark.parametrize("kind, encoding", LOSSLESS + LOSSY)
def test_every_format_is_read_back_whole(kind, encoding, into, live):
    name = f"a.{kind}"
    sink = f"format: {encoding}, path: {'a' if into == 'file' else 'out'}.{kind}"
    if into == "pipe":
        os.mkfifo(f"out.{kind}")
        with open(name, "wb") as file, started("cat", f"out.{kind}", stdout=file) as reader:
            record(sink, live)
            reader.wait(10)
    elif into == "appended descriptor":
        with open(name, "ab") as file:
            os.symlink(f"/dev/fd/{file.fileno()}", f"out.{kind}")
            record(sink, live, pass_fds=[file.fileno()])
    else:
        record(sink, live)

    if kind == "aiff" and encoding.startswith("f"):
        name = str(Path(name).rename("a.aifc"))  # SoX goes by the extension
    theirs, (ours, messages) = decoded(name), read(name)
    assert len(ours) == len(theirs) and "warning" not in messages
    if (kind, encoding) in LOSSLESS:
        np.testing.assert_array_equal(theirs, SOUND)
        np.testing.assert_array_equal(ours, SOUND)
        return
    if kind == "mp3" and into != "file":  # No header says how much is the codec's padding.
        assert len(theirs) - len(SOUND) < 5 * 576
        start = np.argmax(np.correlate(theirs, SOUND))
        theirs = theirs[start : start + len(SOUND)]
    assert len(theirs) == len(SOUND) and gain(SOUND, theirs) > 8


@pytest.mark.parametrize("kind", ["wav", "aiff", "au", "flac", "ogg", "opus", "mp3"])
@pytest.mark.parametrize("frames", [0, 1])
def test_the_shortest_recordings_are_valid(kind, frames):
    record(f"path: a.{kind}", False, SOUND[:frames])
    samples, messages = read(f"a.{kind}")
    assert len(samples) == max(frames, (kind, "s16") in LOSSY) and "truncated" not in messages


@pytest.mark.unsanitized
def test_a_live_ogg_recording_takes_constant_memory():
    port = free_port()
    path = graph(
        f"x: {{type: tcp_in, port: {port}, rate: 16000}}",
        "y: {type: audio_out, in: x, path: a.ogg}",
    )
    peaks = []
    with started(PROGRAM, "run", path, "--block", 256) as process:
        with wait_for(lambda: connect(port)) as connection:
            for _ in range(2):
                connection.sendall(np.tile(SPEECH, 20).tobytes())
                status = Path(f"/proc/{process.pid}/status").read_text()
                peaks.append(int(status.split("VmHWM:")[1].split()[0]))
        assert process.wait(30) == 0
    assert peaks[1] - peaks[0] < 2000, "kB"
    assert len(decoded("a.ogg")) == 40 * len(SPEECH)


@pytest.mark.parametrize("encoding", ["f32", "f64"])
def test_float_wav_has_a_complete_header(encoding):
    copy(CLIP, "a.wav", f", format: {encoding}")
    assert "Floating Point" in description("a.wav")
    assert b"fact\4\0\0\0" + len(SPEECH).to_bytes(4, "little") in Path("a.wav").read_bytes()[:100]


@pytest.mark.parametrize(
    "source, output, expected",
    [
        ("-b 24 in.wav", "r.wav", "24-bit Signed"),
        ("-b 24 in.flac", "r.aiff", "24-bit Signed"),
        ("-b 24 in.caf", "r.flac", "24-bit FLAC"),
        ("-b 32 in.aiff", "r.wav", "32-bit Signed"),
        ("-e float in.wav", "r.wav", "32-bit Floating"),
        ("-e float in.wav", "r.flac", "24-bit FLAC"),
        ("-e float -b 64 in.wav", "r.au", "64-bit Floating"),
    ],
)
def test_the_residual_of_quiet_sound_keeps_its_precision(source, output, expected):
    sox(CLIP, *source.split(), "vol", 0.001)
    line = "predict", source.split()[-1], "--with", "rls", "--channel", 1, "-o"
    foreflow(*line, output, "--residual")
    foreflow(*line, "r.csv")
    assert description(output).startswith(expected)
    residual = np.loadtxt("r.csv", delimiter=",", skiprows=1)[:, 2]
    np.testing.assert_allclose(decoded(output), residual, atol=2**-24 + 2**-31, rtol=0)


@pytest.mark.parametrize(
    "other, expected",
    [
        (f"audio_in, path: {CLIP}", "16-bit Signed"),
        ("audio_in, path: fine.wav", "24-bit Signed"),
        ("audio_in, path: lossy.ogg", "16-bit Signed"),
        ("raw_in, path: raw.f32, format: f32, rate: 16000", "32-bit Floating"),
    ],
)
def test_the_finest_input_sets_the_format(other, expected):
    for words in "-b 24 fine.wav", "lossy.ogg", "raw.f32":
        sox(CLIP, *words.split())
    path = graph(
        f"a: {{type: {other}}}",
        f"b: {{type: audio_in, path: {CLIP}}}",
        "y: {type: audio_out, in: [a, b], path: a.wav}",
        "z: {type: audio_out, in: [a, b], path: given.wav, format: s16}",
    )
    assert summary("run", path)["warnings"] == []
    assert description("a.wav").startswith(expected)
    assert description("given.wav").startswith("16-bit")


def test_numbers_too_small_for_16_bits_are_reported():
    (SOUND / 10000).tofile("in.f64")
    path = graph(
        "x: {type: raw_in, path: in.f64}", "y: {type: audio_out, in: x, path: a.wav, rate: 8000}"
    )
    assert "16 bits keep little" in summary("run", path)["warnings"][0]


@pytest.mark.parametrize("name", ["a.wav", "a.aiff", "a.au"])
def test_floats_are_not_clipped(name):
    record(f"path: {name}, format: f32", False, np.array([0.5, -2.0]))
    assert read(name)[0].tolist() == [0.5, -2.0]


def test_adpcm_of_24_bit_sound_decodes_to_the_same_file():
    sox(CLIP, "-b", 24, "in.wav", "trim", 0, 1, "vol", 0.7)
    foreflow("run", "examples/adpcm_encode", "--set", "input=in.wav")
    foreflow("run", "examples/adpcm_decode", "--set", "codes=codes.csv")
    tool("cmp", "encoded.wav", "decoded.wav")


@pytest.mark.parametrize(
    "sink, channels, advice",
    [
        ("a.opus, rate: 44100", 1, "48000"),
        # libsndfile leaks its encoder when that refuses a rate.
        pytest.param("a.mp3, rate: 96000", 1, "44100", marks=pytest.mark.unsanitized),
        pytest.param("a.mp3, rate: 20000", 1, "22050", marks=pytest.mark.unsanitized),
        ("a.ogg, rate: 400000", 1, "200000"),
        ("a.flac, rate: 2000000", 1, "655350"),
        ("a.wav, rate: 8000.5", 1, "whole number"),
        ("a.flac, format: f32", 1, "s24"),
        ("a.mp3", 3, "limit is 2"),
        ("a.flac", 9, "limit is 8"),
        ("a.ogg", 256, "limit is 255"),
    ],
)
def test_check_refuses_what_a_codec_would(sink, channels, advice):
    path = graph(
        f"x: {{type: raw_in, path: /dev/null, rate: 16000, channels: {channels}}}",
        f"y: {{type: audio_out, in: x, path: {sink}}}",
    )
    assert advice in refusal("check", path)
