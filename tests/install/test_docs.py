"""Runs the samples of the docs. A block that starts with a file's name is written to that file."""

import re
import shlex
from pathlib import Path

import pytest

from ..support.program import CLIP, ROOT, VIRTUAL_MIC


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/tutorial.md",
        "docs/recipes.md",
        "docs/anomalies.md",
        "docs/forecasting.md",
        "docs/python.md",
        "docs/migrating.md",
        "docs/graphs.md",
        "docs/training.md",
        "docs/compression.md",
    ],
)
def test_samples(page, shell):
    shell("cp -r $PREFIX/share/foreflow/data .")
    if page != "README.md":  # whose commands need nothing but a clone
        shell(f"cp {CLIP} speech.wav; cp data/speech/*_2.wav other.wav; cp data/*.csv .")
    blocks = re.findall(
        r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL
    )
    python = ""
    for language, text in blocks:
        wrapper = (VIRTUAL_MIC, CLIP) if re.search(r"\bmic\b", text) else ()
        if name := re.match(r"(?:#|//) ([\w/]+\.\w+)\n", text):
            Path(name[1]).parent.mkdir(exist_ok=True)
            Path(name[1]).write_text(text)
            if language == "yaml":
                shell(f"foreflow check {name[1]}", wrapper)
        elif language == "python":
            python += text
        elif language == "sh" and text.startswith("./dev"):
            # `./dev test` and `./dev package` have run by now, as the steps before this one.
            commands = [line.split("#")[0].strip() for line in re.findall(r"\./dev.*", text)]
            assert set(commands) <= {"./dev demo", "./dev test", "./dev package"}
            assert "./dev demo" not in commands or b"previous" in shell(f"cd {ROOT} && ./dev demo")
        elif language == "sh":
            shell(text, wrapper)
        else:
            assert language == "text", f"{page} has a sample that is not run: {text}"
    shell("python -c " + shlex.quote(python))
