package deoptcheck.builder.dex;

import deoptcheck.builder.common.ClassFiles;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Turns a class's assertions on for good: ART never asks for them, and d8 would strip them. */
public final class Assertions extends ClassVisitor {
  private Assertions(ClassVisitor next) {
    super(Opcodes.ASM9, next);
  }

  public static byte[] enable(byte[] bytes) {
    return ClassFiles.rewrite(bytes, (in, out) -> in.accept(new Assertions(out), 0));
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
    return name.equals("<clinit>") ? new AlwaysDesired(method) : method;
  }

  private static final class AlwaysDesired extends MethodVisitor {
    AlwaysDesired(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (owner.equals("java/lang/Class") && name.equals("desiredAssertionStatus")) {
        visitInsn(Opcodes.POP);
        visitInsn(Opcodes.ICONST_1);
      } else {
        super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
      }
    }
  }
}
