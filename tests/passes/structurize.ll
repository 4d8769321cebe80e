; PASS: structurize
; Threads that return early must still reach the barrier, which is under no branch.
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %t = call i32 @__anywarp_thread_x()
  %stays = icmp ult i32 %t, 5
  br i1 %stays, label %work, label %done
work:
  store i32 1, ptr addrspace(1) %p
  call void @__anywarp_barrier()
  store i32 2, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
declare i32 @__anywarp_thread_x()
declare void @__anywarp_barrier()
; HAS: br i1 %stays
; HAS: store i32 1
; HAS: br label
; HAS: call void @__anywarp_barrier()
; HAS: br i1 %stays
; HAS: store i32 2
