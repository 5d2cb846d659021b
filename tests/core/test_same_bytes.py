"""Tokens, counts and vectors have the same bytes on every processor."""

import json
import os
import platform
import subprocess
import sys

import digests
import numpy as np
import pytest
from core_samples import every_kernel

from glove_core.machine.simd import has_fused_multiply_add

DIGESTS = {
    "tokens": "4163037da8fb0e6b",
    "counts": "b314574feb58aa9a",
    "2014": "916f388361916a40",
    "2020": "cfad63e9bca36c40",
    "row": "fdc32624191d8e4d",
    "zeros": "00651571b87bc604",
    "sg": "cf0bc4cd57e825ab",
    "cbow": "45301ea06cf56fa1",
    "anchored": "03073acb4adb97cd",
    "whitened": "f8f0782d901216a8",
}

pytestmark = pytest.mark.skipif(not has_fused_multiply_add(), reason="this processor rounds products")


def in_another_process(**variables):
    return json.loads(subprocess.check_output([sys.executable, digests.__file__], env=os.environ | variables))


@every_kernel
def test_either_width_gives_the_known_digests(tmp_path, lanes):
    assert digests.digests(tmp_path, lanes) == DIGESTS


def test_so_does_numpy_without_its_vector_code():
    extensions = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    libc = "glibc.cpu.hwcaps=-AVX512F,-AVX2,-FMA"
    plain = {"NPY_DISABLE_CPU_FEATURES": " ".join(extensions), "GLIBC_TUNABLES": libc}
    assert in_another_process(**plain, OPENBLAS_CORETYPE="Nehalem") == DIGESTS


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs AVX2")
def test_so_does_the_code_for_the_first_processors_with_avx2(tmp_path):
    haswell = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2,+fma"}
    assert in_another_process(**haswell, NUMBA_CACHE_DIR=str(tmp_path)) == DIGESTS
