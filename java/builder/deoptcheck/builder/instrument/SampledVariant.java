package deoptcheck.builder.instrument;

import deoptcheck.builder.common.ClassFiles;
import java.util.Map;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Makes some methods of a class hand their arguments to the harness. */
public final class SampledVariant extends ClassVisitor {
  public static final String FOLDER = "META-INF/sampled/";
  private static final int STACK_OF_PROLOGUE = 8;

  private final Map<String, Integer> numbers;

  private SampledVariant(ClassVisitor next, Map<String, Integer> numbers) {
    super(Opcodes.ASM9, next);
    this.numbers = numbers;
  }

  /** The map gives those methods' places in the manifest, by name and descriptor. */
  public static byte[] of(byte[] repeatable, Map<String, Integer> numbers) {
    return ClassFiles.rewrite(
        repeatable, (in, out) -> in.accept(new SampledVariant(out, numbers), 0));
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
    Integer number = numbers.get(name + descriptor);
    if (number == null) {
      return next;
    }
    return new MethodVisitor(Opcodes.ASM9, next) {
      @Override
      public void visitCode() {
        super.visitCode();
        addPrologue(new GeneratorAdapter(next, access, name, descriptor), number);
      }

      @Override
      public void visitMaxs(int stack, int locals) {
        super.visitMaxs(Math.max(stack, STACK_OF_PROLOGUE), locals);
      }
    };
  }

  private static void addPrologue(GeneratorAdapter code, int number) {
    Type object = Type.getType(Object.class);
    Type[] parameters = code.getArgumentTypes();
    int first = (code.getAccess() & Opcodes.ACC_STATIC) != 0 ? 0 : 1;
    code.push(number);
    code.push(first + parameters.length);
    code.newArray(object);
    for (int i = 0; i < first + parameters.length; i++) {
      code.dup();
      code.push(i);
      if (i < first) {
        code.loadThis();
      } else {
        code.loadArg(i - first);
        code.valueOf(parameters[i - first]);
      }
      code.arrayStore(object);
    }
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, "deoptcheck/driver/Samples", "add", "(I[Ljava/lang/Object;)V", false);
  }
}
