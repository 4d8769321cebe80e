; PASS: split-join:lanes=4
; Only what lanes may disagree on is managed: not an argument, nor a bound that falls between waves.
define ptx_kernel void @k(ptr %p, i64 %n) {
entry:
  %lane = call i64 @__anywarp_column()
  %given = icmp ne i64 %n, 0
  br i1 %given, label %first, label %second
first:
  store i32 1, ptr %p
  br label %second
second:
  %wave = shl i64 %n, 2
  %thread = add i64 %wave, %lane
  %whole = icmp ult i64 %thread, 64
  br i1 %whole, label %third, label %fourth
third:
  store i32 2, ptr %p
  br label %fourth
fourth:
  %some = icmp ult i64 %thread, 62
  br i1 %some, label %before, label %done
before:
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %lane
  br i1 %again, label %loop, label %after
after:
  br label %done
done:
  ret void
}
declare i64 @__anywarp_column()
; HAS: "anywarp-divergent_branches"="2"
; HAS: %A = call i64 @__anywarp_split(i1 %some)
; HAS: %B = call i64 @__anywarp_running_lanes()
; HAS: call void @__anywarp_keep_lanes(i1 %again, i64 %B)
; HAS: done:
; HAS: call void @__anywarp_join(i64 %A)
