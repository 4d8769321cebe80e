; PASS: grid-counter
declare ptr @__anywarp_grid_counter()

; HAS: @kernel(i32 %_, ptr %C)
define ptx_kernel void @kernel(i32 %value) {
  %counter = call ptr @__anywarp_grid_counter()
  ; HAS: store i32 %_, ptr %C
  store i32 %value, ptr %counter
  ret void
}
