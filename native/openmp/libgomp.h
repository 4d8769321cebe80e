// Clang compiles OpenMP to calls of LLVM's runtime, but projects written for nvcc link GCC's, and
// two runtimes in one process would each take the other's threads for a team of one. The files here
// are LLVM's entry points written on top of these, which are GCC's.
#pragma once

#include <cstdint>

// Most entry points start with a source location and a thread's number, which we have no use for.
#define ANYWARP_UNUSED_PLACE void*, int32_t

#pragma GCC visibility push(default)
extern "C" {
using Count = unsigned long long;

int omp_get_num_threads();
int omp_get_thread_num();

void GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned binding);
void GOMP_parallel_start(void (*body)(void*), void* data, unsigned threads);
void GOMP_parallel_end();
void GOMP_barrier();
void GOMP_critical_start();
void GOMP_critical_end();
void GOMP_critical_name_start(void** lock);
void GOMP_critical_name_end(void** lock);
bool GOMP_single_start();
void* GOMP_single_copy_start();
void GOMP_single_copy_end(void* data);
void GOMP_ordered_start();
void GOMP_ordered_end();

using StartLoop = bool(bool up, Count start, Count end, Count step, Count chunk, Count*, Count*);
using StartRuntimeLoop = bool(bool up, Count start, Count end, Count step, Count*, Count*);
using NextChunk = bool(Count* first, Count* end);
StartLoop GOMP_loop_ull_static_start, GOMP_loop_ull_dynamic_start, GOMP_loop_ull_guided_start,
    GOMP_loop_ull_ordered_static_start, GOMP_loop_ull_ordered_dynamic_start,
    GOMP_loop_ull_ordered_guided_start;
StartRuntimeLoop GOMP_loop_ull_runtime_start, GOMP_loop_ull_ordered_runtime_start;
NextChunk GOMP_loop_ull_runtime_next, GOMP_loop_ull_ordered_runtime_next;
void GOMP_loop_end_nowait();

void GOMP_task(void (*body)(void*), void* data, void (*copy)(void*, void*), long bytes,
               long alignment, bool mayDefer, unsigned flags, void** dependences, int priority);
void GOMP_taskwait();
void GOMP_taskyield();
void GOMP_taskgroup_start();
void GOMP_taskgroup_end();
}
#pragma GCC visibility pop
