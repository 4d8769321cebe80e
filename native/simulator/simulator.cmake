# The Vortex simulator, which the runtime loads as it would any Vortex driver.
file(GLOB simulator_sources CONFIGURE_DEPENDS ${native}/simulator/*.cpp)
add_library(anywarp_vortex SHARED ${simulator_sources})
target_include_directories(anywarp_vortex PRIVATE ${native}/runtime)
target_compile_options(anywarp_vortex PRIVATE -Wall -Wextra $<$<BOOL:${ANYWARP_WERROR}>:-Werror>
                                              -frounding-math -ffp-contract=off -fno-math-errno)
set_target_properties(anywarp_vortex PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden
                                                UNITY_BUILD ON)
install(TARGETS anywarp_vortex LIBRARY DESTINATION ${destination}/lib)
