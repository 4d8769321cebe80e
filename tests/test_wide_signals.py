"""CUB publishes a status with its value in one access of 16 bytes."""

import pytest

from support import anywarp, succeeded, write_source

RELAY = """__global__ void relay(ulonglong2* p) {
  unsigned long long a, b;
  asm volatile("ld.relaxed.gpu.v2.u64 {%0,%1}, [%2];" : "=l"(a), "=l"(b) : "l"(p + threadIdx.x));
  asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1,%2};" : : "l"(p + 64), "l"(b + 1), "l"(a));
}"""


@pytest.mark.parametrize(
    ("processor", "access"),
    [("x86-64", "volatile <2 x i64>"), ("armv8-a", "atomic volatile i128")],
)
def test_the_access_stays_whole(tmp_path, engine, processor, access):
    words = ("emit", "--target", f"{engine}:{processor}", write_source(tmp_path, RELAY))
    text = succeeded(anywarp(*words, "--after", "retarget"))
    assert f"load {access}" in text
    assert f"store {access}" in text
    succeeded(anywarp(*words))
