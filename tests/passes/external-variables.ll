; PASS: external-variables
; HAS: @counter = external addrspace(1) global i32, section "anywarp.variable.0"
@counter = internal addrspace(1) global i32 5
; HAS: @digits = private constant [2 x i8] c"01"
@digits = private constant [2 x i8] c"01"
; HAS: @tile = internal addrspace(3) global i32 undef
@tile = internal addrspace(3) global i32 undef
; A constant that holds a variable's address must come from the runtime too.
; HAS: @link = external constant ptr addrspace(1), section "anywarp.variable.1"
@link = private constant ptr addrspace(1) @counter
