package deoptcheck.builder.instrument;

import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Generates the caller from which the around trigger starts tracing: a hook, then the call. */
public final class CallerClass {
  public static final String MAIN_DESCRIPTOR = "([Ljava/lang/String;)V";
  private static final int CALLER_SITE = 1;

  private CallerClass() {}

  public static String nameFor(ClassNode entry) {
    return entry.name + "$DeoptcheckCaller";
  }

  /** A program's caller has the classic main, whichever form the program's own has. */
  public static byte[] generate(ClassNode entry, List<MethodNode> targets, boolean program) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(Opcodes.V1_8, Opcodes.ACC_FINAL, nameFor(entry), null, "java/lang/Object", null);
    for (MethodNode target : targets) {
      String descriptor = program ? MAIN_DESCRIPTOR : target.desc;
      MethodVisitor code =
          writer.visitMethod(Opcodes.ACC_STATIC, target.name, descriptor, null, null);
      code.visitCode();
      code.visitIntInsn(Opcodes.SIPUSH, CALLER_SITE);
      code.visitMethodInsn(Opcodes.INVOKESTATIC, SweepVariant.HOOKS, "at", "(I)V", false);
      call(entry, target, code);
      code.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
      code.visitMaxs(0, 0);
      code.visitEnd();
    }
    return writer.toByteArray();
  }

  private static void call(ClassNode entry, MethodNode target, MethodVisitor code) {
    boolean isStatic = (target.access & Opcodes.ACC_STATIC) != 0;
    if (!isStatic) {
      code.visitTypeInsn(Opcodes.NEW, entry.name);
      code.visitInsn(Opcodes.DUP);
      code.visitMethodInsn(Opcodes.INVOKESPECIAL, entry.name, "<init>", "()V", false);
    }
    int slot = 0;
    for (Type parameter : Type.getArgumentTypes(target.desc)) {
      code.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), slot);
      slot += parameter.getSize();
    }
    code.visitMethodInsn(
        isStatic ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL,
        entry.name,
        target.name,
        target.desc,
        (entry.access & Opcodes.ACC_INTERFACE) != 0);
  }
}
