; PASS: scalarize
define ptx_kernel void @relay(ptr %from, ptr %to) {
  %word = load volatile <2 x i64>, ptr %from, align 16
  store volatile <2 x i64> %word, ptr %to, align 16
  ret void
}
; HAS: load volatile i128, ptr %from, align 16
; HAS: store volatile i128 %_, ptr %to, align 16
; LACKS: volatile i64
