package deoptcheck.builder.dex;

import java.lang.invoke.LambdaMetafactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The class that LambdaMetafactory would make at run time for one call site. */
final class LambdaClass {
  private static final String FACTORY = "$create";
  private static final int FIRST_ALT_ARGUMENT = 3;

  private final ClassNode host;
  private final InvokeDynamicInsnNode site;
  private final Type self;
  private final Type[] captured;
  private final Method bridge;
  private final Set<String> interfaces = new LinkedHashSet<>();
  private final Set<Type> signatures = new LinkedHashSet<>();

  LambdaClass(ClassNode host, InvokeDynamicInsnNode site, int index) {
    this.host = host;
    this.site = site;
    self = Type.getObjectType(host.name + "$$Lambda$" + index);
    captured = Type.getArgumentTypes(site.desc);
    Type instantiated = (Type) site.bsmArgs[2];
    List<Type> parameters = new ArrayList<>(Arrays.asList(captured));
    parameters.addAll(Arrays.asList(instantiated.getArgumentTypes()));
    bridge =
        new Method(
            "lambda$bridge$" + index,
            instantiated.getReturnType(),
            parameters.toArray(new Type[0]));
    interfaces.add(Type.getReturnType(site.desc).getInternalName());
    signatures.add((Type) site.bsmArgs[0]);
    if ("altMetafactory".equals(site.bsm.getName())) {
      readAltArguments(Arrays.asList(site.bsmArgs).listIterator(FIRST_ALT_ARGUMENT));
    }
  }

  String name() {
    return self.getInternalName();
  }

  /** The instruction that takes the call site's place. */
  MethodInsnNode factoryCall() {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, name(), FACTORY, site.desc, false);
  }

  /** The target may be private, so a static method of the host calls it. */
  void addBridgeToHost() {
    int access = Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
    if (hostIsInterface()) {
      access |= Opcodes.ACC_PUBLIC;
    }
    GeneratorAdapter code = new GeneratorAdapter(access, bridge, null, null, host);
    Handle target = (Handle) site.bsmArgs[1];
    Type owner = Type.getObjectType(target.getOwner());
    Type result = Type.getReturnType(target.getDesc());
    List<Type> parameters = new ArrayList<>(Arrays.asList(Type.getArgumentTypes(target.getDesc())));
    if (target.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
      code.newInstance(owner);
      code.dup();
      result = owner;
    } else if (target.getTag() != Opcodes.H_INVOKESTATIC) {
      parameters.add(0, owner);
    }
    for (int i = 0; i < parameters.size(); i++) {
      code.loadArg(i);
      convert(code, bridge.getArgumentTypes()[i], parameters.get(i));
    }
    code.visitMethodInsn(
        opcode(target), target.getOwner(), target.getName(), target.getDesc(),
        target.isInterface());
    convert(code, result, bridge.getReturnType());
    code.returnValue();
    code.endMethod();
  }

  byte[] toBytes() {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    int access = Opcodes.ACC_FINAL | Opcodes.ACC_SUPER | Opcodes.ACC_SYNTHETIC;
    writer.visit(
        Opcodes.V1_8, access, name(), null, "java/lang/Object", interfaces.toArray(new String[0]));
    Method constructor = new Method("<init>", Type.VOID_TYPE, captured);
    addFieldsAndConstructor(writer, constructor);
    addFactory(writer, constructor);
    for (Type signature : signatures) {
      addInterfaceMethod(writer, signature);
    }
    return writer.toByteArray();
  }

  private void readAltArguments(Iterator<Object> arguments) {
    int flags = (Integer) arguments.next();
    if ((flags & LambdaMetafactory.FLAG_SERIALIZABLE) != 0) {
      interfaces.add("java/io/Serializable");
    }
    if ((flags & LambdaMetafactory.FLAG_MARKERS) != 0) {
      for (int left = (Integer) arguments.next(); left > 0; left--) {
        interfaces.add(((Type) arguments.next()).getInternalName());
      }
    }
    if ((flags & LambdaMetafactory.FLAG_BRIDGES) != 0) {
      for (int left = (Integer) arguments.next(); left > 0; left--) {
        signatures.add((Type) arguments.next());
      }
    }
  }

  private void addFieldsAndConstructor(ClassWriter writer, Method constructor) {
    GeneratorAdapter code =
        new GeneratorAdapter(Opcodes.ACC_PRIVATE, constructor, null, null, writer);
    code.loadThis();
    code.invokeConstructor(Type.getType(Object.class), Method.getMethod("void <init>()"));
    for (int i = 0; i < captured.length; i++) {
      int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL;
      writer.visitField(access, "f" + i, captured[i].getDescriptor(), null, null);
      code.loadThis();
      code.loadArg(i);
      code.putField(self, "f" + i, captured[i]);
    }
    code.returnValue();
    code.endMethod();
  }

  private void addFactory(ClassWriter writer, Method constructor) {
    Method factory = new Method(FACTORY, site.desc);
    GeneratorAdapter code = new GeneratorAdapter(Opcodes.ACC_STATIC, factory, null, null, writer);
    code.newInstance(self);
    code.dup();
    code.loadArgs();
    code.invokeConstructor(self, constructor);
    code.returnValue();
    code.endMethod();
  }

  private void addInterfaceMethod(ClassWriter writer, Type signature) {
    Method method = new Method(site.name, signature.getDescriptor());
    GeneratorAdapter code = new GeneratorAdapter(Opcodes.ACC_PUBLIC, method, null, null, writer);
    for (int i = 0; i < captured.length; i++) {
      code.loadThis();
      code.getField(self, "f" + i, captured[i]);
    }
    Type[] parameters = signature.getArgumentTypes();
    for (int i = 0; i < parameters.length; i++) {
      code.loadArg(i);
      convert(code, parameters[i], bridge.getArgumentTypes()[captured.length + i]);
    }
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, host.name, bridge.getName(), bridge.getDescriptor(),
        hostIsInterface());
    convert(code, bridge.getReturnType(), signature.getReturnType());
    code.returnValue();
    code.endMethod();
  }

  private boolean hostIsInterface() {
    return (host.access & Opcodes.ACC_INTERFACE) != 0;
  }

  private static int opcode(Handle target) {
    switch (target.getTag()) {
      case Opcodes.H_INVOKESTATIC:
        return Opcodes.INVOKESTATIC;
      case Opcodes.H_INVOKEVIRTUAL:
        return Opcodes.INVOKEVIRTUAL;
      case Opcodes.H_INVOKEINTERFACE:
        return Opcodes.INVOKEINTERFACE;
      default:
        return Opcodes.INVOKESPECIAL;
    }
  }

  /** Adapts the value on top of the stack, as a method handle's asType would. */
  private static void convert(GeneratorAdapter code, Type from, Type to) {
    if (from.equals(to)) {
      return;
    }
    if (to.getSort() == Type.VOID) {
      code.visitInsn(from.getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
    } else if (isPrimitive(from) && isPrimitive(to)) {
      code.cast(from, to);
    } else if (isPrimitive(from)) {
      code.valueOf(from);
    } else if (!isPrimitive(to)) {
      code.checkCast(to);
    } else if (from.equals(Type.getType(Character.class))) {
      code.unbox(Type.CHAR_TYPE);
      code.cast(Type.CHAR_TYPE, to);
    } else {
      code.unbox(to);
    }
  }

  private static boolean isPrimitive(Type type) {
    return type.getSort() < Type.ARRAY;
  }
}
