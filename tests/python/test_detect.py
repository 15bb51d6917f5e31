import numpy as np
import pytest

import foreflow

T = np.arange(20000)


def noise(frames, seed=1):
    return np.random.default_rng(seed).normal(size=frames)


def alarms(x, **settings):
    return np.flatnonzero(foreflow.detect(x, **settings).flag).tolist()


@pytest.mark.parametrize(
    "x",
    [
        noise(20000),
        noise(20000, 2),
        np.sin(T / 7),
        np.round(np.sin(T * np.pi / 144), 3),
        T % 50,
        T % 720,
        np.maximum(0, np.sin(T * np.pi / 144)),
        T // 144 % 2,
        0 * T + 5,
    ],
    ids=[
        "noise",
        "more noise",
        "tone",
        "rounded day",
        "sawtooth",
        "long sawtooth",
        "solar",
        "square",
        "constant",
    ],
)
def test_nothing_unusual_raises_at_most_three_alarms(x):
    assert len(alarms(x)) <= 3


CYCLES = {
    "sawtooth": lambda phase: phase,
    "decay": lambda phase: np.exp(-4 * phase),
    "duty": lambda phase: phase < 0.15,
    "pulse": lambda phase: np.exp(-((30 * (phase - 0.5)) ** 2)),
}


@pytest.mark.parametrize("shape", CYCLES)
@pytest.mark.parametrize("period, spread", [(63.1416, 0), (144.4, 0), (144.4, 0.01)])
def test_cycle_of_no_whole_period_is_no_news_but_a_change_in_it_is(shape, period, spread):
    t = T[:10000]
    x = CYCLES[shape](t / period % 1) + spread * noise(len(t)) + 0.5 * (t == 9500)
    found = alarms(x)
    assert [row for row in found if row > 3.1 * period] == [9500] and len(found) <= 4


@pytest.mark.parametrize("period", [100, 200, 400])
def test_machine_that_stays_off_is_flagged_within_two_cycles(period):
    t = T[: 22 * period]
    x = 10 * ((t % period < 0.4 * period) & (t < 18 * period)) + 0.2 * noise(len(t))
    (row,) = [row for row in alarms(x) if row > 3.1 * period]
    assert 18 * period <= row < 19.4 * period


def test_flickering_last_digit_soon_becomes_normal():
    found = alarms(20 + np.round(0.2 * noise(20000)))
    assert len([row for row in found if row > 500]) <= 1


@pytest.mark.parametrize("level", [0, 5, -1e9])
@pytest.mark.parametrize("row", [30, 150, 1500])
@pytest.mark.parametrize("size", [1, -1e12])
def test_spike_on_a_constant_is_one_alarm_on_its_row(level, row, size):
    assert alarms(level + size * (T[:2000] == row)) == [row]


@pytest.mark.parametrize("wild", [30, 60, 1e9])
@pytest.mark.parametrize("later", [100, 2000])
@pytest.mark.parametrize("cycle", [0, 15])
def test_wild_value_does_not_hide_a_later_spike(wild, later, cycle):
    x = noise(2600) + cycle * np.sin(T[:2600] / 8)
    x[400] += wild
    x[400 + later] += 20
    assert {400, 400 + later} <= set(alarms(x))


def changed(kind):
    t, x = T[:3000], noise(3000)
    after = t >= 2000
    return {
        "level": x + 2 * after,
        "far level": x + 1e6 * after,
        "more spread": x * (1 + 2 * after),
        "less spread": x * (1 - 0.9 * after),
        "shape": 0.05 * x + np.where(after, np.sin(t / 4), np.sin(t / 8)),
        "stuck": np.where(after & (t < 2024), 0.3, 0.1 * x + np.sin(t * np.pi / 12)),
    }[kind]


@pytest.mark.parametrize(
    "kind", ["level", "far level", "more spread", "less spread", "shape", "stuck"]
)
def test_change_raises_one_alarm_soon(kind):
    # The records of a wider spread take some hundreds of rows to settle.
    end = 2150 if kind == "more spread" else 3000
    (row,) = [row for row in alarms(changed(kind)) if 1000 < row < end]
    assert 2000 <= row < 2000 + (24 if kind == "stuck" else 60)


def test_spike_is_found_after_the_level_has_moved():
    x = noise(3000) + 25 * (T[:3000] >= 2000)
    x[2150] += 20
    assert [row for row in alarms(x) if row > 1000] == [2000, 2150]


def test_alarms_do_not_depend_on_the_units():
    x = changed("level")
    assert alarms(x) == alarms(1e-20 * x) == alarms(1e6 + 1e3 * x)


def test_more_sensitivity_finds_more():
    x = np.random.default_rng(1).standard_t(4, 5000)
    assert len(alarms(x, sensitivity=0.3)) < len(alarms(x)) < len(alarms(x, sensitivity=3))


def test_series_keeps_its_index_and_a_gap_is_no_alarm():
    pd = pytest.importorskip("pandas")
    x = pd.Series(np.sin(T[:1500] / 9) + 0.05 * noise(1500), pd.date_range("2024", periods=1500))
    x.iloc[1200] += 2
    found = foreflow.detect(x.drop(x.index[800:870]))
    assert found.flag[found.flag].index.tolist() == [x.index[1200]]
    assert found.cause[x.index[1200]] == 1


def test_pulses_at_even_intervals_become_routine():
    assert alarms(T[:1500] % 100 == 95) == [95, 195, 295]


def test_larger_pulse_is_no_routine():
    x = noise(3100) + 20 * (T[:3100] % 500 == 0)
    x[3000] = 1e6
    assert 3000 in alarms(x)


@pytest.mark.parametrize("course", [30 * T, 1e4 * np.sin(T * np.pi / 12)], ids=["trend", "cycle"])
def test_spike_is_found_on_a_signal_that_dwarfs_it(course):
    assert 3000 in alarms(course[:3100] + noise(3100) + 30 * (T[:3100] == 3000))


def test_gap_hides_no_wild_value_and_is_none_itself():
    t, x = T[:3000], noise(3000)
    gap = np.where((t >= 2000) & (t < 2100), np.nan, 0)
    assert [row for row in alarms(x + gap + t / 10) if row > 1000] == []
    assert alarms(x + gap + 1000 * (t == 2100))[0] == 2100
    assert 2500 in alarms(np.where(t % 10 == 0, x + 20 * (t == 2500), np.nan))
