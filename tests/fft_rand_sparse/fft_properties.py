"""cuFFT against NumPy, over types, ranks, lengths, batches and layouts."""

import itertools

import numpy as np
from device import Library, OnDevice, assert_close, captured, random_numbers

fft = Library("fft")
rng = np.random.default_rng(1)
C2C, R2C, C2R, DOUBLE = 0x29, 0x2A, 0x2C, 0x40
INVALID_PLAN, INVALID_TYPE, INVALID_VALUE, INVALID_SIZE, NOT_SUPPORTED = 1, 3, 4, 8, 16
# Every radix, and lengths that become convolutions.
LENGTHS = (1, 2, 3, 4, 5, 7, 8, 12, 16, 30, 77, 127, 131, 262)


def places(batch, shape, extents, stride, distance):
    """The index of each element in its array."""
    within = np.ravel_multi_index(np.indices(shape), (shape[0], *extents[1:])) * stride
    return np.add.outer(np.arange(batch) * distance, within)


def embedding(batch, shape):
    extents = np.array([n + rng.integers(3) for n in shape], np.int32)
    if rng.integers(3) == 0:
        return extents, batch, 1
    stride = int(rng.integers(1, 4))
    return extents, stride, int(extents.prod()) * stride + int(rng.integers(4))


def check(kind, is_double, shape, batch, is_embedded, is_in_place, direction):
    real, pair = (np.float64, np.complex128) if is_double else (np.float32, np.complex64)
    axes = tuple(range(1, len(shape) + 1))
    signal = random_numbers(rng, (batch, *shape), pair if kind == C2C else real)
    wide = signal.astype(np.result_type(signal, np.float64))
    if kind == R2C:
        given, wanted = signal, np.fft.rfftn(wide, axes=axes)
    elif kind == C2R:
        given, wanted = np.fft.rfftn(wide, axes=axes).astype(pair), wide * np.prod(shape)
    elif direction < 0:
        given, wanted = signal, np.fft.fftn(wide, axes=axes)
    else:
        given, wanted = signal, np.fft.ifftn(wide, axes=axes, norm="forward")

    layouts = []
    for array in (given, wanted):
        extents = list(array.shape[1:])
        if is_in_place and array.dtype.kind == "f":
            extents[-1] = extents[-1] // 2 * 2 + 2
        packed = (np.array(extents, np.int32), 1, int(np.prod(extents)))
        is_free = is_embedded and (kind == C2C or not is_in_place)
        layouts.append(embedding(batch, extents) if is_free else packed)
    if is_in_place and kind == C2C:
        layouts[1] = layouts[0]
    reads, writes = (
        places(batch, array.shape[1:], *layout)
        for array, layout in zip((given, wanted), layouts, strict=True)
    )
    before = np.full(2 * max(reads.max(), writes.max()) + 4, 7, real)
    memory = before.copy()
    memory.view(given.dtype)[reads] = given
    source = OnDevice(memory)
    target = source if is_in_place else OnDevice(before)
    described = itertools.chain(*layouts) if is_embedded else (None, 0, 0) * 2
    lengths = np.array(shape, np.int32)
    plan = fft.new("PlanMany", len(shape), lengths, *described, kind + DOUBLE * is_double, batch)
    name = {C2C: ("C2C", "Z2Z"), R2C: ("R2C", "D2Z"), C2R: ("C2R", "Z2D")}[kind][is_double]
    getattr(fft, f"Exec{name}")(plan, source, target, direction)
    fft.Destroy(plan)

    case = (name, shape, batch, layouts, is_embedded, is_in_place, direction)
    result = target.get().view(real if kind == C2R else pair)
    assert_close(result[writes], wanted, case)
    if not is_in_place:
        result[writes] = before.view(result.dtype)[0]
        assert (result.view(real) == before).all(), f"wrote between the results: {case}"
        assert kind == C2R or (source.get() == memory).all(), f"changed its input: {case}"


def transforms():
    for kind, is_double, is_embedded, is_in_place in itertools.product(
        (C2C, R2C, C2R), *[(False, True)] * 3
    ):
        shapes = [(n,) for n in (*LENGTHS, 1024, 1009)]
        shapes += [tuple(rng.choice(LENGTHS, 2)) for _ in range(4)]
        shapes += [tuple(rng.permutation([*rng.choice(LENGTHS[:9], 2), n])) for n in (1, 6, 131)]
        for shape in shapes:
            batch, direction = int(rng.integers(1, 4)), int(rng.choice([-1, 1]))
            check(kind, is_double, shape, batch, is_embedded, is_in_place, direction)
    # The portable kernels take a batch of this size in two parts.
    check(R2C, False, (4,), 2**20 + 3, False, True, -1)


def in_a_graph():
    signal = random_numbers(rng, (6, 10), np.complex64)
    data, plan = OnDevice(signal), fft.new("Plan2d", 6, 10, C2C)
    replay = captured(
        lambda stream: (fft.SetStream(plan, stream), fft.XtExec(plan, data, data, -1))
    )
    assert (data.get() == signal).all()
    replay(), replay()
    assert_close(data.get(), np.fft.fft2(np.fft.fft2(signal)), "graph")


def bad_input():
    out, data = np.zeros(1, np.int64), OnDevice(np.zeros(64, np.complex128))
    lengths = np.array([4, 4, 4, 4], np.int32)
    fft.Plan1d(out, 0, C2C, 1, expect=INVALID_SIZE)
    fft.Plan1d(out, 8, C2C, -1, expect=INVALID_SIZE)
    fft.Plan3d(out, *[2**31 - 1] * 3, C2C, expect=INVALID_SIZE)
    fft.Plan2d(out, 4, 4, 5, expect=INVALID_TYPE)
    fft.Plan1d(None, 8, C2C, 1, expect=INVALID_VALUE)
    fft.PlanMany(out, 4, lengths, None, 1, 0, None, 1, 0, C2C, 1, expect=INVALID_VALUE)
    fft.PlanMany(out, 1, lengths, lengths, 0, 4, lengths, 1, 4, C2C, 1, expect=INVALID_VALUE)
    plan = fft.new("Create")
    fft.ExecC2C(plan, data, data, -1, expect=INVALID_PLAN)
    fft.XtSetGPUs(plan, 2, lengths, expect=NOT_SUPPORTED)
    fft.MakePlan1d(plan, 8, C2C, 1, out)
    fft.ExecC2C(plan, None, data, -1, expect=INVALID_VALUE)
    fft.ExecC2C(plan, data, data, 0, expect=INVALID_VALUE)
    fft.ExecC2C(plan, data._as_parameter_.value + 4, data, 1, expect=INVALID_VALUE)
    fft.ExecZ2Z(plan, data, data, -1, expect=INVALID_TYPE)
    fft.Destroy(plan)
    fft.Destroy(plan, expect=INVALID_PLAN)
    fft.ExecC2C(plan, data, data, -1, expect=INVALID_PLAN)


transforms()
in_a_graph()
bad_input()
print("done")
