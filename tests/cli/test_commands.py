"""compare, predict, sweep, tune and papers."""

import csv
import io
import re
import resource
from pathlib import Path

import numpy as np
import pytest

from ..support.program import (
    CLIP,
    OTHER_CLIP,
    columns,
    foreflow,
    gain,
    read_wav,
    refusal,
    summary,
    write_wav,
)


@pytest.fixture
def short():
    return write_wav("short.wav", read_wav(CLIP)[6000:12000])


def test_compare_ranks_and_always_has_the_baseline(short):
    result = summary(
        "compare", short, "--with", "rls:order=8,forgetting=0.995", "--with", "papers/lms"
    )
    assert list(result["metrics"]) == ["rls:order=8,forgetting=0.995", "lms", "previous"]
    x = read_wav(short).astype(float)
    assert result["metrics"]["previous"]["gain_db"] == pytest.approx(gain(x[1:], x[:-1]))
    table = foreflow("compare", short).stdout.decode().splitlines()[2:]
    gains = [float(line.split()[1]) for line in table]
    assert table[0].startswith("auto") and gains == sorted(gains, reverse=True)


def test_compare_averages_several_inputs():
    result = summary("compare", CLIP, OTHER_CLIP, "--with", "nlms")
    each = [one["metrics"]["nlms"]["gain_db"] for one in result["inputs"]]
    assert result["metrics"]["nlms"]["gain_db"] == pytest.approx(np.mean(each))


def test_predict_writes_sound(short):
    foreflow("predict", short, "--with", "rls", "-o", "prediction.wav")
    foreflow("predict", short, "--with", "rls", "-o", "residual.wav", "--residual")
    assert gain(read_wav(short), read_wav("prediction.wav")) > 10
    np.testing.assert_allclose(
        read_wav("prediction.wav") + read_wav("residual.wav"), read_wav(short), atol=1
    )


@pytest.mark.parametrize(
    "start, slope, count", [(0, 1, 200), (1, 1, 12), (500, -3, 60), (0, 1e-6, 100)]
)
def test_ramp_forecast(start, slope, count):
    ramp = start + slope * np.arange(count + 3)
    rows = "".join(f"{value}\n" for value in ramp[:count]).encode()
    ahead, forecast = columns(foreflow("predict", "-", "--ahead", 3, stdin=rows).stdout).T[:2]
    assert ahead.tolist() == [1, 2, 3]
    np.testing.assert_allclose(forecast, ramp[count:], atol=abs(slope) / 10)


def test_sweep_gives_a_row_for_each_run_and_reports_a_bad_file_in_its_own(short):
    Path("=bad.wav").write_text("not sound")
    words = (
        "sweep",
        "rls",
        short,
        "=bad.wav",
        "--grid",
        "order=4:12:4",
        "--grid",
        "forgetting=0.99,1",
    )
    table = foreflow(*words).stdout
    rows = list(csv.DictReader(io.StringIO(table.decode())))
    assert [(row["order"], row["forgetting"]) for row in rows[:3]] == [
        ("4", "0.99"),
        ("4", "1"),
        ("8", "0.99"),
    ]
    assert [bool(row["error"]) for row in rows] == [False] * 6 + [True] * 6
    assert rows[-1]["file"] == "'=bad.wav"
    alone = summary("predict", short, "--with", "rls:order=8,forgetting=0.99")["metrics"]["score"]
    assert float(rows[2]["gain_db"]) == alone["gain_db"]
    assert foreflow(*words, "--threads", 1).stdout == table
    assert "did you mean 'order'" in refusal("sweep", "rls", short, "--grid", "oder=1,2")


@pytest.mark.parametrize("predictor", ["nlms:step=0.01", "cern", "papers/rls"])
def test_tune_reports_the_held_out_score_of_the_graph_that_it_writes(predictor, short):
    text = foreflow("tune", predictor, short, "--budget", 12, "-o", "best.yaml").stdout.decode()
    before, after = map(float, re.search(r"tuned on +(\S+) +(\S+)", text).groups())
    assert after > before
    held_out = summary("compare", short, "--with", "best.yaml", "--skip", 4000)["metrics"]["best"]
    assert float(re.search(r"held out +\S+ +(\S+)", text)[1]) == pytest.approx(
        held_out["gain_db"], abs=0.006
    )


@pytest.mark.unsanitized
def test_papers_measures_influences_within_their_bound(short):
    text = foreflow("papers", short).stdout.decode()
    assert all(
        title in text for title in ("Table I", "against emphasis", "number of modules", "Table 1")
    )
    rows = re.findall(r"^[2-5] +(0\.\d{5}) +0\.\d{5} +(\d\.\d{5})$", text, re.MULTILINE)
    assert len(rows) == 4 and all(0 < float(seen) <= float(bound) for seen, bound in rows[:2])


def test_profile_names_each_nodes_thread():
    text = foreflow("run", "examples/pipeline", "--threads", 2, "--profile").stdout.decode()
    assert re.search(r"m5 +prnn_module +thread 1 +\d", text) and re.search(
        r"m1 +prnn_module +thread 2 +\d", text
    )
    assert "thread 2 waited" in text


def test_constant_error_counts_against_a_predictor():
    Path("counter.csv").write_text("".join(f"{n}\n" for n in range(1000)))
    rows = summary("compare", "counter.csv")["metrics"]
    assert rows["previous"]["gain_db"] == pytest.approx(10 * np.log10(np.var(np.arange(1, 1000))))
    ranked = [
        line.split()[0]
        for line in foreflow("compare", "counter.csv").stdout.decode().splitlines()[2:]
    ]
    assert ranked == sorted(rows, key=lambda name: rows[name]["mse"]) and ranked[0] != "previous"


@pytest.mark.parametrize("figure", ["gain_db", "segmental_gain_db"])
def test_tune_removes_an_offset(figure, short):
    Path("biased.yaml").write_text(
        "inputs: [in]\noutputs: {out: y}\nnodes:\n"
        "  p: {type: rls, in: in}\n  y: {type: gain, in: p, offset: 0.1}"
    )
    text = foreflow(
        "tune", "biased.yaml", short, "--param", "y.offset=-0.1:0.3", "--for", figure
    ).stderr
    assert abs(float(re.search(r"y.offset = (\S+)", text)[1])) < 0.005


def test_perfect_predictor_comes_first():
    table = foreflow("compare", "-", "--with", "lms:scaling=none", stdin=b"3\n" * 50).stdout
    assert table.decode().splitlines()[2].startswith("previous")


def test_compare_takes_many_channels():
    wide = write_wav("wide.wav", np.resize(read_wav(CLIP)[6000:], (100, 64)))
    assert summary("compare", wide)["metrics"]["cern"]["scored"] == 99 * 64


@pytest.mark.parametrize(
    "words", ["sweep nlms {} --grid order=2,3", "tune nlms {}", "papers {}", "compare {} {}"]
)
def test_pipe_is_not_shared_between_runs(words):
    message = refusal(*words.replace("{}", "/dev/stdin").split(), stdin=b"1\n2\n" * 100)
    assert "more than once" in message or "both read" in message


@pytest.mark.parametrize("words", ["tune nlms cut.wav --budget 3", "sweep nlms cut.wav"])
def test_searches_pass_on_the_readers_warnings(words, short):
    Path("cut.wav").write_bytes(Path(short).read_bytes()[:5000])
    assert "truncated" in foreflow(*words.split()).stderr


@pytest.mark.parametrize("name", ["canceller", "metrics", "signal"])
def test_what_is_no_predictor_is_called_so(name, short):
    assert f"'{name}' is not a predictor" in refusal("sweep", name, short)


def test_serve_does_not_take_a_file_for_its_port():
    write_wav("tiny.wav", read_wav(CLIP)[6000:6100])
    assert "Dashboard" in foreflow("compare", "--serve", "tiny.wav", "--with", "rls").stderr
    assert "from 0 to 65535" in refusal("compare", "--serve", 70000, "tiny.wav")


@pytest.mark.unsanitized
def test_running_out_of_memory_says_so(short):
    def limited():
        resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))

    done = foreflow("predict", short, "--with", "rls:order=7000", status=1, preexec_fn=limited)
    assert "out of memory" in done.stderr


def test_no_library_is_loaded_from_the_working_directory():
    for name in ("libm.so.6", "libsndfile.so.1"):
        Path(name).write_text("not a library")
    assert b"foreflow" in foreflow("--version").stdout
