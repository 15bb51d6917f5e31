"""Making and reading sound files, with foreflow and with other programs."""

import subprocess

import numpy as np

from .program import CLIP, foreflow, graph, read_wav, summary

SPEECH = read_wav(CLIP) / 32768


def tool(*words, **options):
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, **options).stdout


def sox(*words, **options):
    return tool("sox", "-D", *words, **options)


def read(path, settings="", **options):
    """The samples and the messages of `audio_in`."""
    done = foreflow(
        "run",
        graph(
            f"x: {{type: audio_in, path: '{path}'{settings}}}",
            "y: {type: raw_out, in: x, path: '-'}",
        ),
        **options,
    )
    return np.frombuffer(done.stdout), done.stderr


def copy(source, destination, settings=""):
    return summary(
        "run",
        graph(
            f"x: {{type: audio_in, path: {source}}}",
            f"y: {{type: audio_out, in: x, path: {destination}{settings}}}",
        ),
    )


def decoded(path):
    """The samples according to the format's own decoder, or else SoX."""
    kind = path.rsplit(".")[-1]
    if kind == "mp3":
        return np.frombuffer(tool("mpg123", "-q", "-e", "f32", "-s", path), "<f4")
    if kind == "opus":
        return np.frombuffer(tool("opusdec", "--quiet", "--float", path, "-"), "<f4")
    if kind == "ogg":
        return np.frombuffer(tool("oggdec", "-Q", "--raw", "-o", "-", path), "<i2") / 32768
    if kind == "flac":
        tool("flac", "--test", path)
    return np.frombuffer(sox(path, "-t", "f64", "-"))
