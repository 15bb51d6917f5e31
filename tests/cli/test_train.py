"""`foreflow train`, and the use of what it writes."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from ..support.program import (
    CLIP,
    PROGRAM,
    ROOT,
    foreflow,
    read_wav,
    refusal,
    started,
    summary,
    wait_for,
    write_wav,
)

GRAPH = """params: {weights: none}
inputs: [in]
outputs: {out: network}
nodes:
  quick: {type: nlms, in: in, order: 4}
  slow: {type: rls, in: in, order: 4}
  network: {type: trained_prnn, in: [slow, quick], target: in, weights: $weights, units: 16}
"""
WORDS = "train", "g.yaml", "seen.csv"


@pytest.fixture(autouse=True)
def henon_map():
    """No linear filter can predict it."""
    x = [0.1, 0.2]
    for _ in range(4000):
        x.append(1 - 1.4 * x[-1] ** 2 + 0.3 * x[-2])
    np.savetxt("seen.csv", x[:3000])
    np.savetxt("unseen.csv", x[3000:])
    Path("g.yaml").write_text(GRAPH)


def gain_with(weights):
    rows = summary("compare", "unseen.csv", "--with", f"g.yaml:weights={weights}", "--skip", 100)
    return next(row["gain_db"] for name, row in rows["metrics"].items() if name != "previous")


@pytest.mark.unsanitized
def test_trained_graph_beats_its_untrained_self():
    done = foreflow(*WORDS, "--frames", 1e6, "-o", "a.w")
    assert "validation" in done.stderr and b"weights=a.w" in done.stdout
    assert gain_with("a.w") > gain_with("none") + 6
    assert not Path("a.w.resume").exists()


def test_seed_decides_the_weights_and_threads_do_not():
    def weights(*words):
        foreflow(*WORDS, "--frames", 20000, "-o", "a.w", *words)
        return Path("a.w").read_bytes()

    assert weights("--threads", 1) == weights("--threads", 3) != weights("--seed", 2)


@pytest.mark.unsanitized
def test_interrupted_training_keeps_its_best_and_carries_on():
    words = *WORDS, "--frames", "2000000"
    foreflow(*words, "-o", "whole.w")
    with started(PROGRAM, *words, "-o", "a.w") as process:
        wait_for(Path("a.w.resume").exists)
        process.terminate()
        assert process.wait(20) == 143 and b"best weights so far" in process.stderr.read()
    assert gain_with("a.w") > gain_with("none")
    assert "other inputs or settings" in refusal(*words, "--seed", 2, "-o", "a.w")
    assert "Carrying on" in foreflow(*words, "-o", "a.w").stderr
    assert Path("a.w").read_bytes() == Path("whole.w").read_bytes()


def test_weights_of_format_1_still_load():
    assert gain_with(ROOT / "tests/fixtures/weights/version1.weights") > gain_with("none") + 6


@pytest.mark.parametrize(
    "source, reason",
    [
        (ROOT / "graphs/library/audio1.weights", "has 48 units, not 16"),
        (CLIP, "not a foreflow weights file"),
        ("absent.w", "absent.w"),
    ],
)
def test_unfit_weights_are_refused(source, reason):
    assert reason in refusal("compare", "unseen.csv", "--with", f"g.yaml:weights={source}")


def test_weights_for_another_list_of_predictions_are_refused():
    small = ROOT / "tests/fixtures/weights/version1.weights"
    assert "trained on 2 predictions" in refusal("compare", CLIP, "--with", f"auto:weights={small}")


def test_state_goes_with_the_content_of_the_weights():
    shutil.copy(ROOT / "graphs/library/audio1.weights", "copy.w")
    words = "predict", CLIP, "--duration", 0.05, "--with"
    foreflow(*words, "auto:weights=copy.w", "--save-state", "state")
    os.rename("copy.w", "moved.w")
    foreflow(*words, "auto:weights=moved.w", "--load-state", "state")
    assert "weights of" in refusal(*words, "auto:weights=none", "--load-state", "state")


@pytest.mark.parametrize(
    "words, reason",
    [
        (("rls", "seen.csv", "-o", "a.w"), "no node to train"),
        (("g.yaml", "-", "-o", "a.w"), "more than once"),
        (("g.yaml", "seen.csv", "-o", "seen.csv"), "seen.csv"),
        (("g.yaml", "seen.csv", "-o", "-"), "name a file"),
        (("writer.yaml", "seen.csv", "-o", "a.w"), "log"),
    ],
)
def test_refusals(words, reason):
    Path("writer.yaml").write_text(GRAPH + "  log: {type: csv_out, in: in, path: log.csv}")
    assert reason in refusal("train", *words)
    assert not Path("a.w").exists() and not Path("log.csv").exists()


@pytest.mark.unsanitized
def test_digital_silence_does_not_decide_the_score():
    path = write_wav("padded.wav", np.r_[read_wav(CLIP)[:20000], np.zeros(3000)])
    table = foreflow("train", "auto", path, "--frames", 1000, "-o", "a.w").stdout
    assert 0 < float(table.split(b"held out")[1].split()[0]) < 3
