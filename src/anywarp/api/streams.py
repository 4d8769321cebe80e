"""Streams and events."""

from __future__ import annotations

import ctypes
from ctypes import c_void_p

from anywarp.api.device import Resource, get_device
from anywarp.runtime import NOT_READY


class _Awaitable(Resource):
    _prefix: str

    def __init__(self) -> None:
        device = get_device()
        super().__init__(device, device.create(f"{self._prefix}Create"))

    def synchronize(self) -> None:
        self.device.call(f"{self._prefix}Synchronize", c_void_p(self.handle))

    @property
    def done(self) -> bool:
        code = self.device.attempt(f"{self._prefix}Query", c_void_p(self.handle))
        if code not in (0, NOT_READY):
            raise self.device.failure(code)
        return code == 0


class Stream(_Awaitable):
    """A queue of work on the current device, which runs apart from Python."""

    _prefix, _destroyer = "cudaStream", "cudaStreamDestroy"

    def wait(self, event: Event) -> None:
        """Holds later work back until the event is done."""
        self.device.call("cudaStreamWaitEvent", c_void_p(self.handle), c_void_p(event.handle), 0)

    def record(self) -> Event:
        """A new event, which is done once the work so far is."""
        with self.device:
            return Event().record(self)


class Event(_Awaitable):
    """A point in a stream of the current device."""

    _prefix, _destroyer = "cudaEvent", "cudaEventDestroy"

    def record(self, stream: Stream | None = None) -> Event:
        handles = c_void_p(self.handle), c_void_p(stream.handle if stream else 0)
        self.device.call("cudaEventRecord", *handles)
        return self

    def elapsed_time(self, later: Event) -> float:
        """The milliseconds from this event to a later one. Waits for both."""
        self.synchronize()
        later.synchronize()
        elapsed, handles = ctypes.c_float(), (c_void_p(self.handle), c_void_p(later.handle))
        self.device.call("cudaEventElapsedTime", ctypes.byref(elapsed), *handles)
        return elapsed.value
