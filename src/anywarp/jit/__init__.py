"""Stage 2: finishes kernels for the device that a program finds."""
