import json
import re
import subprocess

import numpy as np
import pytest

from ..support.program import ROOT, columns
from .conftest import virtual_environment

SPEECH = "$PREFIX/share/foreflow/data/speech/sense_and_sensibility_1.wav"
EXAMPLES = "$PREFIX/share/foreflow/examples"
PREDICT = (
    "import sys, foreflow, numpy; x = numpy.frombuffer(sys.stdin.buffer.read()); "
    "sys.stdout.buffer.write(foreflow.predict(x, rate=16000).tobytes())"
)


@pytest.fixture
def check_predicts(shell):
    """A filter of doubles must give the very predictions of the installed program."""

    def check(command):
        expected = columns(shell(f"foreflow predict {SPEECH}"))[:, 1]
        np.testing.assert_array_equal(
            np.frombuffer(shell(f"sox {SPEECH} -t f64 - | {command}")), expected
        )

    return check


def test_package_is_complete_and_needs_no_build_folder(package, shell):
    depends = subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)
    assert all(name in depends for name in ("libsndfile1", "libportaudio2", "libyaml-cpp"))
    subprocess.run(["apt-get", "install", "--simulate", "--quiet", package], check=True)
    assert str(ROOT).encode() not in shell("ldd $PREFIX/bin/foreflow")
    assert (
        json.loads(shell("foreflow run examples/pipeline --summary -"))["metrics"]["score"][
            "gain_db"
        ]
        > 12
    )


def test_find_package(shell, check_predicts):
    shell(f"cmake -S {EXAMPLES}/embed -B embed && cmake --build embed")
    check_predicts("embed/embed")
    loaded = shell("ldd embed/embed").decode()
    assert "libforeflow_core" in loaded and not re.search("portaudio|jack|lame|sndfile|hwy", loaded)


def test_fetch_content(shell, check_predicts, git_url):
    shell(
        f"cmake -S {EXAMPLES}/embed -B embed -DFOREFLOW_GIT_URL={git_url} -DFOREFLOW_NATIVE=ON"
        " && cmake --build embed -j $(nproc)"
    )
    check_predicts("embed/embed")


def test_wheel(check_predicts):
    check_predicts(f"python -c '{PREDICT}'")


def test_pip_from_git(check_predicts, git_url, tmp_path_factory):
    python = virtual_environment(tmp_path_factory.mktemp("git"), "git+" + git_url)
    check_predicts(f"{python} -c '{PREDICT}'")


def test_own_node_linked_and_as_a_plugin(shell):
    shell(f"for p in own_node plugin; do cmake -S {EXAMPLES}/$p -B $p && cmake --build $p; done")
    linked = json.loads(shell(f"own_node/own_node {SPEECH}"))["metrics"]["score"]
    loaded = json.loads(
        shell(
            f"foreflow compare {SPEECH} --plugin plugin/libsmoother.so --with smoother:rate=0.9 "
            "--skip 0 --summary -"
        )
    )["metrics"]["smoother:rate=0.9"]
    assert linked["gain_db"] == loaded["gain_db"] > 5
    assert (
        shell(
            "python -c \"import foreflow; foreflow.load_plugin('plugin/libsmoother.so'); "
            "print(foreflow.predict([2, 2], 'smoother'))\""
        )
        == b"[0. 1.]\n"
    )


def test_plugin_for_another_version_is_refused(shell):
    shell(
        "cp -r $PREFIX/include/foreflow other && "
        'sed -i \'s/= ".*"/= "9.9.9"/\' other/framework/base/version.hpp && '
        f"c++ -std=c++20 -shared -fPIC -Iother {EXAMPLES}/plugin/smoother.cpp -o other.so"
    )
    assert b"built for foreflow 9.9.9" in shell("foreflow --plugin other.so nodes", status=2)


def test_projects_written_for_the_first_release_still_build(shell, check_predicts):
    """They asked for version 0.1 and `foreflow::foreflow`, and could override every hook."""
    shell(f"cmake -S {ROOT}/tests/fixtures/first_release -B old && cmake --build old -j $(nproc)")
    check_predicts("old/program")
    table = shell(f"foreflow compare {SPEECH} --plugin old/libplugin.so --with held")
    held, previous = (line.split() for line in sorted(table.decode().splitlines()[2:]))
    assert held[:2] == ["held", previous[1]]
