; PASS: refuse
; ERROR: helper(int) has no definition in device code
; ERROR: -rdc=true
declare void @_Z6helperi(i32)

define void @caller() {
  call void @_Z6helperi(i32 1)
  ret void
}
