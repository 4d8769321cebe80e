; PASS: specialize-arguments:assume=1=512
define ptx_kernel void @kernel(ptr %out, i32 %count) {
  ; HAS: store i32 512
  store i32 %count, ptr %out
  ret void
}
