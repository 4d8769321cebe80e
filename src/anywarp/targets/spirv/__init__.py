"""SPIR-V, in the flavours of OpenCL and Vulkan."""
