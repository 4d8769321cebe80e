; PASS: integer-widths
; A sum of 24 bits wraps there, and is stored as two bytes and one.
define ptx_kernel void @k(ptr %p, i32 %x) {
  %narrow = trunc i32 %x to i24
  %sum = add i24 %narrow, 7
  store i24 %sum, ptr %p, align 4
  ret void
}
; HAS: %A = add i32 %_, 7
; HAS: and i32 %A, 16777215
; HAS: store i16
; HAS: store i8
; LACKS: i24
