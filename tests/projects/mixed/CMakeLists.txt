cmake_minimum_required(VERSION 3.20)
project(mixed LANGUAGES C CXX)
enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
set(CMAKE_CUDA_ARCHITECTURES 60 75-real 90-virtual)

add_library(scale STATIC scale.cu offset.cu)
set_target_properties(scale PROPERTIES CUDA_SEPARABLE_COMPILATION ON POSITION_INDEPENDENT_CODE ON)

add_library(launch SHARED launch.cu)
set_target_properties(launch PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_link_libraries(launch PRIVATE scale)

add_executable(through_library main.cpp)
target_link_libraries(through_library launch CUDA::cudart)

add_executable(all_in_one main.cpp launch.cu)
set_target_properties(all_in_one PROPERTIES CUDA_SEPARABLE_COMPILATION ON
                                            COMPILE_WARNING_AS_ERROR ON)
target_link_libraries(all_in_one scale CUDA::toolkit)

add_executable(host_only host_only.c)
target_link_libraries(host_only CUDA::cudart_static CUDA::cuda_driver)
