#include "planted.h"

int main() {
  int* data;
  cudaMalloc(&data, 40);  // WITH
  return data[2];         // FINDS device-memory: at byte 8 of a device allocation (40 bytes)
}
