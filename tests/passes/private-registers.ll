; PASS: private-registers
; The array that threads index apart is freed. One that is large or escapes stays, as does one of
; 16 whose index all threads share.
declare i32 @__anywarp_thread_x() memory(none) nounwind willreturn
declare void @elsewhere(ptr)
define ptx_kernel void @k(ptr %out, i32 %a, i32 %b) {
  %small = alloca [4 x i32], align 4
  %large = alloca [64 x i32], align 4
  %escaping = alloca [4 x i32], align 4
  %uniform = alloca [16 x i32], align 4
  %t = call i32 @__anywarp_thread_x()
  %u = lshr i32 %t, 2
  %s1 = getelementptr i32, ptr %small, i32 %t
  %s2 = getelementptr i32, ptr %small, i32 %u
  store i32 %a, ptr %s1, align 4
  store i32 %b, ptr %s2, align 4
  %s = load i32, ptr %s1, align 4
  store volatile i32 %s, ptr %out
  %l1 = getelementptr i32, ptr %large, i32 %t
  %l2 = getelementptr i32, ptr %large, i32 %u
  store i32 %a, ptr %l1, align 4
  store i32 %b, ptr %l2, align 4
  %l = load i32, ptr %l1, align 4
  store volatile i32 %l, ptr %out
  %e1 = getelementptr i32, ptr %escaping, i32 %t
  store i32 %a, ptr %e1, align 4
  call void @elsewhere(ptr %escaping)
  %u1 = getelementptr i32, ptr %uniform, i32 %a
  %u2 = getelementptr i32, ptr %uniform, i32 %b
  store i32 %t, ptr %u1, align 4
  store i32 %u, ptr %u2, align 4
  %v = load i32, ptr %u1, align 4
  store volatile i32 %v, ptr %out
  ret void
}
; HAS: %large = alloca
; HAS: %escaping = alloca
; HAS: %uniform = alloca
; HAS: select i1
; LACKS: %small = alloca
