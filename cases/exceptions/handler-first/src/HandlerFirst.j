; Holds a frame whose handler lies before its try block, behind only the jump that opens the method.
; A broken VM takes the low handler address for "no handler", or enters it without the exception.

.class public HandlerFirst
.super java/lang/Object

.method public static run(I)I
  .limit stack 2
  .limit locals 1
  .catch java/lang/IllegalStateException from Try to End using Handler
  ; The verifier wants an empty stack at index 0 and an exception on it in a handler.
  goto Try
Handler:
  pop
  iload_0
  bipush 100
  iadd
  ireturn
Try:
  iinc 0 1
  invokestatic HandlerFirst/fail()V
End:
  iconst_m1
  ireturn
.end method

.method static fail()V
  .limit stack 2
  .limit locals 0
  invokestatic deoptcheck/Deopt/here()V
  new java/lang/IllegalStateException
  dup
  invokespecial java/lang/IllegalStateException/<init>()V
  athrow
.end method
