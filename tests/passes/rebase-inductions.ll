; PASS: rebase-inductions
define ptx_kernel void @walk(ptr %start) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr i32, ptr %at, i64 3
  %more = load i1, ptr %at
  br i1 %more, label %loop, label %done
done:
  ret void
}
; HAS: %O = phi i64 [ 0, %entry ]
; HAS: %P = getelementptr i8, ptr %start, i64 %O
; HAS: load i1, ptr %P
; HAS: add i64 %O, 12
