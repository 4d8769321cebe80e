; PASS: variadics
; HAS: @first(i32 %_, ptr %E)
define i32 @first(i32 %count, ...) {
  %list = alloca ptr
  ; HAS: store ptr %E
  call void @llvm.va_start.p0(ptr %list)
  ret i32 %count
}

define i32 @caller() {
  ; HAS: %P = alloca { i32, double }
  ; HAS: getelementptr i8, ptr %P, i64 8
  ; HAS: call i32 @first(i32 2, ptr %P)
  %result = call i32 (i32, ...) @first(i32 2, i32 7, double 1.0)
  ret i32 %result
}
; LACKS: call void @llvm.va_
