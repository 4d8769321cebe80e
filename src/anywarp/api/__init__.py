"""The Python API. Its names are also those of `anywarp` itself."""

from anywarp.api.arrays import DeviceArray, empty, to_device, zeros
from anywarp.api.device import Device, devices, get_device, set_device
from anywarp.api.kernels import Kernel
from anywarp.api.modules import CompileError, Module, compile
from anywarp.api.notebook import load_ipython_extension
from anywarp.api.streams import Event, Stream
from anywarp.runtime import CudaError, KernelFault

__all__ = [
    "CompileError",
    "CudaError",
    "Device",
    "DeviceArray",
    "Event",
    "Kernel",
    "KernelFault",
    "Module",
    "Stream",
    "compile",
    "devices",
    "empty",
    "get_device",
    "load_ipython_extension",
    "set_device",
    "to_device",
    "zeros",
]
