import os
import gzip
import pickle
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import foreflow

from ..support import program
from ..support.program import CLIP, ROOT, read_wav

SPEECH = read_wav(CLIP) / 32768


@pytest.mark.parametrize("predictor", ["auto", "prnn", str(ROOT / "graphs/papers/haykin_li.yaml")])
def test_same_bits_as_the_command_line(predictor):
    table = program.foreflow("predict", CLIP, "--with", predictor, "--save-state", "state").stdout
    graph = foreflow.Graph(predictor, rate=16000)
    pieces = [graph.process(piece) for piece in np.split(SPEECH, [1, 8, 8, 5000])]
    np.testing.assert_array_equal(np.concatenate(pieces), program.columns(table)[:, 1])
    assert graph.save() == Path("state").read_bytes()


def test_compare_gives_the_command_lines_scores():
    scores = foreflow.compare(SPEECH, rate=16000)
    expected = program.summary("compare", CLIP)["metrics"]
    assert list(scores)[0] == "auto"
    assert scores == {
        name: {key: row[key] for key in scores[name]} for name, row in expected.items()
    }


@pytest.mark.parametrize(
    "convert",
    [
        list,
        lambda x: x.astype(">i4"),
        lambda x: x.astype("float32"),
        lambda x: x.astype("longdouble"),
        lambda x: np.repeat(x, 3)[::3],
        lambda x: x[::-1].copy()[::-1],
        lambda x: np.ma.array(x),
    ],
)
def test_any_real_dtype_and_stride(convert):
    x = read_wav(CLIP)[6000:6500]
    np.testing.assert_array_equal(
        foreflow.predict(convert(x), "rls"), foreflow.predict(x.astype(float), "rls")
    )


def test_channels_and_masks():
    x = np.asfortranarray(SPEECH[:900].reshape(3, 300).T)
    np.testing.assert_array_equal(
        foreflow.predict(x, "nlms")[:, 2], foreflow.predict(x[:, 2], "nlms")
    )
    masked = np.ma.masked_greater(x[:, 0], x[:, 0].mean())
    np.testing.assert_array_equal(
        foreflow.predict(masked, "rls"), foreflow.predict(masked.filled(np.nan), "rls")
    )


def test_dict_graph_with_several_outputs_and_metrics():
    graph = foreflow.Graph(
        {
            "params": {"order": 2},
            "inputs": ["x"],
            "outputs": {"error": "p.error", "out": "p", "w": "p.weights"},
            "nodes": {
                "p": {"type": "nlms", "in": "x", "order": "$order"},
                "score": {"type": "metrics", "target": "x", "prediction": "p"},
            },
        },
        order=5,
    )
    outputs = graph.process_all(SPEECH)
    assert graph.outputs == {"out": 1, "error": 1, "w": 5}
    np.testing.assert_array_equal(SPEECH - outputs["out"], outputs["error"])
    assert graph.metrics["score"]["gain_db"] == pytest.approx(program.gain(SPEECH, outputs["out"]))


def test_pickle_keeps_what_was_learned_and_set_without_the_file():
    Path("mine.yaml").write_bytes(program.foreflow("nodes", "speech_fast").stdout)
    graph = foreflow.Graph("mine.yaml", rate=16000, channels=2)
    stereo = SPEECH[:8000].reshape(-1, 2)
    graph.process(stereo)
    graph.set("forgetting", 0.98)
    pickled = pickle.dumps(graph)
    Path("mine.yaml").unlink()
    np.testing.assert_array_equal(pickle.loads(pickled).process(stereo), graph.process(stereo))


def test_forecast_continues_a_tone_and_leaves_the_state_alone():
    tone = np.sin(0.3 * np.arange(1020))
    graph = foreflow.Graph()
    graph.process(tone[:1000])
    state = graph.save()
    np.testing.assert_allclose(graph.forecast(20), tone[1000:], atol=0.01)
    assert graph.save() == state


def test_state_of_format_1_still_loads():
    folder = ROOT / "tests/fixtures/state"
    graph = foreflow.Graph(folder / "every_node.yaml", rate=8000)
    graph.restore((folder / "version1.state").read_bytes())
    np.testing.assert_allclose(
        graph.process(SPEECH[8300:8320]), np.loadtxt(folder / "version1.next.csv"), atol=1e-8
    )


def test_state_of_format_2_still_loads():
    folder = ROOT / "tests/fixtures/state"
    graph = foreflow.Graph("speech", rate=4000)
    graph.restore((folder / "version2.state").read_bytes())
    x = np.r_[np.full(10, np.nan), SPEECH[8300:8310]]
    assert graph.process(x).tolist() == np.loadtxt(folder / "version2.next.csv").tolist()


def test_state_of_the_jobs_in_format_2_still_loads():
    folder = ROOT / "tests/fixtures/state"
    graph = foreflow.Graph(folder / "jobs.yaml")
    graph.restore(gzip.decompress((folder / "jobs.state.gz").read_bytes()))
    expected = np.loadtxt(folder / "jobs.next.csv")
    np.testing.assert_allclose(graph.process(SPEECH[8300:8320]), expected, rtol=1e-4)


def test_errors_are_the_command_lines():
    with pytest.raises(foreflow.Refusal, match="did you mean 'order'"):
        foreflow.Graph("rls", oder=3)
    with pytest.raises(foreflow.Failure, match="failed at frame"):
        foreflow.predict(SPEECH, "nlms", step=9)
    with pytest.raises(ValueError, match="shape"):
        foreflow.Graph("rls").process(np.zeros((4, 2)))
    with pytest.raises(TypeError, match="complex"):
        foreflow.predict([1j])


def test_long_call_releases_the_gil_and_answers_ctrl_c():
    def interrupt():
        time.sleep(0.1)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    graph, x = foreflow.Graph("rls", order=1000), np.resize(SPEECH, 2_000_000)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        graph.process(x)


def test_forecast_is_not_scored():
    graph = foreflow.Graph(
        {
            "inputs": ["x"],
            "outputs": {"out": "p"},
            "nodes": {
                "p": {"type": "rls", "in": "x"},
                "m": {"type": "metrics", "target": "x", "prediction": "p"},
                "a": {"type": "anomaly", "in": "p.error", "threshold": 1.5},
            },
        }
    )
    twin = pickle.loads(pickle.dumps(graph))
    for part in (SPEECH[6000:7000], SPEECH[7000:8000]):
        np.testing.assert_array_equal(graph.process(part), twin.process(part))
        graph.forecast(50)
        assert graph.metrics == twin.metrics


def test_masks_survive_a_list():
    masked = np.ma.masked_greater(np.array([[1.0, 2], [99, 4], [5, 6]]), 50)
    expected = [[0, 0], [1, 2], [1, 4]]
    for x in (list(masked), tuple(masked), [list(row) for row in masked], masked.astype(object)):
        assert foreflow.predict(x, "previous").tolist() == expected


def test_library_graph_with_two_inputs():
    graph = foreflow.Graph("canceller", rate=16000, order=8, step=1)
    assert list(graph.inputs) == ["microphone", "reference"]
    reference = np.random.default_rng(1).normal(size=4000)
    assert np.abs(graph.process(0.5 * reference, reference)[-100:]).max() < 0.01


def test_predictor_that_diverges_in_compare_costs_its_own_row():
    with pytest.warns(RuntimeWarning, match="failed at frame"):
        rows = foreflow.compare(SPEECH, ["lms:step=9", "rls"], rate=16000)
    assert list(rows) == ["rls", "previous", "lms:step=9"] and rows["lms:step=9"]["mse"] is None
    assert rows["rls"] == foreflow.compare(SPEECH, ["rls"], rate=16000)["rls"]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_child_forked_during_a_long_call_can_use_the_graph():
    graph = foreflow.Graph("auto", rate=16000)
    worker = threading.Thread(target=graph.process, args=[np.tile(SPEECH, 6)])
    worker.start()
    for _ in range(3):
        time.sleep(0.02)
        if (child := os.fork()) == 0:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(5)
            os._exit(int(not np.isfinite(graph.process(SPEECH[:100])).all()))
        assert os.waitpid(child, 0)[1] == 0
    worker.join()


def test_one_dimension_comes_out_as_it_went_in():
    assert foreflow.predict([3.0, 5, 4, 8], "previous").tolist() == [0, 3, 5, 4]
