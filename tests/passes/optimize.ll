; PASS: optimize
define internal i32 @twice(i32 %x) noinline optnone {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define ptx_kernel void @kernel(ptr %out) {
  ; HAS: store i32 42
  %answer = call i32 @twice(i32 21)
  store i32 %answer, ptr %out
  ret void
}
; LACKS: @twice
