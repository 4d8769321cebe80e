; PASS: reducible
; The cycle is entered at both of its blocks.
define void @cycle(i1 %side, ptr %cell) {
  br i1 %side, label %ping, label %pong
ping:
  store volatile i32 1, ptr %cell
  br label %pong
pong:
  %again = load volatile i1, ptr %cell
  br i1 %again, label %ping, label %done
done:
  ret void
}
; HAS: %W = phi i32
; HAS: switch i32 %W
