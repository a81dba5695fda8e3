"""The choice between the CUDA build and the CPU one, with compilers that only pretend."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Writes its arguments to the file after -o, unless they hold the word in $FAIL_ON.
COMPILER = """#!/bin/sh
case "$*" in *"$FAIL_ON"*) exit 1;; esac
for word; do [ "$last" = -o ] && echo "$*" > "$word"; last=$word; done
exit 0
"""


@pytest.mark.parametrize(
    ("fail_on", "insist", "built"),
    [
        ("nothing", "", "cuda"),
        ("-gencode", "", "cpu"),
        ("-lcudart_static", "", "cpu"),
        ("-gencode", "1", None),
        ("-lcudart_static", "1", None),
    ],
)
def test_a_failing_cuda_build_stops_only_those_who_asked_for_it(tmp_path, fail_on, insist, built):
    (compiler := tmp_path / "bin/nvcc").parent.mkdir()
    compiler.write_text(COMPILER)
    compiler.chmod(0o755)
    shutil.copytree(ROOT / "csrc", tmp_path / "csrc")
    tools = dict.fromkeys(("CC", "CXX", "LDSHARED", "LDCXXSHARED"), str(compiler))
    choices = {"CUDA_HOME": str(tmp_path), "TEXTDET2_CUDA": insist, "FAIL_ON": fail_on}
    done = subprocess.run(
        [sys.executable, ROOT / "setup.py", "build_ext"],
        cwd=tmp_path,
        env=os.environ | tools | choices,
        capture_output=True,
        text=True,
    )
    links = [path.read_text() for path in tmp_path.rglob("_native*.so")]
    assert ["cuda" if "-lcudart" in link else "cpu" for link in links] == [built] * bool(built)
    assert (done.returncode == 0, "CPU only" in done.stderr) == (bool(built), built == "cpu")
