"""Random CUDA kernels without races or undefined behaviour, on which all devices must agree."""
