"""Instruments a kernel for `anywarp check`. native/runtime/devices/cpu/check is the other half."""
