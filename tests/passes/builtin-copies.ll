; PASS: builtin-copies
@blockIdx = external addrspace(1) global [3 x i32]

define i32 @component(i64 %axis) {
  ; HAS: %C = alloca [3 x i32]
  ; HAS: call i32 @__anywarp_block_x()
  ; HAS: call i32 @__anywarp_block_z()
  ; HAS: getelementptr i32, ptr %C
  %at = getelementptr i32, ptr addrspacecast (ptr addrspace(1) @blockIdx to ptr), i64 %axis
  %value = load i32, ptr %at
  ret i32 %value
}
; LACKS: @blockIdx
