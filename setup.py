"""Builds the native operator, with CUDA when `nvcc` is found and works.

TEXTDET2_CUDA=1 insists on the CUDA build and TEXTDET2_CUDA=0 skips it.
TEXTDET2_CUDA_ARCHS names the architectures, as in "80 90".
"""

import copy
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from pybind11.setup_helpers import Pybind11Extension, build_ext
from setuptools import Extension, find_packages, setup
from setuptools.errors import CCompilerError, ExecError


def find_nvcc() -> str | None:
    choice = os.environ.get("TEXTDET2_CUDA")
    if choice == "0":
        return None
    home = os.environ.get("CUDA_HOME")
    nvcc = (shutil.which(Path(home, "bin", "nvcc")) if home else None) or shutil.which("nvcc")
    if nvcc is None and choice == "1":
        sys.exit("TEXTDET2_CUDA=1, but nvcc is neither in $CUDA_HOME/bin nor on the PATH")
    return nvcc


def architecture_flags() -> list[str]:
    # Each comes with its PTX, which the driver compiles for any newer card.
    archs = os.environ.get("TEXTDET2_CUDA_ARCHS", "75 80 90").split()
    return [f"-gencode=arch=compute_{a},code=[sm_{a},compute_{a}]" for a in archs]


def cuda_library_dirs(nvcc: str) -> list[str]:
    """Where nvcc would look for its runtime, which differs between toolkits, distros and conda."""
    plan = subprocess.run([nvcc, "--dryrun", "unused.o"], capture_output=True, text=True).stderr
    return re.findall(r'"-L([^"]+)"', plan)


class BuildNative(build_ext):
    """Adds the CUDA file, with a static runtime: the module then loads on any machine."""

    def build_extension(self, ext: Extension) -> None:
        if nvcc := find_nvcc():
            try:
                return super().build_extension(self.with_cuda(ext, nvcc))
            except (CCompilerError, ExecError, OSError) as error:
                if os.environ.get("TEXTDET2_CUDA") == "1":
                    raise
                self.warn(f"the CUDA build failed, so this one is for the CPU only: {error}")
        return super().build_extension(ext)

    def with_cuda(self, ext: Extension, nvcc: str) -> Extension:
        """Compiles the CUDA file, and gives a copy of the extension that links it."""
        cuda_object = Path(self.build_temp, "grouping_cuda.o")
        cuda_object.parent.mkdir(parents=True, exist_ok=True)
        flags = ["-std=c++17", "-O3", "--fmad=false", "-Xcompiler=-fPIC", *architecture_flags()]
        self.spawn([nvcc, *flags, "-c", "csrc/grouping_cuda.cu", "-o", str(cuda_object)])
        ext = copy.deepcopy(ext)
        ext.define_macros.append(("WITH_CUDA", None))
        ext.extra_objects.append(str(cuda_object))
        ext.library_dirs += cuda_library_dirs(nvcc)
        ext.libraries += ["cudart_static", "dl", "rt", "pthread"]
        return ext


config_folders = {path.parent for path in Path("configs").rglob("*.yaml")}
setup(
    packages=[
        *find_packages(include=["textdet2*"]),
        *(".".join(["textdet2", *folder.parts]) for folder in config_folders),
    ],
    package_dir={"textdet2": "textdet2", "textdet2.configs": "configs"},
    package_data={
        "": ["*.yaml", "*.json", "*.txt", "py.typed", "*.pyi", "weights/*.safetensors"],
        "textdet2.serve": ["static/*"],
    },
    include_package_data=False,
    ext_modules=[
        Pybind11Extension(
            "textdet2.ops._native",
            ["csrc/bindings.cpp", "csrc/ctc_search.cpp", "csrc/grouping_cpu.cpp"],
            depends=["csrc/ctc_search.h", "csrc/grouping.h", "csrc/grouping_cuda.cu"],
            cxx_std=17,
            # No fused multiply-add, here or in nvcc: both devices then round alike.
            extra_compile_args=[] if os.name == "nt" else ["-O3", "-ffp-contract=off"],
        )
    ],
    cmdclass={"build_ext": BuildNative},
)
