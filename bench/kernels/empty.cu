// Does nothing, so that its time is the cost of a launch.
__global__ void empty() {}
