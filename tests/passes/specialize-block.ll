; PASS: specialize-block:block=16x4
; HAS: range(i32 0, 16) i32 @__anywarp_thread_x()
declare i32 @__anywarp_thread_x()
declare i32 @__anywarp_thread_z()
declare i32 @__anywarp_block_size_y()

define i32 @index() {
  %x = call i32 @__anywarp_thread_x()
  %z = call i32 @__anywarp_thread_z()
  %height = call i32 @__anywarp_block_size_y()
  ; HAS: mul i32 0, 4
  %rows = mul i32 %z, %height
  %index = add i32 %rows, %x
  ret i32 %index
}
