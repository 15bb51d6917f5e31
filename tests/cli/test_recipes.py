"""The examples do what docs/recipes.md says."""

from pathlib import Path

import numpy as np

from ..support.program import CLIP, columns, foreflow, graph, summary


def test_echo_cancelling():
    meter = summary("run", "examples/echo_cancelling")["metrics"]["canceller/meter"]
    assert meter["echo_reduction_db"] > 25 and meter["echo_delay"] == 20


def test_noise_cancelling():
    scores = summary("run", "examples/noise_cancelling")["metrics"]
    assert scores["after"]["snr_db"] > scores["before"]["snr_db"] + 18


def test_reference_that_comes_late_gets_advice_that_works():
    path = graph(
        f"echo: {{type: audio_in, path: {CLIP}}}",
        "late: {type: delay, in: echo, samples: 40}",
        "c: {type: canceller, microphone: echo, reference: late, order: 32, step: 1, skip: 1s}",
    )
    assert "delay the microphone by 48 frames" in summary("run", path)["warnings"][0]
    mended = summary("run", path, "--set", "c.delay=48")
    assert mended["warnings"] == [] and mended["metrics"]["c/meter"]["echo_reduction_db"] > 25


def test_linear_identification():
    foreflow("run", "examples/identification")
    found = columns(Path("weights.csv").read_bytes())[-1]
    np.testing.assert_allclose(found, [0.5, -0.4, 0.3, 0.1, 0, 0], atol=0.002)


def test_nonlinear_identification():
    scores = summary("run", "examples/nonlinear_identification")["metrics"]
    assert scores["nonlinear score"]["gain_db"] > scores["linear score"]["gain_db"] + 3


def test_anomalies():
    foreflow("run", "examples/anomaly")
    lines = Path("anomalies.csv").read_text().splitlines()
    days = [line[:10] for line in lines if line.endswith(",1")]
    assert {"2026-02-03", "2026-02-28", "2026-03-23"} <= set(days) and len(days) < 6
