"""Source to source: CUDA to HIP and back, CUDA to OpenCL, and headers that port without edits."""
