"""Lossless compression of sound files and of arrays of integers."""

import operator
import os
import warnings
from pathlib import Path
from typing import Any, NamedTuple, Optional, Union, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._values import GraphLike, Recipe, channels_of

File = Union[str, "os.PathLike[str]"]


class Sound(NamedTuple):
    """Signed samples, shaped (frames,) for one channel and else (frames, channels)."""

    samples: NDArray[Any]
    rate: int
    bits: int


class Sizes(NamedTuple):
    """Of a compressed file. `samples` is frames times channels."""

    samples: int
    compressed_bytes: int


@overload
def compress(
    source: File, output: File, *, predictor: Optional[GraphLike] = None, threads: int = 0
) -> Sizes:
    ...


@overload
def compress(
    source: ArrayLike,
    *,
    rate: int,
    bits: Optional[int] = None,
    predictor: Optional[GraphLike] = None,
    threads: int = 0,
) -> bytes:
    ...


def compress(
    source: Union[File, ArrayLike],
    output: Optional[File] = None,
    *,
    rate: Optional[int] = None,
    bits: Optional[int] = None,
    predictor: Optional[GraphLike] = None,
    threads: int = 0,
) -> Union[Sizes, bytes]:
    """Compresses a sound file into `output`, or returns the bytes for an array of integers.

    An array needs its `rate`. Its `bits` are 8, 16, 24 or 32, and by default those of its type.
    """
    recipe = None if predictor is None else Recipe.of(predictor)
    if isinstance(source, (str, os.PathLike)):
        if output is None or rate is not None or bits is not None:
            raise TypeError("a file needs an output, and has its own rate and bits")
        return _sizes(_engine.compress_file(os.fspath(source), os.fspath(output), recipe, threads))
    if output is not None or rate is None:
        raise TypeError("an array needs a rate, and its compressed bytes are returned")
    array = _integers(source)
    bits = min(8 * array.itemsize, 32) if bits is None else bits
    return _engine.compress_samples(
        array, channels_of(array), operator.index(rate), bits, recipe, threads
    )


@overload
def decompress(source: File, output: File, *, threads: int = 0) -> Sizes:
    ...


@overload
def decompress(
    source: Union[File, bytes], *, most_samples: int = 2**28, threads: int = 0
) -> Sound:
    ...


def decompress(
    source: Union[File, bytes],
    output: Optional[File] = None,
    *,
    most_samples: int = 2**28,
    threads: int = 0,
) -> Union[Sizes, Sound]:
    """Decompresses a file into `output`, or returns the sound in a file or in bytes.

    Damage raises a Failure. A new `output` then has all that could be restored.
    """
    if isinstance(source, (str, os.PathLike)):
        if output is not None:
            return _sizes(_engine.decompress_file(os.fspath(source), os.fspath(output), threads))
        source = Path(source).read_bytes()
    elif output is not None:
        raise TypeError("bytes need no output, since their sound is returned")
    flat, channels, rate, bits = _engine.decompress_samples(bytes(source), most_samples, threads)
    samples = flat.astype({8: np.int8, 16: np.int16}.get(bits, np.int32), copy=False)
    return Sound(samples if channels == 1 else samples.reshape(-1, channels), rate, bits)


def _integers(source: Any) -> NDArray[Any]:
    array = np.asarray(source)
    if array.dtype.kind != "i" or np.any(getattr(source, "mask", False)):
        raise _engine.Refusal(
            f"only signed integers, none of them masked, can be compressed; got {array.dtype}"
        )
    if array.ndim not in (1, 2):
        raise _engine.Refusal(f"samples are (frames,) or (frames, channels), not {array.shape}")
    if array.itemsize > 4 and (array.astype(np.int32) != array).any():
        raise _engine.Refusal("not all of the samples fit in 32 bits")
    return array


def _sizes(outcome: tuple[int, int, list[str]]) -> Sizes:
    for warning in outcome[2]:
        warnings.warn(warning, RuntimeWarning, stacklevel=3)
    return Sizes(*outcome[:2])
