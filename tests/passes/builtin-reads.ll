; PASS: builtin-reads
@threadIdx = external addrspace(1) global [3 x i32]
@gridDim = external addrspace(1) global [3 x i32]

define i32 @sum() {
  ; HAS: %X = call i32 @__anywarp_thread_x()
  %x = load i32, ptr addrspacecast (ptr addrspace(1) @threadIdx to ptr)
  ; HAS: %Z = call i32 @__anywarp_grid_size_z()
  %z = load i32, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(1) @gridDim to ptr), i64 8)
  ; HAS: add i32 %X, %Z
  %sum = add i32 %x, %z
  ret i32 %sum
}
; LACKS: load
