; Each kind of type, constant and instruction that device code brings. LLVM must find the same
; module in what we print.
target triple = "nvptx64-nvidia-cuda"

%"struct.Pair<int, float>" = type { i32, float }
%Packed = type <{ i8, double, [0 x i16] }>

@text = private unnamed_addr constant [8 x i8] c"a;\22@%\0A\FF\00", align 1
@"odd name" = internal addrspace(1) externally_initialized global %"struct.Pair<int, float>" { i32 -1, float 0x7FF8000000000000 }, align 4
@packed = addrspace(4) global %Packed <{ i8 1, double -2.500000e-01, [0 x i16] zeroinitializer }>, section "ours"
@inside = global [2 x ptr] [ptr getelementptr (i8, ptr @text, i64 3), ptr addrspacecast (ptr addrspace(4) @packed to ptr)]
@tile = internal addrspace(3) global [4 x <2 x half>] undef, align 16
@wide = global i128 -170141183460469231731687303715884105728

declare i32 @variadic(ptr, ...)

define internal signext i8 @arithmetic(i32 %a, float %x, <4 x i32> %v) {
  %sum = add nuw nsw i32 %a, 1
  %shifted = ashr exact i32 %sum, 2
  %joined = or disjoint i32 %shifted, -8
  %less = icmp samesign ult i32 %joined, %a
  %product = fmul nnan contract float %x, 0x3FB99999A0000000
  %negated = fneg float %product
  %unordered = fcmp uno float %negated, %x
  %either = select i1 %less, i1 true, i1 %unordered
  %long = zext nneg i32 %a to i64
  %inserted = insertelement <4 x i32> %v, i32 %a, i64 %long
  %mixed = shufflevector <4 x i32> %inserted, <4 x i32> splat (i32 7), <2 x i32> <i32 5, i32 poison>
  %lane = extractelement <2 x i32> %mixed, i1 %either
  %nested = insertvalue { i8, [2 x i32] } poison, i32 %lane, 1, 0
  %member = extractvalue { i8, [2 x i32] } %nested, 1, 0
  %fixed = freeze i32 %member
  %narrow = trunc nuw i32 %fixed to i8
  ret i8 %narrow
}

define ptx_kernel void @memory(ptr noalias %cell, ptr byval(%Packed) align 8 %argument) {
  %slot = alloca [3 x ptr], align 8
  %field = getelementptr inbounds nuw %Packed, ptr %argument, i64 0, i32 1
  %real = load volatile double, ptr %field, align 1
  store atomic i32 1, ptr %cell syncscope("block") release, align 4
  %old = atomicrmw fadd ptr %cell, double %real monotonic, align 8
  %pair = cmpxchg weak volatile ptr %cell, i32 0, i32 1 acq_rel acquire, align 4
  fence syncscope("device") seq_cst
  %printed = call i32 (ptr, ...) @variadic(ptr nonnull @text, double %old)
  %lane = call i32 asm sideeffect "mov.u32 $0, %laneid; // [\0A]", "=r"()
  %callee = load ptr, ptr %slot, align 8
  %result = call signext i8 %callee(i32 %lane)
  ret void
}

define i32 @control(i32 %choice) {
entry:
  switch i32 %choice, label %"no cases" [
    i32 -1, label %loop
    i32 2, label %loop
    i32 3, label %never
  ]
"no cases":
  switch i32 %choice, label %loop [
  ]
loop:
  %count = phi i32 [ 0, %entry ], [ 0, %entry ], [ 5, %"no cases" ], [ %next, %loop ]
  %next = add i32 %count, 1
  %more = icmp slt i32 %next, %choice
  br i1 %more, label %loop, label %done, !llvm.loop !0
never:
  unreachable
done:
  ret i32 %next
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
