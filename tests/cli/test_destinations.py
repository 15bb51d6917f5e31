"""An output behaves as it would under > or >> in a shell."""

import os
import stat
import subprocess
from pathlib import Path

import pytest

from ..support.program import PROGRAM, foreflow, refusal

RESULT = "input,prediction,error\n1,0,1\n3,1,2\n"
EARLIER = "earlier and longer than the result\n" * 3
PREDICT = "predict", "in.csv", "--with", "previous"
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="it needs a file of another user")


@pytest.fixture(autouse=True)
def files(scratch):
    Path("in.csv").write_text("1\n3\n")
    os.mkdir("folder")
    Path("folder/out").write_text(EARLIER)
    yield
    os.chmod("folder", 0o755)


def shell(line):
    subprocess.run(["bash", "-ec", line, PROGRAM, *PREDICT], check=True, capture_output=True)


def unprivileged(*words, status=0):
    """Root is an ordinary owner of its files once it has no capabilities."""
    drop = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    done = subprocess.run([*drop, PROGRAM, *PREDICT, *words], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done.stderr


@pytest.mark.parametrize("name", ["/dev/fd/1", "/dev/stdout", "/proc/self/fd/1", "-", "link"])
def test_descriptor_is_appended_to(name):
    os.symlink("/dev/stdout", "link")
    shell(f'"$0" "$@" -o {name} >>folder/out')
    assert Path("folder/out").read_text() == EARLIER + RESULT


def test_two_descriptors_may_share_a_log():
    shell('"$0" "$@" -o /dev/fd/1 --summary /dev/stderr >>folder/out 2>&1')
    log = Path("folder/out").read_text()
    assert log.startswith(EARLIER + RESULT) and '"frames": 2' in log


def test_descriptor_that_was_not_given_is_refused():
    for number in range(3, 8):
        assert "not open for writing" in refusal(*PREDICT, "-o", f"/dev/fd/{number}")


def test_process_substitution_and_named_pipe():
    shell('mkfifo fifo; cat fifo >a & "$0" "$@" -o fifo; wait; "$0" "$@" -o >(cat >b); wait $!')
    assert Path("a").read_text() == Path("b").read_text() == RESULT


def test_mode_and_attributes_stay():
    os.chmod("folder/out", 0o640)
    try:
        os.setxattr("folder/out", "user.origin", b"bench")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    foreflow(*PREDICT, "-o", "folder/out")
    assert stat.S_IMODE(os.stat("folder/out").st_mode) == 0o640
    assert os.getxattr("folder/out", "user.origin") == b"bench"


def test_writable_file_in_a_read_only_folder():
    os.chmod("folder", 0o555)
    unprivileged("-o", "folder/out")
    assert Path("folder/out").read_text() == RESULT
    assert "Permission denied" in unprivileged("-o", "folder/new", status=2)


@as_root
@pytest.mark.parametrize("mode", [0o777, 0o1777])
@pytest.mark.parametrize("option", ["-o", "--summary", "--save-state"])
@pytest.mark.parametrize("privileged", [False, True])
def test_file_of_another_user(mode, option, privileged):
    for path, bits in (("folder", mode), ("folder/out", 0o666)):
        os.chown(path, 4321, 4321)
        os.chmod(path, bits)
    foreflow(*PREDICT, option, "folder/out") if privileged else unprivileged(option, "folder/out")
    after = os.stat("folder/out")
    assert (after.st_uid, after.st_gid, stat.S_IMODE(after.st_mode)) == (4321, 4321, 0o666)
    assert b"earlier" not in Path("folder/out").read_bytes() and os.listdir("folder") == ["out"]


def test_result_that_cannot_be_written_keeps_the_others_back():
    assert (
        "No space"
        in foreflow(*PREDICT, "-o", "folder/out", "--save-state", "/dev/full", status=1).stderr
    )
    assert Path("folder/out").read_text() == EARLIER and os.listdir("folder") == ["out"]


def test_name_of_the_greatest_length():
    foreflow(*PREDICT, "-o", "n" * 255)
    assert Path("n" * 255).read_text() == RESULT
