"""A bad graph gets status 2, its place and the likely fix, before any output is touched."""

import os
import re
import resource
from pathlib import Path

import pytest

from ..support.program import CLIP, foreflow, graph, refusal

SOURCE = "x: {type: signal, shape: noise, frames: 100}"
STEREO = "two: {type: signal, shape: noise, frames: 100, channels: 2}"
SINK = "sink: {type: csv_out, in: x, path: out.csv}"


@pytest.mark.parametrize(
    "nodes, message",
    [
        (["y: {type: nmls, in: x}"], "4:13: unknown type 'nmls'; did you mean 'nlms'"),
        (["y: {type: nlms, in: x, oder: 3}"], "4:26: .* did you mean 'order'"),
        (["y: {type: nlms, in: xx}"], "4:23: no node is named 'xx'; did you mean 'x'"),
        (["y: {type: rls, in: x}", "z: {type: gain, in: y.eror}"], "5:23: .* did you mean 'error'"),
        (["y: {type: rls, in: x, forgetting: 1.5}"], "out of range; make it from 0.01 to 1"),
        (["y: {type: rls, in: x, order: 2.5}"], "whole number"),
        (["y: {type: prnn, in: x, trainer: sgd}"], "did you mean 'sg'"),
        (["y: {type: prnn, in: x, weights: [[1, 2], [3, 4]]}"], "give 2 rows"),
        (["y:\n    type: lms\n    in: x\n    step: 0,5"], r"decimal point \(0.5\)"),
        (["y: {type: rls}"], "needs the input 'in'"),
        (["y: {type: gain, in: x, factor: $k}"], "'k' is not in 'params'"),
        ([STEREO, "y: {type: add, in: [x, two]}"], "widths 1 and 2"),
        (
            [STEREO, "y: {type: metrics, target: two, prediction: x}"],
            "width 1 but 'target' has width 2",
        ),
        (["a: {type: signal, rate: 8000}", f"b: {{type: audio_in, path: {CLIP}}}"], "one rate"),
        (
            ["a: {type: add, in: [x, b]}", "b: {type: gain, in: a}"],
            "loop through 'a', 'b' has no delay",
        ),
        (["a: {type: delay, in: [x, a]}"], "wider each time round"),
        (["y: {type: lms, in: x, target: x}"], "target leaks"),
        (["g: {type: gain, in: x, factor: 2}", "y: {type: rls, in: x, target: g}"], "target leaks"),
        (
            [
                "d: {type: delay_line, in: x, taps: 3, first: 0}",
                "t: {type: fenn, in: d}",
                "y: {type: iir_combiner, in: t, target: x}",
            ],
            "target leaks",
        ),
        (
            [
                "y: {type: rls, in: x}",
                "z: {type: add, in: [y, y.error]}",
                "m: {type: metrics, target: x, prediction: z}",
            ],
            "target leaks",
        ),
        (
            [
                STEREO,
                "a: {type: select, in: two, channels: 2}",
                "y: {type: nlms, in: two, target: a}",
            ],
            r"depends on 'two\[2\]'",
        ),
        (
            [
                "y: {type: prnn_module, in: x, lag: 2}",
                "m: {type: metrics, target: x, prediction: y}",
            ],
            "'samples: 2'",
        ),
        *(
            (
                [
                    *nodes,
                    "d: {type: delay, in: x, samples: 3}",
                    "m: {type: metrics, target: d, prediction: y}",
                ],
                "target leaks: it is 'x' delayed by 3",
            )
            for nodes in (
                ["y: {type: rls, in: x, target: d}"],
                ["y: {type: rls, in: x}"],
                ["y: {type: delay, in: x, samples: 3}"],
                ["e: {type: delay, in: x, samples: 2}", "y: {type: auto, in: e}"],
                ["e: {type: fir, in: x, weights: [0, 1]}", "y: {type: kalman, in: d, base: e}"],
                [
                    "u: {type: prnn_module, in: x}",
                    "y: {type: prnn_module, in: x, lag: 3, upstream: u}",
                ],
            )
        ),
        (["y: {type: audio_in, path: absent.wav}"], "cannot read 'absent.wav'"),
        (["y: {type: raw_out, in: x, path: ./out.csv}"], "both write"),
        (["y: {type: csv_in, path: out.csv}"], "would overwrite"),
        (["y: {type: csv_out, in: x, path: graph.yaml}"], "would overwrite"),
        (["y: {type: csv_out, in: x, path: absent/a.csv}"], "folder does not exist"),
        (["y: {type: audio_out, in: x, path: a.wave}"], "did you mean '.wav'"),
    ],
)
def test_bad_graph(nodes, message):
    Path("out.csv").write_text("1\n2\n")
    error = refusal("run", graph(SOURCE, SINK, *nodes))
    assert re.match(r"graph.yaml:\d+:\d+: ", error)
    assert re.search(message, error)
    assert sorted(os.listdir()) == ["graph.yaml", "out.csv"]
    assert Path("out.csv").read_text() == "1\n2\n"


@pytest.mark.parametrize(
    "nodes",
    [
        [
            STEREO,
            "a: {type: select, in: two, channels: 1}",
            "b: {type: select, in: two, channels: 2}",
            "y: {type: nlms, in: a, target: b}",
        ],
        [
            "y: {type: prnn_module, in: x, lag: 2}",
            "d: {type: delay, in: x, samples: 2}",
            "m: {type: metrics, target: d, prediction: y}",
        ],
        [
            "d: {type: delay_line, in: x, taps: 3, first: 0}",
            "s: {type: select, in: d, channels: [2, 3]}",
            "y: {type: rls, in: s, target: x}",
        ],
        ["m: {type: snr, target: x, estimate: x}"],
        [
            "d: {type: delay, in: x, samples: 3}",
            "y: {type: rls, in: x, target: d}",
            "m: {type: snr, target: d, estimate: y}",
        ],
        [
            "d: {type: delay, in: x, samples: 3}",
            "y: {type: auto, in: d}",
            "m: {type: metrics, target: d, prediction: y}",
        ],
        [
            "d: {type: delay, in: x, samples: 3}",
            "u: {type: prnn_module, in: x, lag: 4}",
            "y: {type: prnn_module, in: x, lag: 3, upstream: u}",
            "m: {type: metrics, target: d, prediction: y}",
        ],
    ],
)
def test_what_only_looks_like_a_leak_loads(nodes):
    assert b"ok" in foreflow("check", graph(SOURCE, *nodes)).stdout


def test_subgraph_that_includes_itself():
    Path("a.yaml").write_text(
        "inputs: [in]\noutputs: {out: b}\nnodes: {b: {type: ./a.yaml, in: in}}"
    )
    assert "includes itself" in refusal("run", graph(SOURCE, "y: {type: a.yaml, in: x}"))


@pytest.mark.parametrize(
    "words, message",
    [
        (["rn"], "did you mean 'run'"),
        (["run", "graph.yaml", "--threads", "0"], "from 1 to"),
        (["run", "graph.yaml", "--set", "x.shap=sine"], "did you mean 'shape'"),
        (["run", "graph.yaml", "--set", "xx.shape=sine"], "did you mean 'x'"),
        (["run", "graph.yaml", "--set", "input=a.wav"], "no parameter 'input'"),
        (["run", "graph.yaml", "--summary", "out.csv"], "both write"),
        (["run", "library/speech"], "this is a subgraph"),
        (["predict", "graph.yaml", "-o", "graph.yaml"], "would overwrite"),
        (["compare", CLIP, "--with", "rsl"], "did you mean 'rls'"),
    ],
)
def test_bad_command_line(words, message):
    graph(SOURCE, SINK)
    assert message in refusal(*words)


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (2, 2))


def doubling_subgraphs():
    for level in range(15):
        inner = f"{level + 1}.yaml" if level < 14 else "gain"
        Path(f"{level}.yaml").write_text(
            f"inputs: [in]\noutputs: {{out: b}}\n"
            f"nodes: {{a: {{type: {inner}, in: in}}, b: {{type: {inner}, in: a}}}}"
        )
    return ["y: {type: 0.yaml, in: x}"]


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "nodes",
    [
        lambda: ["y: {type: prnn, in: x, neurons: 100000}"],
        lambda: ["y: {type: nlms, in: x, order: 1e9}"],
        lambda: ["y: {type: rls, in: x, order: 10000}"],
        lambda: ["y: {type: delay, in: x, samples: 1000h}"],
        lambda: ["y: {type: rbf, in: x, centres: 1e12}"],
        lambda: [
            "d: {type: delay_line, in: x, taps: 100}",
            "y: {type: volterra, in: d, degree: 20}",
        ],
        lambda: ["w: {type: signal, channels: 60000}", "y: {type: auto, in: w}"],
        lambda: ["w: {type: signal, channels: 60000}", "y: {type: prnn, in: w, neurons: 3}"],
        lambda: [f"n{i}: {{type: gain, in: x}}" for i in range(10001)],
        lambda: ["a0: &a0 [x, x]"] + [f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]" for i in range(1, 29)],
        lambda: ["#" + "x" * (1 << 20)],
        doubling_subgraphs,
    ],
)
def test_past_a_limit(nodes):
    assert "limit" in refusal("run", graph(SOURCE, *nodes()), preexec_fn=capped)


@pytest.mark.unsanitized
def test_endless_line():
    assert "limit" in refusal("predict", "-", stdin=b"1," * (1 << 21), preexec_fn=capped)


@pytest.mark.parametrize("rate", [(), ("--rate", 0.25)])
def test_default_that_is_a_time_is_called_so(rate):
    Path("in.csv").write_text("x\n1\n2\n3\n")
    assert "the default 'shortest'" in refusal("predict", "in.csv", "--with", "match", *rate)
