; PASS: count-trips
; From 0..31 in steps of 32, all threads take two trips below 64, and that loop is unrolled.
; Below 80, some take three and others two.
declare range(i32 0, 32) i32 @__anywarp_thread_x() memory(none) nounwind willreturn
define ptx_kernel void @k(ptr %p) {
entry:
  %t = call i32 @__anywarp_thread_x()
  br label %even
even:
  %i = phi i32 [ %t, %entry ], [ %i.next, %even ]
  store volatile i32 1, ptr %p
  %i.next = add i32 %i, 32
  %i.more = icmp slt i32 %i.next, 64
  br i1 %i.more, label %even, label %uneven
uneven:
  %j = phi i32 [ %t, %even ], [ %j.next, %uneven ]
  store volatile i32 2, ptr %p
  %j.next = add i32 %j, 32
  %j.more = icmp slt i32 %j.next, 80
  br i1 %j.more, label %uneven, label %done
done:
  ret void
}
; HAS: store volatile i32 1
; HAS: store volatile i32 1
; HAS: %j = phi
; LACKS: %i = phi
