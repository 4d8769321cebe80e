cmake_minimum_required(VERSION 3.20)
project(linear_algebra C CXX)

find_package(CUDAToolkit REQUIRED)
add_executable(first_api first_api.c)
target_link_libraries(first_api CUDA::cublas CUDA::cusolver)

find_package(hipblas REQUIRED)
add_executable(first_api_by_hip first_api.c)
target_link_libraries(first_api_by_hip roc::hipblas)
