; PASS: distrust-restrict
; HAS: @kernel(ptr noalias %_)
define ptx_kernel void @kernel(ptr noalias %cells) {
  store i32 1, ptr %cells
  ret void
}
