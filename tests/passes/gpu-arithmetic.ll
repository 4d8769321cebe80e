; PASS: gpu-arithmetic
; PASS: optimize
; Each of these would fold to poison without the pass.
define ptx_kernel void @kernel(ptr %out) {
  ; HAS: store volatile i32 0,
  %left = shl i32 1, 32
  store volatile i32 %left, ptr %out
  ; HAS: store volatile i32 -1,
  %right = ashr i32 -8, 100
  store volatile i32 %right, ptr %out
  ; HAS: store volatile i32 -1,
  %quotient = udiv i32 7, 0
  store volatile i32 %quotient, ptr %out
  ; HAS: store volatile i32 -2147483648,
  %overflow = sdiv i32 -2147483648, -1
  store volatile i32 %overflow, ptr %out
  ; HAS: store volatile i32 2147483647,
  %large = call i32 @llvm.fptosi.sat.i32.f32(float 0x4200000000000000)
  store volatile i32 %large, ptr %out
  ; HAS: store volatile i64 -9223372036854775808,
  %nan = call i64 @llvm.fptosi.sat.i64.f32(float 0x7FF8000000000000)
  store volatile i64 %nan, ptr %out
  ret void
}
; LACKS: poison
