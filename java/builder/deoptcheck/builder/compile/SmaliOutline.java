package deoptcheck.builder.compile;

import java.util.Map;
import org.jf.dexlib2.iface.ClassDef;
import org.jf.dexlib2.iface.Field;
import org.jf.dexlib2.iface.Method;
import org.jf.dexlib2.iface.instruction.Instruction;
import org.jf.dexlib2.iface.instruction.ReferenceInstruction;
import org.jf.dexlib2.iface.reference.MethodReference;
import org.jf.dexlib2.iface.reference.Reference;
import org.jf.dexlib2.iface.reference.StringReference;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A class file that stands in for a smali class, for javac and for finding out what a case does. It
 * has the members, and of their code only the calls, allocations and strings. It is never run.
 */
public final class SmaliOutline {
  /** Dex has more flags above these, and javac would not see a synthetic member. */
  private static final int SHOWN_FLAGS = 0xFFFF & ~(Opcodes.ACC_SYNTHETIC | Opcodes.ACC_BRIDGE);

  private SmaliOutline() {}

  public static void add(ClassDef type, Map<String, byte[]> classes) {
    ClassWriter outline = new ClassWriter(0);
    outline.visit(
        Opcodes.V1_8,
        type.getAccessFlags() & SHOWN_FLAGS,
        internalName(type.getType()),
        null,
        type.getSuperclass() == null ? null : internalName(type.getSuperclass()),
        type.getInterfaces().stream().map(SmaliOutline::internalName).toArray(String[]::new));
    outline.visitSource(type.getSourceFile(), null);
    for (Field field : type.getFields()) {
      int access = field.getAccessFlags() & SHOWN_FLAGS;
      outline.visitField(access, field.getName(), field.getType(), null, null);
    }
    for (Method method : type.getMethods()) {
      int access = method.getAccessFlags() & SHOWN_FLAGS;
      MethodVisitor code =
          outline.visitMethod(access, method.getName(), descriptorOf(method), null, null);
      if (method.getImplementation() != null) {
        method.getImplementation().getInstructions().forEach(one -> addInstruction(one, code));
        code.visitInsn(Opcodes.RETURN);
      }
    }
    classes.put(internalName(type.getType()), outline.toByteArray());
  }

  private static void addInstruction(Instruction instruction, MethodVisitor code) {
    if (!(instruction instanceof ReferenceInstruction)) {
      return;
    }
    Reference named = ((ReferenceInstruction) instruction).getReference();
    if (named instanceof MethodReference) {
      MethodReference callee = (MethodReference) named;
      String owner = internalName(callee.getDefiningClass());
      code.visitMethodInsn(
          Opcodes.INVOKESTATIC, owner, callee.getName(), descriptorOf(callee), false);
    } else if (named instanceof StringReference) {
      code.visitLdcInsn(((StringReference) named).getString());
    } else if (instruction.getOpcode() == org.jf.dexlib2.Opcode.NEW_INSTANCE) {
      code.visitTypeInsn(Opcodes.NEW, internalName(named.toString()));
    }
  }

  private static String descriptorOf(MethodReference method) {
    return "(" + String.join("", method.getParameterTypes()) + ")" + method.getReturnType();
  }

  private static String internalName(String descriptor) {
    return Type.getType(descriptor).getInternalName();
  }
}
