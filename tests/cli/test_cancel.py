"""foreflow cancel, and the canceller in graph files."""

from pathlib import Path

import numpy as np
import pytest
from benchmarks.echo_cases import decibels, simulated_room, through

from ..support.program import (
    OTHER_CLIP,
    PROGRAM,
    ROOT,
    VIRTUAL_MIC,
    columns,
    foreflow,
    graph,
    read_wav,
    refusal,
    summary,
    write_wav,
)
from ..support.sound import sox, tool

FAR = read_wav(OTHER_CLIP)
ECHO = np.round(32768 * through(FAR, simulated_room(1, reverberation=0.1), 1000))
LAST = slice(-24000, None)
WORDS = "cancel", "echo.wav", OTHER_CLIP, "-o", "out.wav"


@pytest.fixture(autouse=True)
def echo(scratch):
    write_wav("echo.wav", ECHO)


def cleaned(*words, **options):
    foreflow(*words, **options)
    return read_wav("out.wav").astype(float)


def test_echo_is_removed_and_measured():
    meter = summary(*WORDS)["metrics"]["canceller/meter"]
    assert decibels(ECHO[LAST], read_wav("out.wav")[LAST].astype(float)) > 20
    assert meter["echo_delay"] == 1064 and meter["echo_reduction_db"] > 20


def test_blocks_threads_and_pipes_change_nothing():
    whole = cleaned(*WORDS)
    assert (cleaned(*WORDS, "--block", 61, "--threads", 2) == whole).all()
    for place in (1, 2):
        piped = *WORDS[:place], "-", *WORDS[place + 1 :]
        assert (cleaned(*piped, stdin=Path(WORDS[place]).read_bytes()) == whole).all()


def test_run_that_is_cut_in_two_gives_the_same():
    parts = []
    for part, state in (slice(30001), "--save-state"), (slice(30001, None), "--load-state"):
        files = write_wav("a.wav", ECHO[part]), write_wav("b.wav", FAR[part])
        parts.append(cleaned("cancel", *files, "-o", "out.wav", state, "state"))
    assert (np.concatenate(parts) == cleaned(*WORDS)).all()


def test_reference_may_have_another_rate_and_length_and_more_channels():
    sox(OTHER_CLIP, "-r", 44100, "-c", 2, "far.wav", "pad", 0, 1)
    out = cleaned("cancel", "echo.wav", "far.wav", "-o", "out.wav")
    assert len(out) == len(ECHO) and decibels(ECHO[LAST], out[LAST]) > 20


def test_microphone_is_kept_after_the_reference_has_ended():
    result = summary("cancel", "echo.wav", write_wav("far.wav", FAR[:20000]), "-o", "out.wav")
    assert "taken as silent" in result["warnings"][0]
    assert (read_wav("out.wav")[30000:] == ECHO[30000:]).all()


def test_two_channels_of_one_file():
    both = write_wav("both.wav", np.c_[FAR, ECHO])
    words = "cancel", both, both, "--channel", 2, "--reference-channel", 1, "-o", "out.wav"
    assert (cleaned(*words) == cleaned(*WORDS)).all()


def test_two_columns_of_one_table():
    n = np.arange(3600)
    wanted = 5 + np.sin(n / 100)
    rows = zip(n, wanted + np.sin(0.6 * n + 1), np.sin(0.6 * n))
    lines = [f"2024-01-01 00:{i // 60:02}:{i % 60:02},{a},{b}" for i, a, b in rows]
    Path("t.csv").write_text("\n".join(["time,lead,mains", *lines]))
    words = "cancel", "t.csv", "t.csv", "--column", "lead"
    assert "--reference-column" in refusal(*words)
    done = foreflow(*words, "--reference-column", "mains")
    header, *rows = (line.split(",") for line in done.stdout.decode().splitlines())
    assert header == ["time", "cleaned"] and rows[-1][0] == "2024-01-01 00:59:59"
    assert np.abs(np.array([float(row[1]) for row in rows]) - wanted)[-500:].max() < 0.1
    assert "warning" not in done.stderr


def test_echo_out_of_reach_is_reported():
    write_wav("echo.wav", np.pad(ECHO, (24000, 0))[: len(ECHO)])
    result = summary(*WORDS)
    assert "no echo of the reference was found" in result["warnings"][0]
    assert result["metrics"]["canceller/meter"]["echo_delay"] is None


def test_bad_arguments_are_named_and_nothing_is_lost():
    assert "--order" in refusal(*WORDS, "--order", "long")
    assert "nowhere.wav" in refusal("cancel", "echo.wav", "nowhere.wav")
    assert "would overwrite" in refusal("cancel", OTHER_CLIP, "echo.wav", "-o", "echo.wav")
    assert (read_wav("echo.wav") == ECHO).all()


def test_state_of_the_first_release_carries_on():
    stem = ROOT / "tests/fixtures/echo/first_release"
    done = foreflow("run", f"{stem}.yaml", "--load-state", f"{stem}.state")
    expected = columns(Path(f"{stem}.csv").read_bytes())
    np.testing.assert_allclose(columns(done.stdout), expected, atol=1e-12)


@pytest.mark.unsanitized
def test_live_example_cancels_the_echo_of_a_sound_server():
    """The server's microphone hears its speaker, late and resampled."""
    write_wav("far.wav", np.resize(FAR, 7 * 16000))
    loop_back = 'pactl set-default-source speaker.monitor && exec "$@"'
    example = (ROOT / "graphs/examples/live_cancelling.yaml").read_text()
    raw = "  raw: {type: audio_out, in: [microphone, far_end], path: raw.wav}"
    Path("live.yaml").write_text(example + raw)
    server = VIRTUAL_MIC, write_wav("idle.wav", np.zeros(16)), "sh", "-c", loop_back, "sh"
    tool(*server, PROGRAM, "run", "live.yaml", "--set", "input=far.wav", timeout=60)
    before = read_wav("raw.wav")[::2].reshape(7, -1) / 32768
    after = read_wav("cleaned.wav").reshape(7, -1) / 32768
    # On a busy machine the speaker may skip, and then the echo must be learned again.
    assert max(map(decibels, before, after)) > 12 and np.std(before) > np.std(FAR / 32768) / 2


def test_microphone_is_not_its_own_reference():
    assert (
        "its own reference"
        in foreflow(
            "cancel", "a.wav", write_wav("a.wav", np.arange(99)), "-o", "out.wav", status=2
        ).stderr
    )


def sensor_log(name, values, seconds):
    start = np.datetime64("2024-01-01T00:00:00")
    Path(name).write_text("time,x\n" + "".join(f"{start + s},{values[s]}\n" for s in seconds))
    return name


def test_row_that_is_logged_twice_does_not_put_two_tables_out_of_step():
    cause = np.random.default_rng(1).normal(size=3000)
    sensor = sensor_log("sensor.csv", 2 * cause, sorted([*range(3000), 2900]))
    done = foreflow("cancel", sensor, sensor_log("cause.csv", cause, range(3000)))
    assert max(abs(float(line.split(b",")[1])) for line in done.stdout.splitlines()[-200:]) < 0.2


@pytest.mark.parametrize("start", [0, 700])
def test_two_tables_are_matched_by_their_times(start):
    cause = np.random.default_rng(1).normal(size=6000)
    sensor = sensor_log("sensor.csv", 2 * cause, range(300, 5000))
    done = foreflow("cancel", sensor, sensor_log("cause.csv", cause, range(start, 6000)))
    rows = [line.split(",") for line in done.stdout.decode().splitlines()[1:]]
    assert len(rows) == 4700 and np.std([float(row[1]) for row in rows[-500:]]) < 0.05
    assert "matched to its times" in done.stderr
    earlier = sensor_log("cause.csv", cause, range(200))
    assert "ends before" in refusal("cancel", sensor, earlier)
    both = graph(
        "a: {type: csv_in, path: sensor.csv}",
        "b: {type: csv_in, path: cause.csv}",
        "y: {type: csv_out, in: [a, b], path: both.csv}",
    )
    assert "paired by their places" in foreflow("run", both).stderr
    slower = sensor_log("cause.csv", cause, range(0, 6000, 2))
    assert "2 s apart" in refusal("cancel", sensor, slower)
