; PASS: private-memory:columns=8
; Eight lanes' copies of each element lie side by side.
define ptx_kernel void @own(i64 %index) {
  %array = alloca [10 x i32], align 4
  %element = getelementptr i32, ptr %array, i64 %index
  store i32 1, ptr %element, align 4
  ret void
}
; HAS: "anywarp-scratch_bytes"="320"
; HAS: %B = mul i64 %index, 4
; HAS: mul i64 %B, 8
; LACKS: alloca
