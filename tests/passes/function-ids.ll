; PASS: function-ids
; HAS: [2 x ptr] [ptr inttoptr (i64
@table = global [2 x ptr] [ptr @negate, ptr @otherType]

define i32 @negate(i32 %x) {
  %negated = sub i32 0, %x
  ret i32 %negated
}
define i32 @addressNotTaken(i32 %x) {
  ret i32 %x
}
define void @otherType() {
  ret void
}

define i32 @apply(ptr %function) {
  ; HAS: switch i64
  ; HAS: call i32 @negate(i32 3)
  ; HAS: call void @__anywarp_bad_call()
  %result = call i32 %function(i32 3)
  ret i32 %result
}
; LACKS: call i32 @addressNotTaken
; LACKS: call void @otherType
; LACKS: call i32 %_(
