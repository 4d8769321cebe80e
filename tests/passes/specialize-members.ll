; PASS: specialize-members:assume=1+4=7
define ptx_kernel void @kernel(ptr %out, ptr byval({ float, i32 }) %captures) {
  %place = getelementptr i8, ptr %captures, i64 4
  %count = load i32, ptr %place
  ; HAS: , 7
  store i32 %count, ptr %out
  ; HAS: , 4294967295
  ; HAS: 30064771072
  %both = load i64, ptr %captures
  store i64 %both, ptr %out
  ret void
}
