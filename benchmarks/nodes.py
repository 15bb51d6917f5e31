"""Every node that computes, on sizes odd and even and on one channel and many."""

from typing import Any, Iterator, Sequence

from .rig import Rig, table

ORDERS = (8, 12, 13, 16, 17, 32, 48, 50, 56, 296, 300, 304)

NODES: dict[str, dict[str, Any]] = {
    **{
        name: {}
        for name in (
            "gain",
            "clip",
            "delay",
            "lms",
            "nlms",
            "gngd",
            "apa",
            "rls",
            "kalman",
            "match",
            "prnn",
            "prnn_module",
            "cern",
            "quantiser",
            "anomaly",
            "speech_fast",
            "speech_adaptive",
            "speech",
        )
    },
    "add": {"in": ["x", "x"]},
    "subtract": {"in": ["x", "x"]},
    "multiply": {"in": ["x", "x"]},
    "select": {"channels": 1},
    "delay_line": {"taps": 16},
    "fir": {"weights": [0.1] * 16},
    "fenn": {},
    "volterra": {},
    "rbf": {},
    "fourier": {},
    "series": {},
    "snr": {"target": "x", "estimate": "x"},
}


def timed(rig: Rig, node: dict[str, Any], channels: int = 1) -> float:
    """Takes as many frames as last up to about half a second."""
    start_up = 1e9 * rig.command("--version")
    for frames in 5_000, 200_000:
        probe = rig.node(node, frames, channels, repeats=1) * channels - start_up / frames
        if probe > 4_000:
            break
    sizes = (10_000, 100_000, 1_000_000, 10_000_000)
    return rig.node(
        node,
        max(size for size in sizes if size * probe < 6e8 or size == sizes[0]),
        channels,
        repeats=3,
    )


def orders(rig: Rig) -> Iterator[Sequence[object]]:
    for name in ("nlms", "rls"):
        yield f"`{name}`", *(timed(rig, {"type": name, "order": order}) for order in ORDERS)


def defaults(rig: Rig) -> Iterator[Sequence[object]]:
    for name, settings in sorted(NODES.items()):
        yield f"`{name}`", *(
            timed(rig, {"type": name, **settings}, channels) for channels in (1, 3, 16)
        )


def main(rig: Rig) -> None:
    table("Nanoseconds per frame, by order", ["Node", *map(str, ORDERS)], orders(rig))
    table(
        "Nanoseconds per frame and channel, with default settings",
        ["Node", "1 channel", "3", "16"],
        defaults(rig),
    )
