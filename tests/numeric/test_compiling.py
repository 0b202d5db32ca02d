"""The kernels' cache never gives a stale result or a traceback."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import prgraph
from prgraph.numeric.compiling import NUMBA_RELEASE

DOT = "import numpy as n; from prgraph.numeric.linalg import dot; print(dot(n.ones(3), n.ones(3)))"


def test_an_edit_to_the_operations_or_a_truncated_cache_compiles_again(tmp_path):
    package = tmp_path / "prgraph"
    shutil.copytree(Path(prgraph.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))

    def dot():
        environment = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
        environment["PYTHONPATH"] = str(tmp_path)
        return float(subprocess.check_output([sys.executable, "-c", DOT], env=environment))

    assert dot() == 3
    [cached] = package.rglob("*.nbc")
    written = cached.stat().st_mtime_ns
    assert dot() == 3
    assert cached.stat().st_mtime_ns == written, "a sound cache is used"
    for suffix in "nbc", "nbi":
        [cached] = package.rglob(f"*.{suffix}")
        os.truncate(cached, 100)
        assert dot() == 3
        assert cached.stat().st_size > 100
    simd = package / "numeric/simd.py"
    simd.write_text(simd.read_text().replace("for step in (8, 4, 2, 1)", "for step in (8, 4, 2)"))
    assert dot() == 2


def test_an_edit_to_a_kernel_that_another_takes_in_compiles_that_one_again(tmp_path):
    head = "from prgraph.numeric.compiling import kernel\n"
    for name, inner in ("outer", "middle"), ("middle", "inner"):
        source = f"{head}from {inner} import {inner}\n@kernel\ndef {name}():\n    return {inner}()\n"
        (tmp_path / f"{name}.py").write_text(source)
    for value in 1, 22:
        (tmp_path / "inner.py").write_text(f"{head}@kernel\ndef inner():\n    return {value}\n")
        code = "from outer import outer; print(outer())"
        assert int(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path)) == value


def test_the_installers_pin_the_release_of_numba_and_another_is_refused():
    root = Path(__file__).parents[2]
    assert f'"numba=={NUMBA_RELEASE}.*"' in (root / "pyproject.toml").read_text()
    assert f"- numba={NUMBA_RELEASE}\n" in (root / "environment.yml").read_text()
    code = "import numba; numba.__version__ = '0.1.0'; import prgraph.numeric.simd"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert f"needs numba {NUMBA_RELEASE}, not 0.1.0; run: pip install" in done.stderr
