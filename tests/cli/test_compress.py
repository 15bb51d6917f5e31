"""`compress` and `decompress`."""

import json
import os
import pty
import resource
import shutil
import signal
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

from ..support import lossless
from ..support.program import (
    CLIP,
    PROGRAM,
    ROOT,
    foreflow,
    read_wav,
    refusal,
    size_of,
    started,
    wait_for,
    write_wav,
)
from ..support.sound import decoded, sox

SPEECH = read_wav(CLIP)[6000:7200]


def chunk(name, data, size=None, order="<"):
    header = name + struct.pack(order + "I", len(data) if size is None else size)
    return header + data + b"\0" * (len(data) % 2)


def wav(bits=16, channels=1, rate=8000, before=b"", after=b"", size=None, kind=b"RIFF"):
    order, width = ">" if kind == b"RIFX" else "<", (bits + 7) // 8
    samples = SPEECH[: 601 // channels * channels].astype("<i8") << 16 >> 32 - bits << -bits % 8
    data = (samples + 128 * (width == 1)).view("u1").reshape(-1, 8)[:, :width]
    data = (data[:, ::-1] if order == ">" else data).tobytes()
    frame = channels * width
    form = struct.pack(order + "HHIIHH", 1, channels, rate, rate * frame, frame, bits)
    if kind == b"RF64":
        before, size = chunk(b"ds64", struct.pack("<QQQI", 0, len(data), 0, 0)), 2**32 - 1
    body = before + chunk(b"fmt ", form, None, order) + chunk(b"data", data, size, order) + after
    return chunk(kind, b"WAVE" + body, size, order)


def round_trip(original, *options):
    """Through pipes. Returns the compressed file."""
    compressed = foreflow("compress", "-", "-o", "-", *options, stdin=original).stdout
    assert foreflow("decompress", "-", "-o", "-", stdin=compressed).stdout == original
    return compressed


WAVS = {
    **{f"{bits} bits": wav(bits) for bits in (8, 12, 20, 24, 32)},
    "odd chunks": wav(24, 2, before=chunk(b"bext", b"x" * 3001), after=chunk(b"LIST", b"abc")),
    "RF64": wav(kind=b"RF64", after=chunk(b"cue ", b"1234")),
    "RIFX": wav(24, kind=b"RIFX"),
    "no length": wav(size=2**32 - 1) + b"z",
    "cut in a frame": wav(24, 2)[:-302],
    "no frames": wav()[:44],
    "joined": wav() + wav(8),
    "1 Hz": wav(rate=1),
    "20 channels": wav(channels=20, rate=96000),
}


@pytest.mark.parametrize("name", WAVS)
def test_a_wav_file_comes_back_byte_for_byte(name):
    Path("in.wav").write_bytes(WAVS[name])
    done = foreflow("compress", "in.wav", "-o", "in.ffl")
    assert ("truncated" in done.stderr) == (name in ("cut in a frame", "no frames"))
    assert Path("in.ffl").read_bytes() == round_trip(WAVS[name])
    assert Path("in.wav").read_bytes() == WAVS[name]


@pytest.mark.parametrize(
    "source, bits, target",
    [("flac", 24, "wav"), ("flac", 8, "wav"), ("aiff", 16, "aif"), ("au", 8, "au")]
    + [("wav", 24, "flac"), ("w64", 16, "wav")],
)
def test_other_formats_come_back_sample_for_sample(source, bits, target):
    sox(write_wav("plain.wav", SPEECH.reshape(-1, 2)), "-b", bits, f"in.{source}", "vol", 0.9)
    foreflow("compress", f"in.{source}", "-o", "in.ffl")
    foreflow("decompress", "in.ffl", "-o", f"out.{target}")
    assert np.array_equal(decoded(f"out.{target}"), decoded(f"in.{source}"))
    assert "without loss" in refusal("decompress", "in.ffl", "-o", "out.mp3")
    assert "cannot write a '.csv' file" in refusal("decompress", "in.ffl", "-o", "out.csv")


@pytest.mark.parametrize(
    "name, encoding, reason",
    [
        ("in.wav", "float", "floating-point"),
        ("in.au", "float", "floating-point"),
        ("in.wav", "ima-adpcm", "lossy"),
        ("in.au", "u-law", "lossy"),
        ("in.w64", "ms-adpcm", "lossy"),
        ("in.ogg", "vorbis", "lossy"),
    ],
)
def test_float_or_lossy_input_is_refused(name, encoding, reason):
    sox(write_wav("plain.wav", SPEECH), *(() if encoding == "vorbis" else ("-e", encoding)), name)
    assert reason in refusal("compress", name, "-o", "out.ffl")
    assert not os.path.exists("out.ffl")


def test_the_input_is_never_the_output():
    os.symlink(write_wav("in.wav", SPEECH), "link")
    for command in ("compress", "decompress"):
        assert "would overwrite" in refusal(command, "in.wav", "-o", "link")
    assert "not made by" in refusal("decompress", "in.wav", "-o", "out.wav")
    assert np.array_equal(read_wav("in.wav"), SPEECH) and not os.path.exists("out.wav")


def test_a_file_carries_its_graphs_and_weights():
    os.makedirs("secret/parts")
    shutil.copy(ROOT / "tests/fixtures/weights/version1.weights", "secret/parts/own.weights")
    Path("secret/parts/inner.yaml").write_text(lossless.OWN_GRAPH)
    Path("secret/outer.yaml").write_text(
        "{params: {kind: parts/inner.yaml}, per_channel: true, inputs: [x], outputs: {out: p},"
        " nodes: {p: {type: $kind, in: x}}}"
    )
    words = "compress", write_wav("in.wav", SPEECH.reshape(-1, 2)), "--with"
    assert "would overwrite" in refusal(*words, "secret/outer.yaml", "-o", "secret/outer.yaml")
    foreflow(*words, "secret/outer.yaml:p.slow.order=4", "-o", "in.ffl")
    shutil.rmtree("secret")
    assert foreflow("decompress", "in.ffl", "-o", "-").stdout == Path("in.wav").read_bytes()
    assert b"secret" not in Path("in.ffl").read_bytes()


@pytest.mark.parametrize(
    "predictor",
    ["auto", "papers/prnn", "prnn:neurons=3", ROOT / "graphs/library/lossless1_music.yaml"],
)
def test_any_predictor_or_whole_model_serves(predictor):
    round_trip(wav(channels=2), "--with", predictor)


@pytest.mark.unsanitized
def test_the_named_models_have_not_changed():
    assert lossless.long_hashes() == json.loads((lossless.FIXTURES / "long.json").read_text())


def decompressed(data, status):
    Path("in.ffl").write_bytes(data)
    Path("out.wav").unlink(missing_ok=True)
    errors = foreflow("decompress", "in.ffl", "-o", "out.wav", status=status).stderr
    return read_wav("out.wav").tolist() if status < 2 else None, errors


def test_the_format_is_as_documented():
    head, one, two = lossless.head(), *(lossless.stored_chunk(n, [n + 1, -7]) for n in (0, 2))
    whole = lossless.file_of(4, head, one, head, two)
    assert decompressed(whole, 0)[0] == [1, -7, 3, -7]

    def altered(old, *new):
        return whole.replace(lossless.record(*old), b"".join(lossless.record(*r) for r in new), 1)

    assert decompressed(altered(one), 1)[0] == [0, 0, 3, -7]
    assert decompressed(altered(head), 1)[0] == [1, -7, 3, -7]
    assert "out of order" in decompressed(altered(two, two, one), 1)[1]
    assert "not those" in decompressed(altered(two, lossless.stored_chunk(2, [5, 5])), 1)[1]
    assert "its checksum" in decompressed(altered(two, (b"C", two[1][:-1] + b"x")), 1)[1]
    assert "follows its end" in decompressed(whole + whole, 1)[1]
    assert "newer foreflow" in decompressed(lossless.file_of(0, lossless.head(version=2)), 2)[1]


def test_what_is_damaged_replaces_no_earlier_file():
    cut = foreflow("compress", write_wav("in.wav", SPEECH), "-o", "-").stdout[:-99]
    assert "is kept" in foreflow("decompress", "-", "-o", "in.wav", stdin=cut, status=1).stderr
    assert np.array_equal(read_wav("in.wav"), SPEECH) and os.listdir() == ["in.wav"]


def test_a_claimed_length_is_not_believed():
    endless = b"C", b"".join(map(lossless.number, (0, 0, 2**40))) + bytes(9)
    samples, errors = decompressed(lossless.file_of(2**50, lossless.head(), endless), 1)
    assert samples == [] and "makes no sense" in errors


@pytest.mark.parametrize(
    "model, reason",
    [
        ("{type: lossless1_with, predictor: raw_out, own.path: stolen}", "cannot read or write"),
        ("{type: lossless1_with, predictor: other.yaml}", "cannot read"),
        ("{type: lossless1, network.weights: ./other.yaml}", "cannot read or write"),
        ("{type: own}", "cannot read or write"),
        ("{type: lossless1, slow.order: 100000}", "MiB of memory"),
    ],
)
def test_a_files_model_is_sealed_and_limited(model, reason):
    Path("other.yaml").write_text(lossless.OWN_GRAPH)
    own = (
        b"{inputs: [in, reference, reference_error], outputs: {out: in, scale: in},"
        b" nodes: {w: {type: csv_out, in: in, path: stolen}}}"
    )
    file = lossless.file_of(0, lossless.head(model.encode(), [(b"own", own)]))
    assert reason in decompressed(file, 2)[1]
    assert sorted(os.listdir()) == ["in.ffl", "other.yaml"]


@pytest.mark.unsanitized
def test_chunks_are_independent_of_threads_and_of_each_others_damage():
    samples = np.resize(read_wav(CLIP), 800_000)
    words = "compress", write_wav("in.wav", samples), "--with", "previous", "-o", "-", "--threads"
    whole = foreflow(*words, 3).stdout
    assert foreflow(*words, 1).stdout == whole
    records = lossless.records_in(whole)
    assert b"".join(kind for kind, _ in records) == b"HCHCCCE"
    assert decompressed(whole, 0)[0] == samples.tolist()

    third = whole.index(lossless.record(*records[4]))
    samples[400_000:600_000] = 0
    for damaged in (
        whole[: third + 5] + b"\x7f" + whole[third + 6 :],
        whole[:third] + whole[third + 999 :],
    ):
        restored, errors = decompressed(damaged, 1)
        assert restored == samples.tolist() and "frames 400000 to 599999" in errors


def test_several_threads_work_side_by_side():
    constant_chunks = np.repeat(np.arange(4), 200_000)
    write_wav("in.wav", constant_chunks)
    assert len(round_trip(Path("in.wav").read_bytes(), "--threads", 3)) < 400


@pytest.mark.parametrize("command, name", [("compress", "in.wav"), ("decompress", "in.ffl")])
def test_a_full_disk_leaves_the_earlier_file(command, name):
    foreflow("compress", write_wav("in.wav", SPEECH), "-o", "in.ffl")
    Path("out").write_text("earlier")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    assert "too large" in foreflow(command, name, "-o", "out", status=1, preexec_fn=limit).stderr
    assert Path("out").read_text() == "earlier" and len(os.listdir()) == 3


@pytest.mark.unsanitized
def test_a_terminal_shows_a_bar_and_a_signal_leaves_the_earlier_file():
    write_wav("in.wav", np.resize(SPEECH, 10**7))
    Path("out").write_text("earlier")
    screen, terminal = pty.openpty()
    with started(
        PROGRAM, "compress", "in.wav", "-o", "out", "--threads", 1, stderr=terminal
    ) as job:
        wait_for(lambda: b"%" in os.read(screen, 4096))
        job.send_signal(signal.SIGINT)
        assert job.wait(20) == 130
    assert Path("out").read_text() == "earlier" and len(os.listdir()) == 2


def test_a_stream_is_written_as_it_comes_and_a_signal_keeps_it():
    sent = wav(size=2**32 - 1)[:44] + bytes(2**19) + SPEECH.tobytes()
    with started(PROGRAM, "compress", "-", "-o", "out.ffl", stdin=subprocess.PIPE) as job:
        job.stdin.write(sent)
        job.stdin.flush()
        wait_for(lambda: size_of("out.ffl") and b"\x89FLC" in Path("out.ffl").read_bytes())
        job.send_signal(signal.SIGINT)
        assert job.wait(20) == 0
    kept = foreflow("decompress", "out.ffl", "-o", "-").stdout
    assert sent.startswith(kept) and len(kept) > 2**19


def test_a_stream_that_goes_wrong_keeps_what_came_before():
    write_wav("plain.wav", SPEECH)
    parts = (sox("plain.wav", "-b", bits, "-t", "flac", "-", "vol", 0.9) for bits in (16, 24))
    assert "fit in 16 bits" in refusal("compress", "-", "-o", "out.ffl", stdin=b"".join(parts))
    foreflow("decompress", "out.ffl", "-o", "out.wav")
    assert len(read_wav("out.wav")) == len(SPEECH)


def test_recording_is_not_replaced_by_compressed_data_or_weights():
    write_wav("take.wav", SPEECH)
    for words in (["compress"], ["train", "auto"]):
        done = foreflow(*words, write_wav("in.wav", SPEECH), "-o", "take.wav", status=2)
        assert "name of a sound file" in done.stderr
    assert np.array_equal(read_wav("take.wav"), SPEECH)


def test_damaged_flac_is_not_archived_as_if_whole():
    subprocess.run(["flac", "--silent", write_wav("in.wav", np.resize(SPEECH, 30000))], check=True)
    flac = Path("in.flac").read_bytes()
    Path("in.flac").write_bytes(flac[:-9000] + bytes(8) + flac[-8992:])
    assert "damaged" in foreflow("compress", "in.flac", "-o", "in.ffl", status=2).stderr
    assert not Path("in.ffl").exists()


@pytest.mark.parametrize("original", [wav() + wav(), wav(size=100)], ids=["joined", "stale"])
def test_sound_past_the_stated_length_is_not_lost_in_another_format(original):
    round_trip(original)
    Path("in.wav").write_bytes(original)
    foreflow("compress", "in.wav", "-o", "in.ffl")
    assert "more sound" in refusal("decompress", "in.ffl", "-o", "out.flac")
    assert not Path("out.flac").exists()


def test_tags_after_the_samples_are_no_sound():
    Path("in.wav").write_bytes(wav(8, after=chunk(b"LIST", bytes(range(256)) * 9)) + bytes(2000))
    foreflow("compress", "in.wav", "-o", "in.ffl")
    foreflow("decompress", "in.ffl", "-o", "out.flac")
    assert len(decoded("out.flac")) == len(decoded("in.wav"))
