"""CUDA and HIP on anything."""

__version__ = "0.1.0"
