"""Copies of host arrays, for a device that cannot reach them."""

from __future__ import annotations

from anywarp.api.arrays import DeviceArray, copy_bytes
from anywarp.api.buffers import Buffer
from anywarp.api.device import Device


class Staging:
    """Arrays that overlap on the host overlap in the same way on the device."""

    def __init__(self, device: Device, buffers: list[Buffer]) -> None:
        self._device = device
        spans: list[list[int]] = []
        for start, end in sorted((each.address, each.address + each.nbytes) for each in buffers):
            if spans and start < spans[-1][1]:
                spans[-1][1] = max(spans[-1][1], end)
            elif end > start:
                spans.append([start, end])
        self._copies: list[tuple[int, int, int, DeviceArray]] = []
        for start, end in spans:
            # An array further into the span must keep its alignment.
            is_shared = any(start < each.address < end for each in buffers)
            lead = start % 256 if is_shared else 0
            with device:
                copy = DeviceArray(lead + end - start, "u1")
            copy_bytes(device, copy.address + lead, start, end - start)
            self._copies.append((start, end, copy.address + lead - start, copy))

    def address_of(self, buffer: Buffer) -> int:
        at = buffer.address
        return next((at + shift for start, end, shift, _ in self._copies if start <= at < end), 0)

    def copy_back(self, buffer: Buffer) -> None:
        copy_bytes(self._device, buffer.address, self.address_of(buffer), buffer.nbytes)
