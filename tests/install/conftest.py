"""Everything here runs outside the checkout, from what `./dev package` built."""

import os
import subprocess
import sys

import pytest

from ..support.program import BUILD, ROOT


def virtual_environment(folder, requirement):
    subprocess.run(
        [sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder],
        check=True,
    )
    python = folder / "bin/python"
    subprocess.run(
        [
            python,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-index",
            "--no-build-isolation",
            requirement,
        ],
        check=True,
        env={**os.environ, "PYTHONPATH": "", "CCACHE_BASEDIR": str(folder.parents[2])},
    )
    return python


@pytest.fixture(scope="session")
def package():
    return max(BUILD.glob("dist/foreflow_*.deb"), key=os.path.getmtime)


@pytest.fixture(scope="session")
def prefix(package, tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    subprocess.run(["dpkg", "--extract", package, root], check=True)
    return root / "usr"


@pytest.fixture(scope="session")
def wheel_python(tmp_path_factory):
    wheel = max(BUILD.glob("dist/foreflow-*.whl"), key=os.path.getmtime)
    return virtual_environment(tmp_path_factory.mktemp("wheel"), wheel)


@pytest.fixture(scope="session")
def git_url(tmp_path_factory):
    """A repository whose main is the commit that is checked out."""
    clone = tmp_path_factory.mktemp("repository")
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    subprocess.run(["git", "-C", clone, "checkout", "--quiet", "-B", "main"], check=True)
    return clone.as_uri()


@pytest.fixture
def shell(prefix, wheel_python):
    """Runs a script as a user who has installed the package and the wheel."""
    environment = {
        **os.environ,
        "PYTHONPATH": "",
        "CMAKE_PREFIX_PATH": str(prefix),
        "PREFIX": str(prefix),
        "PATH": f"{prefix}/bin:{wheel_python.parent}:{os.environ['PATH']}",
    }

    def run(script, wrapper=(), status=0):
        done = subprocess.run(
            [*wrapper, "bash", "-euo", "pipefail", "-c", script],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        assert (
            done.returncode == status
        ), f"{script}\n{done.stdout[-2000:]}\n{done.stderr.decode()[-4000:]}"
        return done.stdout if status == 0 else done.stderr

    return run
