"""The canceller on scenes whose echo is known, with the project's clips in simulated rooms."""

import functools

import numpy as np
import pytest
from benchmarks import echo_cases
from benchmarks.echo_cases import RATE, at_level, decibels, drifting, simulated_room, through

import foreflow

MATERIAL = echo_cases.shipped()
FAR = np.resize(MATERIAL.far, 12 * RATE)
NEAR = np.resize(MATERIAL.near, len(FAR))
NOISE = at_level(MATERIAL.noise[: len(FAR)], -66)
WHITE = np.random.default_rng(1).normal(size=len(FAR))
ECHO = through(FAR, MATERIAL.room)
TONES = echo_cases.tones()


def removed(reference, echo, rest=NOISE, rate=RATE, **settings):
    """In decibels, over the last third."""
    cleaned = foreflow.cancel(echo + rest, reference, rate=rate, **settings)
    last = slice(-len(echo) // 3, None)
    known = ~np.isnan(cleaned[last])
    return decibels(echo[last][known], (cleaned - rest)[last][known])


def metered(reference, microphone, cleaned):
    ports = "reference", "microphone", "cleaned"
    meter = {"type": "echo_meter", **{port: port for port in ports}}
    graph = foreflow.Graph(
        {"inputs": ports, "outputs": {"out": "cleaned"}, "nodes": {"meter": meter}}, rate=RATE
    )
    graph.process(reference, microphone, cleaned)
    (figures,) = graph.metrics.values()
    return figures


@functools.lru_cache
def benchmark():
    return list(echo_cases.cases(MATERIAL))


@pytest.mark.parametrize(
    "row, least", list(enumerate([20, 40, 40, 28, 20, 10, 33, 20, 40, 30, 38]))
)
def test_benchmark(row, least):
    case = benchmark()[row]
    assert case.score(foreflow.cancel(case.microphone, case.reference, rate=RATE)) > least


@pytest.mark.parametrize("rate", [8000, 44100, 48000])
def test_half_a_second_of_delay_is_found_at_any_rate(rate):
    far = np.resize(echo_cases.shipped(rate).far, 10 * rate)
    assert removed(far, through(far, simulated_room(3, rate), rate // 2), 0, rate) > 25


@pytest.mark.parametrize("ppm", [-300, 20, 500])
def test_drift_is_followed(ppm):
    assert removed(FAR, drifting(through(FAR, MATERIAL.room, 1000), ppm)) > 25


def test_delay_that_jumps_is_found_again():
    assert removed(FAR, np.where(np.arange(len(FAR)) > 3 * RATE, np.roll(ECHO, 6000), ECHO)) > 20


def test_soft_saturation_is_learned():
    assert removed(FAR, through(np.tanh(3 * FAR / FAR.max()), MATERIAL.room)) > 25


def test_stereo_reference_and_microphones_with_delays_of_their_own():
    echoes = [
        through(FAR, simulated_room(seed), delay) + through(NEAR, simulated_room(seed + 1), delay)
        for seed, delay in ((4, 0), (6, 5000), (8, 900))
    ]
    echoes = np.transpose(echoes)
    cleaned = foreflow.cancel(echoes, np.c_[FAR, NEAR], rate=RATE)
    for microphone in range(3):
        assert decibels(echoes[-RATE:, microphone], cleaned[-RATE:, microphone]) > 20


@pytest.mark.parametrize("gains", [(1, -1), (1, -0.5, -0.5), (0, 1, -1), (1, -1, -1, 1)])
def test_delay_is_found_when_the_channels_cancel_in_their_sum(gains):
    assert removed(np.outer(FAR, gains), through(FAR, MATERIAL.room, 5000)) > 30


@pytest.mark.parametrize("name", TONES)
def test_tone_is_removed_alone_and_under_a_talker(name):
    echo = through(TONES[name], MATERIAL.room)
    assert removed(TONES[name], echo) > 20
    # By its end that sweep is too fast to follow under a talker, and must only do no harm.
    assert removed(TONES[name], echo, NOISE + NEAR) > (0 if "logarithmic" in name else 12)


@pytest.mark.parametrize("order", [0, 32])
def test_sweep_is_removed_from_a_plain_delay(order):
    sweep = TONES["A linear sweep"]
    assert removed(sweep, through(sweep, [1], 10), order=order) > 28


@pytest.mark.parametrize("far, near", [(1e-40, 1e-40), (32768, 1e-6), (1e-30, 1e30)])
def test_level_does_not_matter(far, near):
    assert removed(far * FAR, near * ECHO, near * NOISE) > removed(FAR, ECHO) - 2


def test_offsets_stay_in_the_microphone_and_do_no_harm():
    assert removed(FAR + 2.5, ECHO, NOISE + 1000) > removed(FAR, ECHO) - 3


@pytest.mark.parametrize("wild", [np.nan, 1e3, 1e50])
def test_one_wild_sample_is_forgotten(wild):
    click = np.where(np.arange(len(FAR)) == RATE, wild, 0)
    assert removed(FAR + click, ECHO) > 25 and removed(FAR, ECHO, NOISE + click) > 25


def test_missing_samples_stay_missing_and_alone():
    gaps = np.where(WHITE > 2.5, np.nan, 0)
    assert (np.isnan(foreflow.cancel(ECHO + gaps, FAR, rate=RATE)) == np.isnan(gaps)).all()
    assert removed(FAR, ECHO, NOISE + gaps) > 25


@pytest.mark.parametrize("rate", [RATE, None])
def test_silent_reference_leaves_every_bit(rate):
    microphone = np.r_[-0.0, NEAR + 3]
    assert foreflow.cancel(microphone, [0], rate=rate).tobytes() == microphone.tobytes()


@pytest.mark.parametrize(
    "reference", [1e-5 * WHITE, FAR, *TONES.values()], ids=["hiss", "headphones", *TONES]
)
def test_talker_is_kept_where_there_is_no_echo(reference):
    change = foreflow.cancel(NEAR, reference, rate=RATE) - NEAR
    assert np.sum(change**2) < 1e-4 * np.sum(NEAR**2)


@pytest.mark.parametrize("hiss", [0, 1e-5])
def test_room_is_remembered_while_only_the_near_end_talks(hiss):
    far = np.r_[FAR, hiss * WHITE, FAR[:RATE]]
    echo = through(far, MATERIAL.room)
    rest = np.pad(NEAR, (len(FAR), RATE)) + np.resize(NOISE, len(far))
    left = foreflow.cancel(echo + rest, far, rate=RATE) - rest
    assert decibels(echo[-RATE:], left[-RATE:]) > 25


@pytest.mark.parametrize("gain", [0, -1, 0.1])
def test_no_tenth_of_a_second_gets_much_louder_when_the_echo_changes(gain):
    change = np.clip((np.arange(len(FAR)) - 6 * RATE) / 1600, 0, 1)
    microphone = (1 + (gain - 1) * change) * ECHO + 10 * NOISE
    cleaned = foreflow.cancel(microphone, FAR, rate=RATE)
    before, after = (np.cumsum(x**2) for x in (microphone, cleaned))
    assert (after[1600:] - after[:-1600] < 2 * (before[1600:] - before[:-1600])).all()


@pytest.mark.parametrize("settings", [{}, {"order": 2}, {"order": 32, "step": 0.01}])
def test_hum_leaves_a_table_that_has_no_rate(settings):
    time = np.arange(5000) / 500
    heartbeat = 100 + np.exp(-((time % 0.8 - 0.4) ** 2) / 2e-4) + np.sin(time)
    mains = 2 * np.pi * 50.1 * time
    assert removed(np.sin(mains), np.sin(mains + 1), heartbeat, None, **settings) > 18


@pytest.mark.parametrize("rate, mains", [(250, 50), (256, 60), (360, 50), (360, 60), (1000, 50)])
def test_weak_hum_leaves_a_heartbeat(rate, mains):
    time = np.arange(20 * rate) / rate
    heartbeat = np.exp(-(((time % 0.83 - 0.3) / 0.012) ** 2)) + 0.01 * WHITE[: len(time)]
    reference, hum = np.sin(2 * np.pi * mains * time), 0.05 * np.cos(2 * np.pi * mains * time)
    assert removed(reference, hum, heartbeat, None) > 22


def test_weights_are_the_impulse_response():
    responses = np.random.default_rng(2).normal(size=(2, 600)) * np.exp(-np.arange(600) / 200)
    causes = WHITE[:96000].reshape(-1, 2) * [1, 1000]
    effect = sum(np.convolve(x, h)[: len(x)] for x, h in zip(causes.T, responses / [[1], [1000]]))
    node = {"type": "fdkf", "in": "causes", "target": "effect", "order": 600}
    outputs = {"out": "f.weights"}
    graph = foreflow.Graph(
        {"inputs": ["causes", "effect"], "outputs": outputs, "nodes": {"f": node}},
        rate=RATE,
        channels=[2, 1],
    )
    for start in range(0, len(effect), 1000):
        weights = graph.process(causes[start : start + 1000], effect[start : start + 1000])[-1]
    np.testing.assert_allclose(weights.reshape(2, -1) * [[1], [1000]], responses, atol=0.01)


@pytest.mark.parametrize("name, value", [("freeze", True), ("step", 0)])
def test_learning_can_be_stopped(name, value):
    graph = foreflow.Graph("canceller", rate=RATE)
    graph.process(ECHO, FAR)
    graph.set(name, value)
    estimate = graph.process_all(-ECHO, FAR)["echo"]
    assert decibels(ECHO[RATE:], (estimate - ECHO)[RATE:]) > 25


def test_result_has_the_shape_of_the_microphone():
    for frames in (0, 10, 1000):
        assert foreflow.cancel(np.ones((100, 3)), np.ones((frames, 2))).shape == (100, 3)


@pytest.mark.parametrize("delay", [0, 2401, 8000])
def test_meter_reads_what_is_left_of_the_echo_whether_or_not_the_talker_is_kept(delay):
    echo, near = through(FAR, MATERIAL.room, delay), NEAR * (np.arange(len(FAR)) > 8 * RATE)
    for kept in (1, 0):
        figures = metered(FAR, echo + near, 0.03 * echo + kept * near)
        assert figures["echo_delay"] == delay + RATE // 250
        assert figures["echo_reduction_db"] == pytest.approx(30.5, abs=3)


@pytest.mark.parametrize(
    "reference, microphone",
    [(0 * FAR, NEAR), (FAR, NEAR), (FAR, through(FAR, MATERIAL.room, 24000))],
    ids=["silent", "no echo", "out of range"],
)
def test_meter_says_when_it_cannot_tell(reference, microphone):
    figures = metered(reference, microphone, 0.01 * microphone)
    assert figures == {"echo_delay": None, "echo_reduction_db": None, "scored": 0}


def test_dated_series_are_matched_by_time_and_keep_their_index():
    pd = pytest.importorskip("pandas")
    times = pd.date_range("2024", periods=4000, freq="s")
    cause = pd.Series(np.random.default_rng(1).normal(size=4000), times)
    sensor = 2 * cause.iloc[100:].drop(times[500:520])
    cleaned = foreflow.cancel(sensor, cause.iloc[::-1], order=8)
    assert cleaned.index.equals(sensor.index) and cleaned.iloc[-500:].std() < 0.01
    with pytest.raises(foreflow.Refusal, match="no times in common"):
        foreflow.cancel(sensor, cause.iloc[:50])
