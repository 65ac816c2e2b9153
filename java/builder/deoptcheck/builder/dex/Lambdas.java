package deoptcheck.builder.dex;

import deoptcheck.builder.common.ClassFiles;
import java.util.ArrayList;
import java.util.Map;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Turns lambdas into plain classes, since ART cannot link their call sites. d8 would do it too, but
 * into classes that the manifest does not know.
 */
public final class Lambdas {
  private Lambdas() {}

  /** The classes are by internal name. */
  public static void desugar(Map<String, byte[]> classes) {
    for (byte[] bytes : new ArrayList<>(classes.values())) {
      ClassNode host = ClassFiles.parse(bytes);
      host.methods.removeIf(method -> method.name.equals("$deserializeLambda$"));
      int count = 0;
      for (MethodNode method : new ArrayList<>(host.methods)) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
          if (isLambda(instruction)) {
            LambdaClass lambda =
                new LambdaClass(host, (InvokeDynamicInsnNode) instruction, count++);
            lambda.addBridgeToHost();
            classes.put(lambda.name(), lambda.toBytes());
            method.instructions.set(instruction, lambda.factoryCall());
          }
        }
      }
      if (count > 0) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        host.accept(writer);
        classes.put(host.name, writer.toByteArray());
      }
    }
  }

  private static boolean isLambda(AbstractInsnNode instruction) {
    return instruction instanceof InvokeDynamicInsnNode
        && ((InvokeDynamicInsnNode) instruction)
            .bsm
            .getOwner()
            .equals("java/lang/invoke/LambdaMetafactory");
  }
}
