"""The figures of docs/accuracy.md, on data that is not part of the project."""

import csv
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from ..support.program import PROGRAM, graph, summary

DATA = Path(os.environ["FOREFLOW_DATA"])
CLIPS = sorted(DATA.glob("speech/*.wav"))


def table(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize(
    "predictor, least",
    [
        ("auto", (18.7, 19.15)),
        ("speech_fast", (15.72, 16.65)),
        ("rls", (14.0, 14.8)),
        ("prnn", (12.0, 12.5)),
    ],
)
def test_mean_gain_on_speech(predictor, least):
    mean = summary("compare", *CLIPS, "--with", predictor, "--skip", 0)["metrics"][predictor]
    assert mean["gain_db"] >= least[0] and mean["segmental_gain_db"] >= least[1]


def test_auto_is_ahead_of_tuned_sac_on_every_clip():
    for sac in table(DATA / "speech/sac.tsv")[:-1]:
        ours = summary("compare", DATA / "speech" / sac["clip"], "--with", "auto", "--skip", 0)[
            "metrics"
        ]["auto"]
        assert ours["gain_db"] > float(sac["tuned_gain_db"])
        assert ours["segmental_gain_db"] > float(sac["tuned_segmental_db"])


def test_auto_is_ahead_of_its_adaptive_stages_on_every_clip():
    clips = *CLIPS, *sorted(DATA.glob("music/*.wav"))
    for entry in summary("compare", *clips, "--with", "auto", "--with", "speech_adaptive")[
        "inputs"
    ]:
        for figure in ("gain_db", "segmental_gain_db"):
            assert entry["metrics"]["auto"][figure] > entry["metrics"]["speech_adaptive"][figure]


def test_santa_fe():
    assert (
        summary("compare", DATA / "series/santafe.dat", "--skip", 1000)["metrics"]["auto"][
            "gain_db"
        ]
        >= 25
    )


@pytest.mark.parametrize(
    "words",
    [
        "co2.csv",
        "sunspots.csv",
        "santafe.dat",
        *(f"cascaded_tanks.csv --column {n}" for n in range(1, 5)),
    ],
)
def test_auto_keeps_up_with_every_other_row(words):
    name, *options = words.split()
    rows = summary("compare", DATA / "series" / name, *options)["metrics"]
    assert rows["auto"]["gain_db"] >= max(row["gain_db"] for row in rows.values()) - 0.2
    assert rows["auto"]["missing"] == (59 if name == "co2.csv" else 0)


def test_adpcm_beats_g721():
    scores = [
        summary("run", "examples/adpcm_encode", "--set", f"input={clip}")["metrics"]["quality"]
        for clip in CLIPS
        if clip.name.startswith("8k")
    ]
    assert np.mean([score["segmental_snr_db"] for score in scores]) >= 25.7 + 2


@pytest.mark.parametrize(
    "entry", table(DATA / "wav-formats/expected.tsv"), ids=lambda entry: entry["file"]
)
def test_wav_format_is_read_right_or_refused(entry):
    path = DATA / "wav-formats" / entry["file"]
    copy = graph(f"x: {{type: audio_in, path: {path}}}", "y: {type: raw_out, in: x, path: '-'}")
    done = subprocess.run([PROGRAM, "run", copy], capture_output=True)
    if entry["sf_frames"] == "-" or "4byte-" in path.name or "inconsistent" in path.name:
        assert done.returncode == 2 and path.name.encode() in done.stderr
        return
    samples = np.frombuffer(done.stdout)
    assert len(samples) == int(entry["sf_frames"]) * int(entry["sf_channels"]), done.stderr
    assert (b"truncated" in done.stderr) == ("early-eof" in path.name)
    if entry["verdict"] == "agree":
        by_sox = subprocess.run(["sox", path, "-t", "f64", "-"], capture_output=True).stdout
        np.testing.assert_allclose(samples.clip(-1, 1), np.frombuffer(by_sox), atol=1e-6)
