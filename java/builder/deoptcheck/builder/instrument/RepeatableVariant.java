package deoptcheck.builder.instrument;

import deoptcheck.builder.common.ClassFiles;
import java.util.Collection;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Changes a class so that the harness can call it many times. Outside class initializers, no
 * instruction moves.
 */
public final class RepeatableVariant extends ClassVisitor {
  public static final String FOLDER = "META-INF/repeatable/";
  private static final String STATICS = "deoptcheck/driver/Statics";
  private static final int FIRST_RELEASE_WITH_CLASS_CONSTANTS = 5;

  private final boolean savesStatics;
  private final boolean redirectsExit;
  private final boolean hasClassConstants;
  private final Collection<String> entryMethods;
  private String className;
  private boolean hasInitializer;
  private boolean hasStaticState;

  private RepeatableVariant(
      ClassVisitor next, byte[] bytes, boolean savesStatics, Collection<String> entryMethods) {
    super(Opcodes.ASM9, next);
    this.savesStatics = savesStatics;
    this.entryMethods = entryMethods;
    // ASM keeps the very bytes only of methods that nothing visits.
    redirectsExit = ExitRedirection.isNeededBy(bytes);
    hasClassConstants = ClassFiles.releaseOf(bytes) >= FIRST_RELEASE_WITH_CLASS_CONSTANTS;
  }

  /** The entry methods are opened to the generated caller. */
  public static byte[] of(byte[] bytes, boolean savesStatics, Collection<String> entryMethods) {
    return ClassFiles.rewrite(
        bytes,
        (in, out) -> in.accept(new RepeatableVariant(out, bytes, savesStatics, entryMethods), 0));
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    className = name;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public FieldVisitor visitField(
      int access, String name, String descriptor, String signature, Object constant) {
    boolean isConstant = (access & Opcodes.ACC_FINAL) != 0 && constant != null;
    hasStaticState |= (access & Opcodes.ACC_STATIC) != 0 && !isConstant;
    return super.visitField(access, name, descriptor, signature, constant);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    int hidden = Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE;
    boolean opens = entryMethods.contains(name) && (access & hidden) == hidden;
    int opened = opens ? access & ~Opcodes.ACC_PRIVATE | Opcodes.ACC_PUBLIC : access;
    MethodVisitor method = super.visitMethod(opened, name, descriptor, signature, exceptions);
    if (name.equals("<clinit>")) {
      hasInitializer = true;
      method = savesStatics ? new SaveStatics(method) : method;
    }
    return redirectsExit ? new ExitRedirection(method) : method;
  }

  @Override
  public void visitEnd() {
    if (savesStatics && hasStaticState && !hasInitializer) {
      MethodVisitor initializer = visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
      initializer.visitCode();
      initializer.visitInsn(Opcodes.RETURN);
      initializer.visitMaxs(0, 0);
      initializer.visitEnd();
    }
    super.visitEnd();
  }

  private final class SaveStatics extends MethodVisitor {
    SaveStatics(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == Opcodes.RETURN) {
        pushOwnClass();
        visitMethodInsn(Opcodes.INVOKESTATIC, STATICS, "save", "(Ljava/lang/Class;)V", false);
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(stack + 1, locals);
    }

    private void pushOwnClass() {
      Type own = Type.getObjectType(className);
      visitLdcInsn(hasClassConstants ? own : own.getClassName());
      if (!hasClassConstants) {
        String descriptor = "(Ljava/lang/String;)Ljava/lang/Class;";
        visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Class", "forName", descriptor, false);
      }
    }
  }
}
