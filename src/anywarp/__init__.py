"""CUDA and HIP on anything. See docs/python.md."""

TYPE_CHECKING = False  # Importing typing would slow every compiler call.
if TYPE_CHECKING:
    from anywarp.api import *  # noqa: F403

__version__ = "0.1.0"
_API = frozenset(
    """CompileError CudaError Device DeviceArray Event Kernel KernelFault Module Stream compile
    devices empty get_device load_ipython_extension set_device to_device zeros""".split()
)


def __getattr__(name: str) -> object:
    """The API needs NumPy and LLVM, which the commands should not wait for."""
    if name not in _API:
        raise AttributeError(f"module 'anywarp' has no attribute '{name}'")
    from anywarp import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_API})
