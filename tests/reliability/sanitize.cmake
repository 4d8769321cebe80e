# Builds the runtime with -fsanitize=${ANYWARP_SANITIZE}, for `make sanitize`.
target_compile_options(anywarp PRIVATE -O1 -g1 -fno-omit-frame-pointer -fno-sanitize-recover=all
                                       -fsanitize=${ANYWARP_SANITIZE})
target_link_options(anywarp PRIVATE -fsanitize=${ANYWARP_SANITIZE})
# These leave frames behind when they switch stacks, so only their other accesses are checked.
set_source_files_properties(
  ${native}/runtime/devices/cpu/worker.cpp ${native}/runtime/devices/cpu/fibers.cpp PROPERTIES
  COMPILE_OPTIONS "--param=asan-stack=0;--param=tsan-instrument-func-entry-exit=0"
  SKIP_PRECOMPILE_HEADERS ON)
# These wrappers only pass calls on, and instrumenting them would take longer than any other file.
set_source_files_properties(${generated}/exports.cpp PROPERTIES
                            COMPILE_OPTIONS "-fno-sanitize=all;-g0" SKIP_PRECOMPILE_HEADERS ON)
