; PASS: primitives
; PASS: optimize
; Two reads of an index merge across a barrier; two loads do not.
define ptx_kernel void @kernel(ptr %cell) {
  ; HAS: %T = call i32 @__anywarp_thread_y()
  ; HAS: store i32 %T
  %first = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  store i32 %first, ptr %cell
  ; HAS: call void @__anywarp_barrier()
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ; HAS: %S = load i32
  ; HAS: add i32 %S, %T
  %seen = load i32, ptr %cell
  %second = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %sum = add i32 %seen, %second
  store i32 %sum, ptr %cell
  ret void
}
; LACKS: @llvm.nvvm
