; PASS: byte-masks
; A mask of 64 goes round the loop as bytes, and so is one made from a scalar. One of 32 fits.
define void @k(ptr %p, i1 %flag, <64 x i32> %x, <32 x i1> %narrow) {
entry:
  %one = insertelement <64 x i1> poison, i1 %flag, i64 0
  %all = shufflevector <64 x i1> %one, <64 x i1> poison, <64 x i32> zeroinitializer
  br label %loop
loop:
  %mask = phi <64 x i1> [ %all, %entry ], [ %left, %loop ]
  %kept = phi <32 x i1> [ %narrow, %entry ], [ zeroinitializer, %loop ]
  store volatile <32 x i1> %kept, ptr %p
  %small = icmp slt <64 x i32> %x, zeroinitializer
  %left = and <64 x i1> %mask, %small
  %bits = bitcast <64 x i1> %left to i64
  %any = icmp ne i64 %bits, 0
  br i1 %any, label %loop, label %done
done:
  ret void
}
; HAS: sext i1 %flag to i8
; HAS: %A = shufflevector <64 x i8>
; HAS: %B = phi <64 x i8> [ %A, %entry ]
; HAS: phi <32 x i1>
; HAS: %M = icmp slt <64 x i8> %B
; HAS: and <64 x i1> %M, %small
; HAS: sext <64 x i1> %left to <64 x i8>
; LACKS: phi <64 x i1>
