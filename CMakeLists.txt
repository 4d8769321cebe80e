# Builds what goes in anywarp/_native: the runtime, the headers and the device libraries.
cmake_minimum_required(VERSION 3.20)
project(anywarp LANGUAGES CXX)

option(ANYWARP_WERROR "Treat compiler warnings as errors" OFF)
option(ANYWARP_NOTE_PYTHON "Tie the runtime to this Python, for a checkout" OFF)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

set(package ${PROJECT_SOURCE_DIR}/src/anywarp)
set(native ${PROJECT_SOURCE_DIR}/native)
set(generated ${PROJECT_BINARY_DIR}/generated)
set(destination anywarp/_native)
# Keeps the PYTHONPATH through which pip provides the build's dependencies.
set(python ${CMAKE_COMMAND} -E env "PYTHONPATH=${PROJECT_SOURCE_DIR}/src:$ENV{PYTHONPATH}"
           ${Python_EXECUTABLE} -B)

file(GLOB_RECURSE catalog CONFIGURE_DEPENDS ${package}/catalog/*.api ${package}/catalog/*.table
     ${package}/catalog/*.py ${native}/include/anywarp/types/*.h)
add_custom_command(
  OUTPUT ${generated}/stamp
  BYPRODUCTS ${generated}/exports.cpp
  COMMAND ${python} -m anywarp.catalog.generate ${native}/include ${generated}
  COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp
  DEPENDS ${catalog}
  VERBATIM)
add_custom_target(catalog DEPENDS ${generated}/stamp)

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS ${native}/runtime/*.cpp)
add_library(anywarp SHARED ${runtime_sources} ${generated}/exports.cpp)
add_dependencies(anywarp catalog)
target_include_directories(anywarp PRIVATE ${native}/runtime ${native}/include ${generated}
                                           ${generated}/include)
target_compile_options(anywarp PRIVATE -Wall -Wextra $<$<BOOL:${ANYWARP_WERROR}>:-Werror>)
target_link_libraries(anywarp PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(anywarp PRIVATE <algorithm> <atomic> <deque> <functional> <map> <memory>
                          <mutex> <optional> <set> <string> <variant> <vector>)
# The pool's threads outlive any dlclose, so the library must stay loaded.
target_link_options(anywarp PRIVATE LINKER:--version-script=${native}/runtime/exports.map
                                    LINKER:-z,nodelete LINKER:-z,defs)
set_target_properties(anywarp PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden
                                         SUFFIX .so.1)
if(ANYWARP_SANITIZE)
  include(${PROJECT_SOURCE_DIR}/tests/reliability/sanitize.cmake)
endif()

file(GLOB_RECURSE devicelib_sources CONFIGURE_DEPENDS ${native}/devicelib/*.cpp
     ${native}/devicelib/*.h ${native}/devicelib/*.py ${native}/runtime/*_abi.h)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/devicelib/common.bc
  COMMAND ${python} ${native}/devicelib/build.py ${PROJECT_BINARY_DIR}/devicelib
  DEPENDS ${devicelib_sources}
  VERBATIM)
add_custom_target(devicelib ALL DEPENDS ${PROJECT_BINARY_DIR}/devicelib/common.bc)

# Cache keys include this, so that no change to the compiler can meet stale code.
file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS ${package}/*.py)
set(identified ${compiler_sources} ${devicelib_sources} ${PROJECT_SOURCE_DIR}/pyproject.toml)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/build-id
  COMMAND ${CMAKE_COMMAND} "-DFILES=${identified}" -DOUTPUT=${PROJECT_BINARY_DIR}/build-id
          -P ${native}/build_id.cmake
  DEPENDS ${identified}
  VERBATIM)
add_custom_target(build_id ALL DEPENDS ${PROJECT_BINARY_DIR}/build-id)

install(TARGETS anywarp LIBRARY DESTINATION ${destination}/lib)
install(DIRECTORY ${native}/include ${generated}/include ${PROJECT_BINARY_DIR}/devicelib
        DESTINATION ${destination})
# `anywarp package --host-target` builds the runtime for other processors from these.
install(DIRECTORY ${native}/runtime DESTINATION ${destination})
install(DIRECTORY ${generated} DESTINATION ${destination}/runtime
        PATTERN include EXCLUDE PATTERN stamp EXCLUDE)
string(REPLACE "${native}/runtime/" "" listed "${runtime_sources};generated/exports.cpp")
string(REPLACE ";" "\n" listed "${listed}")
file(WRITE ${PROJECT_BINARY_DIR}/sources.txt "${listed}\n")
install(FILES ${PROJECT_BINARY_DIR}/sources.txt DESTINATION ${destination}/runtime)
install(FILES ${PROJECT_BINARY_DIR}/build-id DESTINATION ${destination})
include(${native}/libraries/libraries.cmake)
include(${native}/simulator/simulator.cmake)
include(${native}/toolkit/toolkit.cmake)
if(ANYWARP_NOTE_PYTHON)
  file(WRITE ${PROJECT_BINARY_DIR}/python "${Python_EXECUTABLE}\n")
  install(FILES ${PROJECT_BINARY_DIR}/python DESTINATION ${destination})
endif()
