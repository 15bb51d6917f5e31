"""Default settings in rough conditions."""

import numpy as np
import pytest

import foreflow

from ..support.program import OTHER_CLIP, gain, read_wav

RATE = 16000
SPEECH = read_wav(OTHER_CLIP)[:32000] / 32768
PREDICTORS = [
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
    "speech_fast",
    "speech",
    "series",
]
every_predictor = pytest.mark.parametrize("predictor", PREDICTORS)


def predict(x, predictor):
    y = foreflow.predict(x, predictor, rate=RATE)
    assert np.isfinite(y).all()
    return y


@every_predictor
def test_speech_after_an_ordeal_scores_as_it_does_alone(predictor):
    frames = (2 if predictor == "series" else 30) * RATE
    ordeals = {
        "silence": np.r_[SPEECH[:9000], np.zeros(frames)],
        "tone": 0.5 * np.sin(0.17 * np.arange(frames)),
        "constant": np.full(frames, 0.5),
        "clipping": np.clip(100 * SPEECH, -1, 1),
        "quieter": SPEECH / 1000,
        "louder": SPEECH * 1000,
        "gap": np.r_[SPEECH[:9000], np.full(RATE, np.nan)],
    }
    settled = RATE // 10
    alone = gain(SPEECH[settled:], predict(SPEECH, predictor)[settled:])
    for name, ordeal in ordeals.items():
        after = predict(np.r_[ordeal, SPEECH], predictor)[len(ordeal) + settled :]
        assert gain(SPEECH[settled:], after) == pytest.approx(alone, abs=1), name


@every_predictor
def test_onsets_out_of_digital_silence_cause_no_burst(predictor):
    words = np.split(SPEECH[4000:28000], 8)
    gated = np.concatenate([np.r_[np.zeros(4000), word] for word in words])
    # No predictor can foresee a cut, so the cuts themselves set the scale of the errors.
    assert abs(gated - predict(gated, predictor)).max() < 3 * abs(np.diff(gated)).max()


@every_predictor
def test_level_and_offset_do_not_matter(predictor):
    gains = [
        gain(x[1:], predict(x, predictor)[1:])
        for x in (SPEECH, SPEECH * 32768, SPEECH * 1e-4, SPEECH + 0.25)
    ]
    assert gains == pytest.approx([gains[0]] * 4, abs=0.1)


@every_predictor
def test_white_noise_cannot_be_predicted(predictor):
    x = np.random.default_rng(0).normal(size=30000)
    least = -0.2 if predictor.startswith(("speech", "series")) else -2
    assert least < gain(x, predict(x, predictor)) < 0.05


@pytest.mark.parametrize("predictor", ["lms", "nlms", "rls", "apa", "gngd"])
def test_noise_is_not_learned_while_the_reference_is_silent(predictor):
    random = np.random.default_rng(0)
    reference = np.r_[random.normal(0, 1e-5, 5 * RATE), SPEECH]
    echo = np.convolve(reference, [0, 0.6, -0.3, 0.2])[: len(reference)]
    node = {"type": predictor, "in": "x", "target": "d", "order": 32}
    model = foreflow.Graph(
        {"inputs": ["x", "d"], "outputs": {"out": "y"}, "nodes": {"y": node}}, rate=RATE
    )
    estimate = model.process(reference, echo + random.normal(0, 1e-2, len(echo)))
    assert gain(echo[5 * RATE :], estimate[5 * RATE :]) > 8


def test_auto_learns_a_chaotic_map_that_is_noise_to_a_linear_filter():
    x = [0.3]
    for _ in range(600):
        x.append(3.99 * x[-1] * (1 - x[-1]))
    scores = foreflow.compare(x, ["auto", "rls"], skip=300)
    assert scores["rls"]["gain_db"] < 1 and scores["auto"]["gain_db"] > 20
