# Each folder here that has a names.txt becomes libanywarp_<folder>.so.1. That file lists the
# vendors' libraries that it stands in for, one a line, as -l spells them.
set(libraries ${native}/libraries)

set(built ${PROJECT_BINARY_DIR}/libraries)

# A folder may describe its functions in a routines.table; see tables.py.
file(GLOB tables CONFIGURE_DEPENDS RELATIVE ${libraries} ${libraries}/*/routines.table)
string(REPLACE routines.table exports.cpp exports "${tables}")
list(TRANSFORM exports PREPEND ${built}/)
list(TRANSFORM tables PREPEND ${libraries}/)
file(GLOB vendor_headers ${native}/include/cublas*.h ${native}/include/cusolver*.h
     ${native}/include/anywarp/hipsolver*.h)
add_custom_command(
  OUTPUT ${built}/stamp
  BYPRODUCTS ${exports}
  COMMAND ${python} ${libraries}/tables.py ${generated}/include ${built}
  COMMAND ${CMAKE_COMMAND} -E touch ${built}/stamp
  DEPENDS ${tables} ${vendor_headers} ${libraries}/tables.py
  VERBATIM)
add_custom_target(library_tables DEPENDS ${built}/stamp)
set_source_files_properties(${exports} PROPERTIES COMPILE_OPTIONS "-O0;-Wno-unused-parameter")

function(configure_library target)
  add_dependencies(${target} catalog library_tables)
  target_include_directories(${target} PRIVATE ${libraries} ${built} ${native}/include
                                               ${generated}/include)
  target_compile_options(${target} PRIVATE -O2 -Wall -Wextra $<$<BOOL:${ANYWARP_WERROR}>:-Werror>)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden
                                             POSITION_INDEPENDENT_CODE ON)
endfunction()

# For host code that only checks arguments and hands the work on, and so should be quick to build.
function(configure_glue target)
  target_compile_options(${target} PRIVATE -O1)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()
# Its header gives cuBLAS's names other meanings.
set_source_files_properties(${libraries}/blas/legacy.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB sources CONFIGURE_DEPENDS ${libraries}/base/*.cpp)
add_library(library_base STATIC ${sources})
configure_library(library_base)
target_compile_options(library_base PRIVATE -O1)

file(GLOB listings CONFIGURE_DEPENDS ${libraries}/*/names.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${listings})
foreach(listing ${listings})
  cmake_path(GET listing PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  set(target anywarp_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(EXISTS ${folder}/routines.table)
    list(APPEND sources ${built}/${name}/exports.cpp)
  endif()
  file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS RELATIVE ${libraries} ${folder}/*.cu)
  foreach(file ${kernel_files})
    set(object ${built}/${file}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${python} ${libraries}/compile.py ${generated}/include ${libraries}/${file} ${object}
      DEPENDS ${libraries}/${file} ${libraries}/compile.py ${package}/bundle.py
              ${package}/frontend/commands.py
      DEPFILE ${object}.d
      VERBATIM)
    list(APPEND sources ${object})
  endforeach()
  add_library(${target} SHARED ${sources})
  configure_library(${target})
  if(EXISTS ${folder}/routines.table)
    configure_glue(${target})
  endif()
  target_link_libraries(${target} PRIVATE library_base anywarp Threads::Threads ${CMAKE_DL_LIBS})
  # Queued work may outlive a dlclose.
  target_link_options(${target} PRIVATE LINKER:--version-script=${native}/runtime/exports.map
                                        LINKER:-z,nodelete LINKER:-z,defs)
  set_target_properties(${target} PROPERTIES SUFFIX .so.1 INSTALL_RPATH $ORIGIN
                                             BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} LIBRARY DESTINATION ${destination}/lib)

  # toolkit.cmake writes a linker script for each name.
  file(STRINGS ${listing} names)
  foreach(each ${names})
    foreach(alias lib${each}.so lib${each}_static.a)
      list(APPEND library_aliases ${alias})
      set(library_of_${alias} lib${target}.so.1)
    endforeach()
    if(each MATCHES ^hip)
      configure_file(${libraries}/hip-library.cmake.in
                     ${PROJECT_BINARY_DIR}/toolkit/lib/cmake/${each}/${each}-config.cmake @ONLY)
    endif()
  endforeach()
endforeach()

file(GLOB renamed ${native}/include/cufft*.h ${native}/include/curand*.h
     ${native}/include/cusparse.h ${native}/include/anywarp/rand/*.h)
add_custom_command(
  OUTPUT ${generated}/include/anywarp/generated/hipsparse_names.h
  COMMAND ${python} ${libraries}/hip_names.py ${CMAKE_CXX_COMPILER} ${generated}/include
  DEPENDS catalog ${renamed} ${libraries}/hip_names.py
  VERBATIM)
add_custom_target(hip_names ALL DEPENDS ${generated}/include/anywarp/generated/hipsparse_names.h)
# The steps of a sparse operation share a list of parameters, of which each needs only some.
target_compile_options(anywarp_sparse PRIVATE -Wno-unused-parameter)
configure_glue(anywarp_sycl)
# Their files are short, and would each spend most of their time in the same headers. An api.cpp
# sets the visibility of the vendor's header, and comes first by its name.
set_target_properties(anywarp_fft anywarp_rand anywarp_sparse PROPERTIES UNITY_BUILD ON
                                                                         UNITY_BUILD_BATCH_SIZE 0)
