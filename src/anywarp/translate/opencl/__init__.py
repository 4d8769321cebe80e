"""CUDA to OpenCL C 1.2 and host code on the OpenCL API. `project.translate` is the way in."""
