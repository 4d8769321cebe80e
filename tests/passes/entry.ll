; PASS: entry
declare i32 @__anywarp_lane()

; HAS: @kernel(ptr %S, ptr noalias readonly %A,
define ptx_kernel void @kernel(i8 %tag, ptr %out) {
  ; HAS: %P = getelementptr i8, ptr %A, i64 8
  ; HAS: %O = load ptr, ptr %P
  ; HAS: %L = call i32 @__anywarp_lane(ptr %S)
  %lane = call i32 @__anywarp_lane()
  ; HAS: store i32 %L, ptr %O
  store i32 %lane, ptr %out
  ret void
}
