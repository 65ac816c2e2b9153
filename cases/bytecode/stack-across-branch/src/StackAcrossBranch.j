; Holds a long on the operand stack across a branch, under a value that differs by path.
; A broken VM restores the other path's value, or drops what lay beneath the branch's operand.

.class public StackAcrossBranch
.super java/lang/Object

.method public static run(I)J
  .limit stack 4
  .limit locals 1
  iload_0
  invokestatic StackAcrossBranch/choose(I)J
  iload_0
  ineg
  invokestatic StackAcrossBranch/choose(I)J
  lsub
  lreturn
.end method

.method static choose(I)J
  .limit stack 4
  .limit locals 1
  iload_0
  i2l
  bipush 33
  lshl
  iload_0
  iflt Negative
  bipush 17
  goto Merge
Negative:
  iload_0
Merge:
  invokestatic deoptcheck/Deopt/here()V
  i2l
  ladd
  lreturn
.end method
