// A 16-bit floating-point type, its pair, and all their functions. This is included once for half
// and once for bfloat16, with these macros, which it consumes:
//   ANYWARP_ONE, ANYWARP_TWO     the two types
//   ANYWARP_NAME(before, after)  a name with the type's word in the middle
//   ANYWARP_RAW, ANYWARP_RAW2    the plain structs that hold the same bits
//   ANYWARP_FORMAT               the Format16
//   ANYWARP_CONVERTS, ANYWARP_OPERATES, ANYWARP_PAIR_OPERATES  whether those parts are wanted
//   ANYWARP_IS_HALF              1 for half, which alone has atomic adds and fusable products in
//   PTX

#define ANYWARP_FROM_BITS ANYWARP_NAME(__ushort_as_, )
#define ANYWARP_WIDEN ANYWARP_NAME(__, 2float)
#define ANYWARP_ROUND ANYWARP_NAME(__float2, )

// clang-format off
#include <anywarp/narrow/types.h>
#include <anywarp/narrow/conversions.h>
#include <anywarp/narrow/arithmetic.h>
#include <anywarp/narrow/comparisons.h>
#ifdef ANYWARP_DEVICE_COMPILER
#include <anywarp/narrow/device_functions.h>
#endif
// clang-format on

#undef ANYWARP_FROM_BITS
#undef ANYWARP_WIDEN
#undef ANYWARP_ROUND
#undef ANYWARP_ONE
#undef ANYWARP_TWO
#undef ANYWARP_NAME
#undef ANYWARP_RAW
#undef ANYWARP_RAW2
#undef ANYWARP_FORMAT
#undef ANYWARP_CONVERTS
#undef ANYWARP_OPERATES
#undef ANYWARP_PAIR_OPERATES
#undef ANYWARP_IS_HALF
