package deoptcheck.builder.instrument;

import deoptcheck.builder.common.BadCase;
import deoptcheck.builder.common.ClassFiles;
import deoptcheck.builder.common.Manifest;
import deoptcheck.builder.compile.ClassPath;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What one of ART's tests asks of the test library, and that library's replacement in the gate. */
public final class ArtTest {
  private static final String NATIVES = "deoptcheck/driver/ArtTestNatives";
  private static final Pattern FRAME_QUESTION = Pattern.compile(".*(Interprete|Managed).*");
  private static final Pattern LOADS_LIBRARY = Pattern.compile("loadLibrary");
  private static final Pattern USES_RUNTIME =
      Pattern.compile("dalvik[./]system[./]VMDebug|deoptcheck/Deopt");

  private static Set<String> supplied;

  public final Manifest.ArtTestNeeds needs = new Manifest.ArtTestNeeds();

  public ArtTest(Map<String, byte[]> classes, String runtimeJar) throws BadCase, IOException {
    if (supplied == null) {
      byte[] natives = ClassPath.classesOfJar(runtimeJar).get(NATIVES);
      supplied = new TreeSet<>();
      ClassFiles.parse(natives).methods.forEach(m -> supplied.add(keyOf(m)));
    }
    Mentions mentions = new Mentions(classes.values());
    needs.usesRuntime = mentions.hasText(USES_RUNTIME);
    needs.loadsLibrary = mentions.hasText(LOADS_LIBRARY);
    if (needs.loadsLibrary) {
      classes.values().forEach(bytes -> noteNatives(ClassFiles.parse(bytes)));
    }
  }

  /** Gives the natives bodies. Those of a smali class cannot be given any, so they are missing. */
  public void replaceLibrary(Map<String, byte[]> classes, Set<String> smaliClasses) {
    if (!needs.loadsLibrary) {
      return;
    }
    classes.replaceAll(
        (name, bytes) -> {
          ClassNode type = ClassFiles.parse(bytes);
          for (MethodNode method : type.methods) {
            if (isNative(method) && smaliClasses.contains(name)) {
              needs.missingNative = name + "." + method.name;
            } else if (isNative(method) && isSupplied(type, method)) {
              delegate(method);
            }
            method.instructions.forEach(ArtTest::redirectLoading);
          }
          return ClassFiles.rewrite(bytes, (in, out) -> type.accept(out));
        });
  }

  private void noteNatives(ClassNode type) {
    for (MethodNode method : type.methods) {
      if (isNative(method) && isSupplied(type, method)) {
        needs.asksAboutFrames |= FRAME_QUESTION.matcher(method.name).matches();
      } else if (isNative(method) && needs.missingNative.isEmpty()) {
        needs.missingNative = type.name.replace('/', '.') + "." + method.name;
      }
    }
  }

  private static void redirectLoading(AbstractInsnNode node) {
    if (node instanceof MethodInsnNode) {
      MethodInsnNode call = (MethodInsnNode) node;
      if (call.owner.equals("java/lang/System") && call.name.equals("loadLibrary")) {
        call.owner = NATIVES;
      }
    }
  }

  private static void delegate(MethodNode method) {
    method.access &= ~Opcodes.ACC_NATIVE;
    method.maxLocals = (method.access & Opcodes.ACC_STATIC) != 0 ? 0 : 1;
    for (Type parameter : Type.getArgumentTypes(method.desc)) {
      method.visitVarInsn(parameter.getOpcode(Opcodes.ILOAD), method.maxLocals++);
    }
    method.maxStack = method.maxLocals + 1;
    if (method.name.equals("deoptimizeAll")) {
      method.visitMethodInsn(Opcodes.INVOKESTATIC, "deoptcheck/Deopt", "here", "()V", false);
    } else {
      method.visitMethodInsn(Opcodes.INVOKESTATIC, NATIVES, method.name, method.desc, false);
    }
    method.visitInsn(Type.getReturnType(method.desc).getOpcode(Opcodes.IRETURN));
  }

  /** The library's symbols name the class Main. */
  private static boolean isSupplied(ClassNode type, MethodNode method) {
    return type.name.equals("Main") && supplied.contains(keyOf(method));
  }

  private static boolean isNative(MethodNode method) {
    return (method.access & Opcodes.ACC_NATIVE) != 0;
  }

  private static String keyOf(MethodNode method) {
    return method.name + method.desc;
  }
}
