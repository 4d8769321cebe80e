# What find_package(hip) loads.
get_filename_component(HIP_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

foreach(_hip_prefix hip HIP)
  set(${_hip_prefix}_INCLUDE_DIR "${HIP_PATH}/include")
  set(${_hip_prefix}_INCLUDE_DIRS "${HIP_PATH}/include")
  set(${_hip_prefix}_LIB_INSTALL_DIR "${HIP_PATH}/lib")
  set(${_hip_prefix}_BIN_INSTALL_DIR "${HIP_PATH}/bin")
  set(${_hip_prefix}_HIPCC_EXECUTABLE "${HIP_PATH}/bin/hipcc")
  set(${_hip_prefix}_HIPCONFIG_EXECUTABLE "${HIP_PATH}/bin/hipconfig")
  set(${_hip_prefix}_LIBRARY hip::host hip::device)
  set(${_hip_prefix}_LIBRARIES hip::host hip::device)
endforeach()
unset(_hip_prefix)

if(TARGET hip::host)
  return()
endif()

add_library(hip::amdhip64 SHARED IMPORTED)
set_target_properties(hip::amdhip64 PROPERTIES
  IMPORTED_LOCATION "${HIP_PATH}/lib/libanywarp.so.1"
  IMPORTED_SONAME libanywarp.so.1
  INTERFACE_INCLUDE_DIRECTORIES "${HIP_PATH}/include"
  INTERFACE_LINK_LIBRARIES "${HIP_PATH}/lib/libanywarp_openmp.a")

add_library(hip::host INTERFACE IMPORTED)
set_target_properties(hip::host PROPERTIES INTERFACE_LINK_LIBRARIES hip::amdhip64)

# As with ROCm, this makes a target's C++ files HIP, which takes hipcc as the C++ compiler.
add_library(hip::device INTERFACE IMPORTED)
set_target_properties(hip::device PROPERTIES INTERFACE_LINK_LIBRARIES hip::host)
if(CMAKE_CXX_COMPILER MATCHES "hipcc$")
  set_target_properties(hip::device PROPERTIES
    INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:CXX>:-xhip>")
endif()
