; PASS: merge-accesses:columns=8
; The fields of a scattered struct become one load and one store. A load stays behind a store
; that may overlap it.
define ptx_kernel void @k(ptr %order, ptr noalias %from, ptr %to) {
  %thread = call i32 @__anywarp_thread_x()
  %slot = getelementptr i64, ptr %order, i32 %thread
  %index = load i64, ptr %slot, align 8
  %first = getelementptr { i32, float }, ptr %from, i64 %index
  %second = getelementptr { i32, float }, ptr %from, i64 %index, i32 1
  %count = load i32, ptr %first, align 4
  %weight = load float, ptr %second, align 4
  %low = getelementptr [2 x i32], ptr %to, i64 %index
  %high = getelementptr i8, ptr %low, i64 4
  store float %weight, ptr %low, align 4
  store i32 %count, ptr %high, align 4
  %left = getelementptr [2 x i16], ptr %order, i64 %index
  %right = getelementptr i8, ptr %left, i64 2
  %before = load i16, ptr %left, align 2
  store i16 %before, ptr %to, align 2
  %after = load i16, ptr %right, align 2
  ret void
}
declare i32 @__anywarp_thread_x()
; HAS: %W = load i64, ptr %first
; HAS: lshr i64 %W, 32
; HAS: %P = getelementptr i8, ptr %high, i64 -4
; HAS: store i64 %_, ptr %P
; HAS: load i16, ptr %left
; HAS: store i16
; HAS: load i16, ptr %right
; LACKS: load float
; LACKS: store i32
