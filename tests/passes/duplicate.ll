; PASS: duplicate
; The `else` of `a && b` is copied, and so needs no flag. The block that all reach is not.
define ptx_kernel void @k(ptr %p, i1 %a, i1 %b) {
entry:
  br i1 %a, label %second, label %else
second:
  br i1 %b, label %then, label %else
then:
  store i32 1, ptr %p
  br label %done
else:
  %which = phi i32 [ 2, %entry ], [ 3, %second ]
  store i32 %which, ptr %p
  br label %done
done:
  store i32 4, ptr %p
  ret void
}
; HAS: br i1 %b, label %then, label %copy
; HAS: phi i32 [ 2, %entry ]
; HAS: store i32 4
; HAS: copy:
; HAS: store i32 3
; LACKS: [ 3, %second ]
