package deoptcheck.builder.instrument;

import java.util.Collections;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Sends the calls that end the VM, or that hook its end, to the harness's stand-ins. */
final class ExitRedirection extends MethodVisitor {
  private static final String STAND_INS = "deoptcheck/driver/Program";
  private static final String RUNTIME = "java/lang/Runtime";
  private static final Pattern REDIRECTED =
      Pattern.compile(
          "java/lang/System\\.exit|java/lang/Runtime\\.(exit|halt|(add|remove)ShutdownHook)");

  ExitRedirection(MethodVisitor next) {
    super(Opcodes.ASM9, next);
  }

  static boolean isNeededBy(byte[] classFile) {
    return new Mentions(Collections.singleton(classFile)).hasMethod(REDIRECTED);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    if (isRedirected(owner, name)) {
      super.visitMethodInsn(
          Opcodes.INVOKESTATIC, STAND_INS, name, asStatic(owner, descriptor), false);
    } else {
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    Object[] redirected = arguments.clone();
    for (int i = 0; i < redirected.length; i++) {
      if (redirected[i] instanceof Handle) {
        redirected[i] = redirect((Handle) redirected[i]);
      }
    }
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, redirected);
  }

  private static Handle redirect(Handle method) {
    if (!isRedirected(method.getOwner(), method.getName())) {
      return method;
    }
    String descriptor = asStatic(method.getOwner(), method.getDesc());
    return new Handle(Opcodes.H_INVOKESTATIC, STAND_INS, method.getName(), descriptor, false);
  }

  private static boolean isRedirected(String owner, String name) {
    return REDIRECTED.matcher(owner + "." + name).matches();
  }

  private static String asStatic(String owner, String descriptor) {
    return owner.equals(RUNTIME) ? "(L" + RUNTIME + ";" + descriptor.substring(1) : descriptor;
  }
}
