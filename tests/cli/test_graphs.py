"""The graph format, and the graphs that are shipped."""

import json
import os
import subprocess
from pathlib import Path

import jsonschema
import numpy as np
import pytest
import yaml

from ..support.program import CLIP, ROOT, columns, foreflow, graph, summary

SHIPPED = sorted(ROOT.glob("graphs/*/*.yaml"))
ON_FILES = [
    path
    for path in SHIPPED
    if path.parent.name != "library"
    and path.stem not in ("live", "live_cancelling", "record", "network")
]
RAMP = "x: {type: signal, shape: ramp, frames: 4, offset: 1}"
PRINT = "out: {type: csv_out, in: y, path: '-'}"


def named(path):
    return f"{path.parent.name}/{path.stem}"


@pytest.mark.parametrize("path", ON_FILES, ids=named)
def test_same_bits_for_every_block_and_thread_count(path):
    description = yaml.safe_load(path.read_text())
    for name, value in description["params"].items():
        if str(value).startswith("../"):
            description["params"][name] = str(path.parent / value)
    streams = [
        name
        for name, node in description["nodes"].items()
        if not node["type"].endswith(("_out", "_check"))
    ]
    description["nodes"]["all"] = {"type": "raw_out", "in": streams, "path": "all.f64"}
    for node in description["nodes"].values():
        if "pretrain_epochs" in node:
            node["pretrain_epochs"] = 3
    Path("graph.yaml").write_text(json.dumps(description))
    length = [] if "csv_in" in path.read_text() else ["--duration", 0.3]
    outputs = set()
    for block, threads in ((1, 1), (7, 2), (4096, 1), (4096, 2), (1, 2), (7, 1)):
        foreflow("run", "graph.yaml", "--block", block, "--threads", threads, *length)
        outputs.add(Path("all.f64").read_bytes())
    assert len(outputs) == 1 and len(outputs.pop()) > 10_000


@pytest.mark.parametrize(
    "nodes, expected",
    [
        (["y: {type: gain, in: x, factor: 010, divisor: 2, offset: 1}"], [[6], [11], [16], [21]]),
        (["y: {type: delay, in: x, samples: 0.125ms}"], [[0], [0], [1], [2]]),
        (["y: {type: delay_line, in: x, taps: 2, first: 0}"], [[1, 0], [2, 1], [3, 2], [4, 3]]),
        (["y: {type: delay_line, in: x, taps: 2, first: 2}"], [[0, 0], [0, 0], [1, 0], [2, 1]]),
        (["y: {type: multiply, in: [x, x, x]}"], [[1], [8], [27], [64]]),
        (["y: {type: fir, in: x, weights: [1, -2]}"], [[1], [0], [-1], [-2]]),
        (
            ["c: {type: clip, in: x, limit: 2}", "y: {type: select, in: [x, c], channels: [2, 1]}"],
            [[1, 1], [2, 2], [2, 3], [2, 4]],
        ),
        (["d: {type: delay, in: y}", "y: {type: add, in: [x, d]}"], [[1], [3], [6], [10]]),
        (
            ["y: {type: volterra, in: x, degree: 3, scaling: none}"],
            np.vander([1, 2, 3, 4], 4, True),
        ),
        (
            ["y: {type: rbf, in: x, centres: [2], width: 1, scaling: none}"],
            [[1, np.exp(-((x - 2) ** 2) / 2)] for x in (1, 2, 3, 4)],
        ),
    ],
)
def test_small_nodes(nodes, expected):
    np.testing.assert_allclose(
        columns(foreflow("run", graph(RAMP, PRINT, *nodes)).stdout), expected
    )


@pytest.mark.parametrize("taps", [1, 3, 4, 7, 8, 9, 16, 21])
def test_delay_line_of_any_length(taps):
    x = np.arange(1.0, 1501)
    x.tofile("x.f64")
    nodes = (
        "x: {type: raw_in, path: x.f64, format: f64}",
        f"y: {{type: delay_line, in: x, taps: {taps}}}",
    )
    expected = np.maximum(x[:, None] - np.arange(1, taps + 1), 0)
    np.testing.assert_array_equal(columns(foreflow("run", graph(*nodes, PRINT)).stdout), expected)


def test_subgraph_paths_params_and_channels():
    os.makedirs("project/parts")
    Path("project/in.csv").write_text("a,b\n1,10\n2,20\n")
    Path("project/parts/scale.yaml").write_text(
        "params: {by: 2}\nper_channel: true\ninputs: [in]\noutputs: {out: g}\n"
        "nodes: {g: {type: gain, in: in, factor: $by}}"
    )
    path = graph(
        "x: {type: csv_in, path: in.csv, column: [B, 1]}",
        "y: {type: parts/scale.yaml, in: x, by: 3, g.offset: 1}",
        PRINT,
        name="project/g.yaml",
    )
    assert foreflow("run", path).stdout == b"y[1]/g,y[2]/g\n31,4\n61,7\n"
    changed = foreflow("run", path, "--set", "y.by=1", "--set", "y.g.offset=0")
    assert columns(changed.stdout).tolist() == [[10, 1], [20, 2]]


def test_shorter_source_cuts_off_the_longer_and_says_so():
    result = summary(
        "run", graph(RAMP, "z: {type: signal, frames: 9}", "y: {type: add, in: [x, z]}", PRINT)
    )
    assert result["frames"] == 4
    assert result["warnings"] == ["'z' was cut off after 4 frames, because a shorter source ended"]


@pytest.mark.parametrize("measure", ["mean_square", "variance"])
def test_metrics_agree_with_their_definitions(measure):
    result = summary(
        "run",
        graph(
            f"x: {{type: audio_in, path: {CLIP}}}",
            "p: {type: nlms, in: x}",
            "q: {type: gain, in: p, offset: 0.01}",
            f"m: {{type: metrics, target: x, prediction: q, skip: 100, error_power: {measure}}}",
            "out: {type: raw_out, in: [x, q, m], path: out.f64}",
        ),
    )["metrics"]["m"]
    x, prediction, running = np.fromfile("out.f64").reshape(-1, 3)[100:].T
    error = x - prediction

    def ratio(x, error):
        noise = error.var(axis=-1) if measure == "variance" else np.mean(error**2, axis=-1)
        return 10 * np.log10(x.var(axis=-1) / noise)

    segments, errors = (signal[: len(x) // 320 * 320].reshape(-1, 320) for signal in (x, error))
    counted = segments.var(axis=1) >= segments.var(axis=1).max() * 1e-4
    assert 8 < result.pop("bits_per_sample") < 16  # test_lossless.py checks its value
    assert result == pytest.approx(
        {
            "gain_db": ratio(x, error),
            "mse": np.mean(error**2),
            "scored": len(x),
            "segmental_gain_db": np.mean(ratio(segments, errors)[counted]),
            "missing": 0,
        }
    )
    assert running[999] == pytest.approx(ratio(x[:1000], error[:1000]))


def test_schema_accepts_the_shipped_graphs_and_no_slips():
    validator = jsonschema.Draft7Validator(json.loads(foreflow("schema").stdout))
    for path in SHIPPED:
        validator.validate(yaml.safe_load(path.read_text()))
    for node in (
        {"type": "rsl"},
        {"type": "rls", "in": "x", "oder": 1},
        {"type": "rls"},
        {"type": "rls", "in": "x", "forgetting": 2},
    ):
        assert not validator.is_valid({"nodes": {"y": node}})


def test_draw_shows_threads_and_keeps_names_as_text():
    picture = foreflow("draw", "examples/pipeline", "--threads", 2).stdout
    assert b'label="thread 2"' in picture
    name = 'a"]; b [label=\\N &lt;'.replace("[", "(")
    picture = foreflow("draw", graph(f"'{name}': {{type: signal}}")).stdout
    drawn = json.loads(subprocess.check_output(["dot", "-Tjson"], input=picture))["objects"]
    assert [step["text"] for step in drawn[-1]["_ldraw_"] if "text" in step] == [name, "signal"]


def test_reference_page_is_current():
    assert foreflow("nodes", "--markdown").stdout == (ROOT / "docs/nodes.md").read_bytes()


@pytest.mark.parametrize("threads", [1, 2])
def test_unread_source_changes_no_score(threads):
    nodes = (
        f"x: {{type: audio_in, path: {CLIP}}}",
        "p: {type: rls, in: x}",
        "m: {type: metrics, target: x, prediction: p}",
    )
    alone = summary("run", graph(*nodes))["metrics"]
    result = summary("run", graph("tone: {type: signal}", *nodes), "--threads", threads)
    assert result["metrics"] == alone


@pytest.mark.parametrize("predictor", ["auto", "cern", "previous"])
def test_output_of_a_subgraph_is_one_stream(predictor):
    path = graph(
        "a: {type: signal, shape: noise, frames: 50}",
        "b: {type: signal, shape: ramp}",
        "x: {type: gain, in: [a, b]}",
        f"p: {{type: {predictor}, in: [a, b]}}",
        "whole: {type: add, in: [p, p.error]}",
        "rest: {type: subtract, in: [x, p]}",
        "out: {type: csv_out, in: [x, whole, p.error, rest], path: '-'}",
    )
    x, whole, error, rest = np.split(columns(foreflow("run", path).stdout), 4, axis=1)
    assert x.shape == (50, 2)
    np.testing.assert_allclose(whole, x, atol=1e-12)
    np.testing.assert_array_equal(rest, error)


def test_many_channels_are_each_predicted_alone():
    def last_channel(channels, predictor):
        x = np.sin(np.arange(40.0)[:, None] * np.arange(65 - channels, 65))
        path = graph(
            f"x: {{type: raw_in, path: '-', channels: {channels}}}",
            f"p: {{type: {predictor}, in: x}}",
            "y: {type: cern, in: p}",
            PRINT,
        )
        return columns(foreflow("run", path, stdin=x.tobytes()).stdout)[:, -1].tolist()

    assert last_channel(24, "auto") == last_channel(1, "auto")
    assert last_channel(64, "cern") == last_channel(1, "cern")


def test_state_does_not_depend_on_the_block_when_a_source_is_cut_off():
    path = graph(
        RAMP,
        "hiss: {type: signal, shape: noise}",
        "p: {type: rls, in: hiss}",
        "y: {type: add, in: [x, p]}",
        PRINT,
    )
    foreflow("run", path, "--block", 1, "--save-state", "a")
    foreflow("run", path, "--block", 64, "--save-state", "b")
    assert Path("a").read_bytes() == Path("b").read_bytes()


@pytest.mark.parametrize(
    "node, valid",
    [
        ({"type": "auto", "in": "x", "bogus": 1}, False),
        ({"type": "auto"}, False),
        ({"type": "canceller", "in": "x"}, False),
        ({"type": "auto", "in": "x", "slow.order": 8}, True),
        ({"type": "cern", "in": "x", "taps": 3}, True),
    ],
)
def test_schema_knows_the_library_graphs(node, valid):
    validator = jsonschema.Draft7Validator(json.loads(foreflow("schema").stdout))
    assert validator.is_valid({"nodes": {"p": node}}) == valid
