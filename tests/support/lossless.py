"""The format of compressed files, written from docs/compression.md alone, and their fixtures.

`python3 -m tests.support.lossless` makes tests/fixtures/lossless. Once a release has written that
format, the fixtures must never be made again.
"""

import hashlib
import json
import shutil
import struct
import tempfile
import zlib
from pathlib import Path

import numpy as np

from .program import CLIP, OTHER_CLIP, ROOT, foreflow, read_wav, write_wav

FIXTURES = ROOT / "tests/fixtures/lossless"


def number(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def text(value):
    return number(len(value)) + value


def record(kind, body):
    framed = b"\x89FL" + kind + struct.pack("<I", len(body)) + body
    return framed + struct.pack("<I", zlib.crc32(framed))


def records_in(data):
    """Each as its kind and body."""
    records = []
    while data:
        size = struct.unpack_from("<I", data, 4)[0]
        records.append((data[3:4], data[8:][:size]))
        assert data.startswith(record(*records[-1]))
        data = data[12 + size :]
    return records


def head(model=b"type: lossless1", graphs=(), version=1, channels=1):
    """For 16-bit samples at 8 kHz that did not come from a WAV file."""
    fields = b"".join(map(number, (version, channels, 8000, 2, 0))) + text(model)
    library = number(len(graphs)) + b"".join(text(name) + text(yaml) for name, yaml in graphs)
    return b"H", fields + library + number(0) + text(b"")


def stored_chunk(first_frame, samples):
    data = np.asarray(samples, "<i2").tobytes()
    fields = number(first_frame) + number(0) + number(len(samples))
    return b"C", fields + struct.pack("<I", zlib.crc32(data)) + number(0) + data


def file_of(frames, *records):
    chain = 0
    for _, body in records:
        chain = zlib.crc32(struct.pack("<II", chain, zlib.crc32(body)))
    end = b"E", number(frames) + number(0) + struct.pack("<I", chain)
    return b"".join(record(*each) for each in (*records, end))


def stereo(start, frames):
    """The first channel was amplified and has a silence. The second has a part of it, delayed."""
    one, two = (read_wav(clip)[start:][:frames].astype(int) for clip in (CLIP, OTHER_CLIP))
    left = one // 128 * 37 // 10
    left[frames // 2 :][: frames // 10] = 0
    return np.c_[left, 4 * (np.roll(left, 20) + two // 2048)]


def long_hashes():
    """These pin the constants of the models that only a long sound brings into play."""
    hashes = {}
    with tempfile.TemporaryDirectory() as folder:
        for rate in (16000, 44100):
            sound = write_wav(Path(folder) / "long.wav", np.tile(stereo(0, 30000), (2, 1)), rate)
            compressed = foreflow("compress", sound, "-o", "-").stdout
            hashes[str(rate)] = hashlib.sha256(compressed).hexdigest()
    return hashes


def write_fixtures():
    FIXTURES.mkdir(exist_ok=True)
    for name, rate in (("speech", 16000), ("music", 44100)):
        sound = write_wav(FIXTURES / f"{name}.wav", stereo(6000, 1000), rate)
        foreflow("compress", sound, "-o", FIXTURES / f"{name}.ffl")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(ROOT / "tests/fixtures/weights/version1.weights", Path(folder) / "own.weights")
        (Path(folder) / "own.yaml").write_text(OWN_GRAPH)
        words = FIXTURES / "speech.wav", "-o", FIXTURES / "carried.ffl", "--with", "own.yaml"
        foreflow("compress", *words, cwd=folder)
    (FIXTURES / "long.json").write_text(json.dumps(long_hashes(), indent=2) + "\n")


OWN_GRAPH = """inputs: [in]
outputs: {out: network, scale: network.scale}
nodes:
  slow: {type: rls, in: in, order: 8}
  last: {type: previous, in: in}
  network: {type: trained_prnn, in: [slow, last], target: in, weights: own.weights}
"""

if __name__ == "__main__":
    write_fixtures()
