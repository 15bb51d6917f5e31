"""The dashboard's server. What a browser makes of it is in the folder `pages`."""

import json
import os
import pty
import signal
import socket
import subprocess
import urllib.parse
from pathlib import Path

import numpy as np
import pytest

from ..support.dashboard import NAME, Served, served, tone_graph
from ..support.program import PROGRAM, foreflow, graph, read_wav, started, wait_for, write_wav


def test_only_its_own_page_with_the_token_is_answered():
    with served("run", tone_graph(), "--threads", 2) as server:
        assert server.address.startswith("http://127.0.0.1:")
        for path, body in (
            ("/", None),
            ("/state", None),
            ("/whole", None),
            ("/control", '{"node": "", "reset": true}'),
        ):
            assert server.request(path, body)[0] == 200
            assert server.request(path, body, query="")[0] == 403
            assert server.request(path, body, query="token=" + "0" * 32)[0] == 403
            assert server.request(path, body, Origin="http://example.org")[0] == 403
            assert server.request(path, body, Origin="null")[0] == 403
            assert server.request(path, body, Host="example.org")[0] == 403
        server.process.terminate()
        assert server.process.wait(10) == 0


def test_bad_messages_are_explained():
    with served("run", tone_graph()) as server:
        for path, message, cause in (
            ("/control", "[[[", "send {"),
            ("/control", {"node": NAME, "parameter": "order", "value": 3}, "change live"),
            ("/control", {"node": NAME, "parameter": "step", "value": -1}, "out of range"),
            ("/control", {"node": "x", "freeze": True}, "nothing that can be frozen"),
            ("/state", {"runs": "all"}, "send {"),
        ):
            status, reply = server.request(path, json.dumps(message))
            assert status == 400 and cause in json.loads(reply)["error"]


def test_stalled_browser_holds_nothing_up():
    with served("run", tone_graph(), "--threads", 2) as server:
        url = urllib.parse.urlsplit(server.address)
        with socket.create_connection((url.hostname, url.port)) as stalled:
            stalled.sendall(f"GET /?{url.query} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            wait_for(lambda: server.state()["frames"] > 8000)


@pytest.mark.parametrize(
    "node, parameter, value", [(NAME, "step", 5), ("loud", "factor", 1e308)], ids=["step", "gain"]
)
@pytest.mark.parametrize("threads", [1, 2])
def test_value_that_makes_a_node_fail_is_taken_back_and_the_run_goes_on(
    node, parameter, value, threads
):
    path = tone_graph(
        "type: nlms, step: 0.25",
        f"loud: {{type: gain, in: {NAME}, factor: 0.25, divisor: 0.01}}",
        "out: {type: csv_out, in: loud, path: out.csv}",
    )
    with served("run", path, "--summary", "s.json", "--threads", threads) as server:
        assert server.control(node=node, parameter=parameter, value=value) is None
        setting = wait_for(lambda: (now := server.setting(node, parameter)).get("remark") and now)
        assert setting["value"] == "0.25" and "failed" in setting["remark"]
        wait_for(lambda: (server.run()["scores"][0]["figures"]["gain_db"] or 0) > 10)
        server.process.terminate()
        assert server.process.wait(10) == 0
    summary = json.loads(Path("s.json").read_text())
    assert "taken back" in summary["warnings"][0] and "errors" not in summary
    rows = Path("out.csv").read_text().splitlines()
    assert abs(float(rows[-1])) < 10
    assert len(rows) == summary["frames"] + 1 or parameter == "factor"


def test_divergence_that_the_page_had_no_part_in_still_ends_a_run_on_stored_input():
    write_wav("in.wav", np.concatenate([np.zeros(48000), 9000 * np.sin(np.arange(16000))]))
    path = graph(
        "x: {type: audio_in, path: in.wav}",
        "wild: {type: nlms, in: x, step: 5}",
        "tame: {type: nlms, in: x}",
        "score: {type: metrics, target: x, prediction: wild}",
    )
    with served("run", path) as server:
        server.control(node="tame", parameter="step", value=0.1)
        assert server.process.wait(20) == 1


def test_subgraph_is_frozen_as_a_whole():
    def flags():
        nodes = server.run()["graph"]["nodes"]
        return [s["value"] for n in nodes for s in n["settings"] if s.get("live") == "freeze"]

    with served("run", tone_graph("type: cern", "other: {type: auto, in: x}")) as server:
        assert server.control(node="other", freeze=True) is None
        assert flags().count("true") > 10 and flags().count("false") == 1


def test_saving_the_graph_keeps_what_was_set_unless_it_sets_that_too():
    def save(predictor):
        tone_graph(predictor)
        assert b"reloaded" in server.process.stderr.readline()

    def scored():
        run = server.run()
        return run["frames"] - run["scores"][0]["figures"]["scored"]

    with served("run", tone_graph("type: nlms, step: 0.25"), "--watch") as server:
        server.control(node=NAME, parameter="step", value=0.125)
        save("type: nlms, step: 0.25, leakage: 0.001")
        assert server.setting(NAME, "step")["value"] == "0.125"
        save("type: nlms, step: 0.5")
        assert "replaced 0.125 by 0.5" in server.setting(NAME, "step")["remark"]
        assert scored() == 0
        save("type: rls")
        unscored = scored()
        assert unscored > 0
        server.control(node="", reset="scores")
        assert scored() > unscored


def test_sink_that_holds_the_run_up_is_named():
    path = tone_graph("type: nlms", "pipe: {type: csv_out, in: [x, x, x, x], path: '-'}")
    with served("run", path, stdout=subprocess.PIPE) as server:
        wait_for(lambda: server.state().get("holdup") == "pipe")
        server.process.kill()


def on_a_terminal(*line):
    """The line's process, as the only one of a new terminal, and what it prints there."""
    ours, its = pty.openpty()
    streams = {"stdin": its, "stdout": its, "stderr": its}
    return started("setsid", "--ctty", *line, **streams), os.fdopen(ours, errors="replace")


def test_at_a_terminal_it_serves_the_results_of_all_inputs_until_ctrl_c():
    for name in "ab":
        Path(f"{name}.csv").write_text("1\n2\n4\n3\n")
    command, screen = on_a_terminal(
        PROGRAM, "compare", "a.csv", "b.csv", "--with", "rls", "--serve", "--summary", "s.json"
    )
    with command as process, screen:
        said = ""
        while "Ctrl-C ends it" not in said:
            said += screen.readline()
        assert said.count("http://") == 1 and Path("s.json").exists()
        server = Served(process, said.split()[1])
        results = server.state()["document"]
        assert [run["title"] for run in results["runs"]] == ["a.csv", "b.csv"]
        assert results["head"]["ending"]["reason"] == "the input has ended"
        assert server.control(node="rls", reset=True) == "the run has ended"
        os.write(screen.fileno(), b"\x03")
        assert process.wait(10) == 0


def test_script_ends_by_itself_even_at_a_terminal():
    Path("a.csv").write_text("1\n2\n4\n3\n")
    assert "Dashboard" in foreflow("predict", "a.csv", "--serve").stderr
    command, screen = on_a_terminal("sh", "-c", f"{PROGRAM} predict a.csv --serve; exit 7")
    with command as process, screen:
        assert process.wait(20) == 7


def test_refusal_ends_the_command_at_a_terminal_since_there_is_nothing_to_show():
    command, screen = on_a_terminal(PROGRAM, "predict", "-", "--with", "nothing", "--serve")
    with command as process, screen:
        os.write(screen.fileno(), b"1\n2\n3\n\x04")
        assert process.wait(20) == 2


def test_both_inputs_of_cancel_make_one_run():
    inputs = [write_wav(name, np.ones(60 * 16000)) for name in ("near.wav", "far.wav")]
    with served("cancel", *inputs, "-o", "out.wav") as server:
        assert server.state()["document"]["head"]["inputs"] == 1


def test_pages_change_no_result():
    write_wav("in.wav", 9000 * np.sin(np.arange(3000) ** 1.3))
    foreflow("predict", "in.wav", "--with", "rls", "-o", "plain.wav")
    foreflow(
        "predict", "in.wav", "--with", "rls", "-o", "seen.wav", "--serve", "--report", "r.html"
    )
    assert np.array_equal(read_wav("plain.wav"), read_wav("seen.wav"))


def test_interrupted_job_leaves_no_report():
    write_wav("in.wav", np.ones(160000))
    with served("predict", "in.wav", "-o", "out.csv", "--report", "r.html") as server:
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(10) == 130
    assert os.listdir() == ["in.wav"]
