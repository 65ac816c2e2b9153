; Holds values in locals past 255, in an interpreter frame far larger than the compiled one.
; A broken VM cuts a local's number to one byte, or resumes in the middle of a wide instruction.

.class public WideLocals
.super java/lang/Object

.method public static run(IJ)J
  .limit stack 4
  .limit locals 300
  iload_0
  istore 256
  lload_1
  lstore 298
  iinc 0 3
  invokestatic deoptcheck/Deopt/here()V
  iinc 256 1000
  lload 298
  iload 256
  iload_0
  imul
  i2l
  lsub
  lreturn
.end method
