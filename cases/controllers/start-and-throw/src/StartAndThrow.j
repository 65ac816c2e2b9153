; Holds a frame whose callee starts tracing and throws, with the handler ahead of the try block.
; A broken VM resumes after the call, or takes the low handler address for "no handler".

.class public StartAndThrow
.super java/lang/Object

.method public static run()I
  .limit stack 1
  .limit locals 0
  .catch java/lang/IllegalStateException from Try to End using Handler
  ; The verifier wants an empty stack at index 0 and an exception on it in a handler.
  goto Try
Handler:
  pop
  invokestatic Controller/stop()V
  bipush 100
  ireturn
Try:
  invokestatic StartAndThrow/startAndThrow()V
End:
  invokestatic Controller/stop()V
  iconst_m1
  ireturn
.end method

.method static startAndThrow()V
  .limit stack 2
  .limit locals 0
  invokestatic Controller/start()V
  new java/lang/IllegalStateException
  dup
  invokespecial java/lang/IllegalStateException/<init>()V
  athrow
.end method
