"""Launching."""

from __future__ import annotations

import struct
from collections.abc import Callable
from functools import partial
from numbers import Integral
from operator import index

from anywarp import runtime
from anywarp.api.buffers import Buffer, buffer_of
from anywarp.api.device import Device, get_device
from anywarp.api.parameters import Parameter
from anywarp.api.staging import Staging
from anywarp.api.streams import Stream

Extent = int | tuple[int, ...]
Configuration = (
    tuple[Extent, Extent]
    | tuple[Extent, Extent, Stream | None]
    | tuple[Extent, Extent, Stream | None, int]
)
# PackedLaunch, in native/runtime/api/tools.cpp, up to its arguments.
_HEADER = "<QQi7Iii"
_INVALID_VALUE = 1
# That of the widest vector.
_LOCAL_ALIGNMENT = 128


def _three(extent: Extent, what: str) -> tuple[int, ...]:
    if type(extent) is int and 0 < extent < 1 << 31:
        return extent, 1, 1
    try:
        sizes = tuple(map(index, extent if isinstance(extent, tuple | list) else (extent,)))
    except TypeError:
        raise TypeError(f"a {what} is one to three integers, not {extent!r}") from None
    if not 1 <= len(sizes) <= 3 or not all(0 < size < 1 << 31 for size in sizes):
        raise ValueError(f"a {what} is one to three positive sizes, not {extent!r}")
    return (*sizes, 1, 1)[:3]


class Kernel:
    """`kernel[grid, block](*arguments)` launches. A stream and shared bytes may follow."""

    def __init__(
        self,
        name: str,
        parameters: list[Parameter],
        places: list[tuple[int, int]],
        handle: Callable[[], int],
    ) -> None:
        self.name, self.parameters, self._handle = name, tuple(parameters), handle
        layout, self._argument_bytes = _HEADER, 0
        for parameter, (offset, size) in zip(parameters, places, strict=True):
            layout += f"{offset - self._argument_bytes}x"
            layout += "Q" if parameter.is_pointer else f"{size}s"
            self._argument_bytes = offset + size
        self._pack = struct.Struct(layout).pack
        self._launch = runtime.library().anywarpLaunchPacked

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.parameters))})"

    def __call__(self, *_: object) -> None:
        raise TypeError(f"launch it as {self.name}[grid, block](...)")

    def __getitem__(self, configuration: Configuration) -> Callable[..., None]:
        if not isinstance(configuration, tuple) or not 2 <= len(configuration) <= 4:
            raise TypeError(f"launch it as {self.name}[grid, block, stream=None, shared_bytes=0]")
        stream = configuration[2] if len(configuration) > 2 else None
        shared_bytes = configuration[3] if len(configuration) > 3 else 0
        if stream is not None and not isinstance(stream, Stream) and stream != 0:
            raise TypeError(f"the third item is a Stream or None, not {stream!r}")
        if not 0 <= index(shared_bytes) < 1 << 31:
            raise ValueError(f"{shared_bytes} is not a size of shared memory")
        shape = (
            *_three(configuration[0], "grid"),
            *_three(configuration[1], "block"),
            shared_bytes,
        )
        return partial(self._run, shape, stream or None)

    def _run(self, shape: tuple[int, ...], stream: Stream | None, *arguments: object) -> None:
        device = stream.device if stream else get_device()
        values, buffers = self._convert(arguments, device)
        on_host = [(at, buffer) for at, buffer in buffers if buffer.on_host]
        staging = None
        if on_host and not device.uses_host_memory:
            staging = Staging(device, [buffer for _, buffer in on_host])
            for position, buffer in on_host:
                values[position] = staging.address_of(buffer)
        header = (self._handle(), stream.handle if stream else 0, device.ordinal, *shape)
        waits = stream is None or bool(on_host)
        if code := self._launch(self._pack(*header, waits, self._argument_bytes, *values)):
            error = device.failure(code)
            if code == _INVALID_VALUE:
                error.add_note(
                    f"{self.name} was launched with the grid {shape[:3]}, the block {shape[3:6]} "
                    f"and {shape[6]} shared bytes; one of them may be beyond its limit"
                )
            raise error
        for position, buffer in on_host if staging else ():
            if staging and self.parameters[position].may_write:
                staging.copy_back(buffer)

    def _convert(
        self, arguments: tuple[object, ...], device: Device
    ) -> tuple[list[int | bytes], list[tuple[int, Buffer]]]:
        if len(arguments) != len(self.parameters):
            missing = ", ".join(map(repr, self.parameters[len(arguments) :]))
            raise TypeError(
                f"{self!r} takes {len(self.parameters)} arguments, not {len(arguments)}"
                + (f"; missing: {missing}" if missing else "")
            )
        values: list[int | bytes] = []
        buffers = []
        try:
            for parameter, argument in zip(self.parameters, arguments, strict=False):
                if not parameter.is_pointer:
                    values.append(parameter.pack(argument))
                elif argument is None:
                    values.append(0)
                else:
                    parameter.check(buffer := buffer_of(argument, device))
                    buffers.append((len(values), buffer))
                    values.append(buffer.address)
        except TypeError as error:
            where = f"parameter {len(values) + 1} of {self.name}, '{parameter!r}'"
            raise TypeError(f"{where}: {error}") from None
        return values, buffers


class KernelWithLocalMemory(Kernel):
    """The argument for an OpenCL pointer to local memory is the size of that memory in bytes."""

    def _run(self, shape: tuple[int, ...], stream: Stream | None, *arguments: object) -> None:
        given, end = list(arguments), shape[-1]
        for position, (parameter, size) in enumerate(zip(self.parameters, arguments, strict=False)):
            if parameter.is_local:
                if not isinstance(size, Integral) or not 0 < int(size) < 1 << 24:
                    where = f"parameter {position + 1} of {self.name}, '{parameter!r}'"
                    raise TypeError(f"{where}: it needs a size in bytes, not {size!r}")
                given[position] = start = end + -end % _LOCAL_ALIGNMENT
                end = start + int(size)
        super()._run((*shape[:-1], end), stream, *given)
