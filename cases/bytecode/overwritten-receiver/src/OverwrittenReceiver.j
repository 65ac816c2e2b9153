; Holds the eliminated lock of a synchronized method that has reused local 0 for an int.
; A broken VM looks for the locked object in local 0, and not in the frame's monitor.

.class public OverwrittenReceiver
.super java/lang/Object

.method <init>()V
  .limit stack 1
  .limit locals 1
  aload_0
  invokespecial java/lang/Object/<init>()V
  return
.end method

.method public static run(I)I
  .limit stack 2
  .limit locals 1
  new OverwrittenReceiver
  dup
  invokespecial OverwrittenReceiver/<init>()V
  iload_0
  invokevirtual OverwrittenReceiver/square(I)I
  ireturn
.end method

.method synchronized square(I)I
  .limit stack 2
  .limit locals 2
  iload_1
  istore_0
  invokestatic deoptcheck/Deopt/here()V
  iload_0
  iload_1
  imul
  ireturn
.end method
