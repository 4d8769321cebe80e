// The matrix products of common/ptx/matrices.cpp, on the tensor cores of sm_80 and later.
#include "library.h"

#define ANYWARP_PRODUCT(name, Sum, letter, form)                                                   \
  ANYWARP_LIBRARY void __anywarp_mma_##name(Sum* c, const unsigned* a, const unsigned* b) {        \
    asm volatile("mma.sync.aligned." form " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
                 : "+" letter(c[0]), "+" letter(c[1]), "+" letter(c[2]), "+" letter(c[3])          \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));              \
  }
ANYWARP_PRODUCT(f16, float, "f", "m16n8k16.row.col.f32.f16.f16.f32")
ANYWARP_PRODUCT(bf16, float, "f", "m16n8k16.row.col.f32.bf16.bf16.f32")
ANYWARP_PRODUCT(tf32, float, "f", "m16n8k8.row.col.f32.tf32.tf32.f32")
ANYWARP_PRODUCT(ss8, unsigned, "r", "m16n8k32.row.col.s32.s8.s8.s32")
ANYWARP_PRODUCT(su8, unsigned, "r", "m16n8k32.row.col.s32.s8.u8.s32")
ANYWARP_PRODUCT(us8, unsigned, "r", "m16n8k32.row.col.s32.u8.s8.s32")
ANYWARP_PRODUCT(uu8, unsigned, "r", "m16n8k32.row.col.s32.u8.u8.s32")

ANYWARP_LIBRARY void __anywarp_mma_f64(double* c, const double* a, const double* b) {
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
               : "+d"(c[0]), "+d"(c[1])
               : "d"(a[0]), "d"(b[0]));
}
