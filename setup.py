"""Has CMake build the engine for `pip install` and `pip wheel`."""

import os
import subprocess
import sys
from pathlib import Path

import setuptools
from setuptools.command.build_ext import build_ext

SOURCE = Path(__file__).resolve().parent


class CMakeBuild(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: setuptools.Extension) -> None:
        package = Path(self.get_ext_fullpath(extension.name)).resolve().parent
        build = str(SOURCE / "build-wheel")  # as deep as `build`, so that ccache serves both
        cores = str(len(os.sched_getaffinity(0)))
        for arguments in (
            [
                "-S",
                str(SOURCE),
                "-B",
                build,
                "-DFOREFLOW_PYTHON=ON",
                "-DFOREFLOW_PROGRAM=OFF",
                "-DCMAKE_BUILD_WITH_INSTALL_RPATH=ON",
                f"-DPython_EXECUTABLE={sys.executable}",
            ],
            ["--build", build, "--parallel", cores],
            ["--install", build, "--component", "python", "--prefix", str(package), "--strip"],
        ):
            subprocess.run(["cmake", *arguments], check=True)


setuptools.setup(
    version=(SOURCE / "framework/base/version.hpp").read_text().split('"')[1],
    ext_modules=[setuptools.Extension("foreflow._engine", sources=[])],
    cmdclass={"build_ext": CMakeBuild},
    options={"build": {"build_base": "build/setuptools"}},
)
