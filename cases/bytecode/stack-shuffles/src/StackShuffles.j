; Holds ints and longs on the operand stack in orders that only swap and the dup forms produce.
; A broken VM splits a long from its second slot, or restores the stack from before a shuffle.

.class public StackShuffles
.super java/lang/Object

.method public static run(IJ)J
  .limit stack 10
  .limit locals 3
  iload_0
  lload_1
  dup2_x1 ; long, int, long
  invokestatic deoptcheck/Deopt/here()V
  l2i
  swap
  dup_x1 ; long, int, low half, int
  invokestatic deoptcheck/Deopt/here()V
  isub
  imul
  i2l
  dup2_x2 ; product, long, product
  invokestatic deoptcheck/Deopt/here()V
  lsub
  lxor
  lreturn
.end method
