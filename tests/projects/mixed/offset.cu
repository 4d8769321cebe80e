// No host code refers to this file, so only device code can bring it out of its archive.
__device__ int offset(int value) { return value + 1; }
