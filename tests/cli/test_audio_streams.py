"""Sound that does not state its length: joined files, and what encoders write into pipes."""

import json
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from ..support.program import (
    CLIP,
    PROGRAM,
    graph,
    refusal,
    size_of,
    started,
    summary,
    wait_for,
    write_wav,
)
from ..support.sound import SPEECH, decoded, read, sox, tool

RAW = ("-t", "s16", "-r", 16000, "-c", 1, "-")
PCM = (SPEECH * 32768).astype("<i2").tobytes()
ENCODERS = {
    "wav": "sox {0} {1}",
    "aiff": "sox {0} {1}",
    "au": "sox {0} {1}",
    "flac": "flac -f {0} -o {1}",
    "ogg": "oggenc --serial 1 {0} -o {1}",
    "opus": "opusenc --max-delay 100 {0} {1}",
    "mp3": "lame -V4 {0} {1}",
    "tagged.mp3": "lame -b 64 --add-id3v2 --tt title {0} {1}",
    "bare.mp3": "lame -t -V4 {0} {1}",
}
either_way = pytest.mark.parametrize("piped", [False, True])


def encode(kind, source=CLIP):
    """Also leaves the file in the folder."""
    tool(*(word.format(source, f"a.{kind}") for word in ENCODERS[kind].split()))
    return Path(f"a.{kind}").read_bytes()


def read_bytes(data, piped=False):
    Path("sound").write_bytes(data)
    return read("-" if piped else "sound", stdin=data)


def assert_whole(data, expected, piped=False):
    samples, messages = read_bytes(data, piped)
    assert len(samples) == len(expected) and "warning" not in messages
    np.testing.assert_allclose(samples, expected, atol=1e-4)


@either_way
@pytest.mark.parametrize("kind", ENCODERS)
def test_joined_files_are_read_one_after_another(kind, piped):
    short = encode(kind, write_wav("short.wav", SPEECH[9000:17001] * 32768, 48000))
    short_samples = decoded(f"a.{kind}")
    long = encode(kind, write_wav("long.wav", SPEECH * 32768, 48000))
    expected = np.concatenate([short_samples, decoded(f"a.{kind}"), short_samples, short_samples])
    samples, messages = read_bytes(short + long + short + short, piped)
    assert len(samples) == len(expected) and "warning" not in messages
    # Nothing marks the joins of bare MP3, so a part's last frame overlaps the next part's first.
    wrong = np.count_nonzero(abs(samples - expected) > 1e-4)
    assert wrong <= (3 * 1152 if kind == "bare.mp3" else 0)


def test_joined_files_may_differ_in_format():
    data = [encode(kind, write_wav("in.wav", SPEECH * 32768, 48000)) for kind in ENCODERS]
    assert_whole(b"".join(data), np.concatenate([decoded(f"a.{kind}") for kind in ENCODERS]))


@pytest.mark.parametrize("kind", ["wav", "aiff", "au", "flac"])
def test_joined_streams_of_unknown_length(kind):
    stream = sox(*RAW, "-t", kind, "-", input=PCM)
    assert_whole(stream + stream, np.tile(SPEECH, 2), piped=True)


@pytest.mark.parametrize("kind", ["wav", "flac", "ogg", "opus", "bare.mp3"])
@pytest.mark.parametrize(
    "effect, change", [("rate 48000", "1-channel sound at 48000"), ("channels 2", "2-channel")]
)
def test_joined_files_must_agree(kind, effect, change):
    sox(CLIP, "other.wav", *effect.split())
    message = refusal_of(encode(kind) + encode(kind, "other.wav"))
    assert f"from 1-channel sound at 16000 Hz to {change}" in message


def refusal_of(data):
    return refusal("compare", "-", "--with", "nlms", stdin=data)


@pytest.mark.parametrize("words", ["a.caf", "-e ima-adpcm a.wav"])
def test_formats_that_cannot_be_joined_say_so(words):
    sox(CLIP, *words.split())
    assert "cannot be joined" in refusal_of(2 * Path(words.split()[-1]).read_bytes())


@either_way
@pytest.mark.parametrize(
    "options", ["-V0", "-b 128 --resample 44.1", "-p", "--resample 8", "--freeformat -b 50"]
)
def test_mp3_without_a_xing_header(options, piped):
    noise = np.random.default_rng(1).normal(0, 6000, 4000)
    write_wav("in.wav", np.concatenate([noise, np.zeros(30000), SPEECH * 32768]))
    tool("lame", "-t", *options.split(), "in.wav", "a.mp3")
    assert_whole(Path("a.mp3").read_bytes(), decoded("a.mp3"), piped)


@pytest.mark.parametrize("zeros", [0, 1, 5000])
@pytest.mark.parametrize("options", ["--resample 24", "--resample 8", "-p --resample 44.1"])
def test_piped_mp3_is_known_for_sound(options, zeros):
    tool("lame", *options.split(), CLIP, "a.mp3")
    data = bytes(zeros) + Path("a.mp3").read_bytes()
    result = summary("compare", "-", "--with", "nlms", stdin=data)["inputs"][0]
    assert (result["frames"], result["warnings"]) == (len(decoded("a.mp3")), [])


def test_mp3_may_start_in_the_middle_of_a_frame():
    result = summary("compare", "-", "--with", "nlms", stdin=encode("bare.mp3")[50:])["inputs"][0]
    assert result["frames"] == len(decoded("a.bare.mp3")) - 576
    assert "were skipped" in result["warnings"][0]


@either_way
@pytest.mark.parametrize(
    "words",
    ["-t flac", "-t aiff", "-t au", "-t wav -e a-law", "-t wav -b 24", "-t wav -e ms-adpcm"],
)
def test_what_sox_writes_into_a_pipe_is_not_truncated(words, piped):
    odd = PCM[: 2 * 20001]
    sox(*RAW, *words.split(), "reference", input=odd)
    expected = np.frombuffer(sox("reference", "-t", "f64", "-"))
    samples, messages = read_bytes(sox(*RAW, *words.split(), "-", input=odd), piped)
    assert "warning" not in messages
    assert len(samples) - len(expected) in (0, "a-law" in words)  # its pad byte is a valid sample
    np.testing.assert_array_equal(samples[: len(expected)], expected)


@pytest.mark.parametrize("kind", ["flac", "ogg", "opus", "mp3", "bare.mp3"])
def test_damage_is_reported_and_passed_over(kind):
    data = encode(kind, write_wav("long.wav", np.tile(SPEECH, 4) * 32768))
    middle = len(data) // 2
    samples, messages = read_bytes(data[:middle] + b"damage" * 200 + data[middle + 1200 :])
    assert "damaged" in messages and len(samples) >= 3 * len(SPEECH)
    assert "truncated" in read_bytes(data[:-7])[1]


def test_truncated_flac_of_unknown_length_is_reported():
    assert "truncated" in read_bytes(sox(*RAW, "-t", "flac", "-", input=PCM)[:-100])[1]


@pytest.mark.parametrize("bits", [12, 20])
def test_flac_of_any_depth(bits):
    values = np.arange(-2048, 2048) << (bits - 12)
    sox(
        "-t", "f64", "-r", 16000, "-", "-b", 24, "a.wav", input=(values / 2 ** (bits - 1)).tobytes()
    )
    wav = bytearray(Path("a.wav").read_bytes())
    wav[38] = bits  # the valid bits of WAVE_FORMAT_EXTENSIBLE
    tool("flac", "-", "-o", "a.flac", input=wav)
    np.testing.assert_array_equal(read("a.flac")[0] * 2 ** (bits - 1), values)


@pytest.mark.parametrize("kind", ENCODERS)
def test_a_pipe_is_read_as_it_arrives(kind):
    data = encode(kind)
    expected = read(f"a.{kind}")[0]
    graph("x: {type: audio_in, path: '-'}", "y: {type: raw_out, in: x, path: '-'}")
    line = PROGRAM, "run", "graph.yaml", "--summary", "summary.json"
    with open("out", "wb") as out, started(*line, stdin=subprocess.PIPE, stdout=out) as process:
        for piece in data[: len(data) * 3 // 4], data[len(data) * 3 // 4 :]:
            process.stdin.write(piece)
            process.stdin.flush()
            wait_for(lambda: size_of("out") > expected.nbytes // 4, 10)
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.12)  # It has to take up a frame that it had to leave half read.
        wait_for(lambda: size_of("out") == expected.nbytes, 10)
        process.send_signal(signal.SIGINT)
        process.wait(10)
    np.testing.assert_array_equal(np.fromfile("out"), expected)
    result = json.loads(Path("summary.json").read_text())
    assert (result["frames"], result["warnings"]) == (len(expected), [])
