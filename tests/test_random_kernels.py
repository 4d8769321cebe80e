"""A slice of `python -m random_kernels`: the two engines agree on random kernels."""

import pytest

from random_kernels.compare import compare
from random_kernels.kernels import program
from support import ENGINES, narrower_processor


def assert_agreement(seeds, env=None):
    found = compare(seeds, ENGINES, env)
    assert found.crashes | found.refusals == {}
    assert found.compared == len(seeds)
    assert not found.differing, "see `python -m random_kernels --show SEED`"


def test_a_kernel_depends_only_on_its_seed():
    def kernel_seven(seeds):
        return program(seeds).partition("__global__ void k7(")[2].partition("\n}\n")[0]

    assert kernel_seven([7]) == kernel_seven(range(10)) != ""


@pytest.mark.slow
@pytest.mark.parametrize("first", [0, 20, 40])
def test_engines_agree(first):
    assert_agreement(range(first, first + 20))


@pytest.mark.slow
def test_engines_agree_without_avx512():
    assert_agreement(range(60, 72), {"ANYWARP_CPU": narrower_processor()})


@pytest.mark.slow
def test_engines_agree_on_the_variant_for_any_block_shape():
    assert_agreement(range(72, 84), {"ANYWARP_CPU": narrower_processor(), "ANYWARP_SPECIALIZE": 0})
