# Gives anywarp/_native the shape that build systems expect of a CUDA toolkit and of ROCm.
set(toolkit ${PROJECT_BINARY_DIR}/toolkit)

# The vendors' libraries whose functions are in our runtime. A wheel cannot hold symbolic links,
# so each is a linker script.
set(aliases libcudart.so libcudart_static.a libcudadevrt.a libculibos.a libcuda.so libnvrtc.so
            libnvToolsExt.so libamdhip64.so libhiprtc.so libroctx64.so)
# A project that names one of these for a single target would otherwise not configure at all, or
# would hand our pointers to a vendor's library that happens to be installed.
list(APPEND aliases libcublas.so libcufft.so libcurand.so libcusparse.so libcusolver.so
     libhipblas.so libhipfft.so libhiprand.so libhipsparse.so libhipsolver.so ${library_aliases})
list(REMOVE_DUPLICATES aliases)

file(GLOB openmp_sources CONFIGURE_DEPENDS ${native}/openmp/*.cpp)
add_library(anywarp_openmp STATIC ${openmp_sources})
target_compile_options(anywarp_openmp PRIVATE -Wall -Wextra $<$<BOOL:${ANYWARP_WERROR}>:-Werror>
                                              -fno-exceptions)
set_target_properties(anywarp_openmp PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden
                                                POSITION_INDEPENDENT_CODE ON)
install(TARGETS anywarp_openmp ARCHIVE DESTINATION ${destination}/lib)

foreach(alias ${aliases})
  set(files ${library_of_${alias}} libanywarp_openmp.a libanywarp.so.1)
  list(TRANSFORM files PREPEND ../lib/)
  list(JOIN files " " files)
  foreach(folder lib lib64)
    file(CONFIGURE OUTPUT ${toolkit}/${folder}/${alias} CONTENT "INPUT(${files})\n")
  endforeach()
  string(REPLACE ../ ../../ files "${files}")
  file(CONFIGURE OUTPUT ${toolkit}/lib64/stubs/${alias} CONTENT "INPUT(${files})\n")
endforeach()
file(CONFIGURE OUTPUT ${toolkit}/nvvm/libdevice/README
     CONTENT "CMake knows a toolkit by this folder. The device library is in ../../devicelib.\n")
foreach(folder cuda nv)
  file(CONFIGURE OUTPUT ${toolkit}/include/cccl/${folder}/README
       CONTENT "Projects copy this folder for NVRTC. Ours finds its headers by itself.\n")
endforeach()
file(CONFIGURE OUTPUT ${toolkit}/version.json CONTENT "{\"cuda\": {\"version\": \"13.0.0\"}}\n")
install(DIRECTORY ${toolkit}/ DESTINATION ${destination})

foreach(program nvcc hipcc hipconfig)
  configure_file(${native}/toolkit/program.in ${PROJECT_BINARY_DIR}/programs/${program} @ONLY)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/programs/${program} DESTINATION ${destination}/bin)
endforeach()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${toolkit}/lib/cmake/hip/hip-config-version.cmake VERSION 7.0.0
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${native}/toolkit/hip-config.cmake DESTINATION ${destination}/lib/cmake/hip)
