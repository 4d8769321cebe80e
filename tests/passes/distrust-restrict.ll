; PASS: distrust-restrict
declare void @__anywarp_barrier()

; HAS: @kernel(ptr %_)
define ptx_kernel void @kernel(ptr noalias %cells) {
  store i32 1, ptr %cells
  call void @__anywarp_barrier()
  ret void
}
