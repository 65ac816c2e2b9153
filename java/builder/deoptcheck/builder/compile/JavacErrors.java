package deoptcheck.builder.compile;

import deoptcheck.builder.common.BadCase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.lang.model.element.Name;
import javax.lang.model.element.QualifiedNameable;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.NoType;
import javax.lang.model.type.TypeKind;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.JavaFileObject;

/** Collects javac's errors, and the names of what it could not find. */
final class JavacErrors implements DiagnosticListener<JavaFileObject> {
  private static final int MAX_SHOWN = 10;
  private static final List<String> NOT_FOUND =
      Arrays.asList(
          "doesnt.exist",
          "package.not.visible",
          "cant.resolve.location",
          "import.static.not.found");

  private final List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>();

  @Override
  public void report(Diagnostic<? extends JavaFileObject> diagnostic) {
    if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
      errors.add(diagnostic);
    }
  }

  BadCase asBadCase(String ifThereAreNone) {
    String message =
        errors.stream()
            .limit(MAX_SHOWN)
            .map(error -> placeOf(error) + "error: " + error.getMessage(Locale.ROOT))
            .collect(Collectors.joining("\n"));
    String[] missing =
        errors.stream()
            .map(JavacErrors::missingName)
            .filter(Objects::nonNull)
            .distinct()
            .toArray(String[]::new);
    return new BadCase(errors.isEmpty() ? ifThereAreNone : message, missing);
  }

  private static String placeOf(Diagnostic<? extends JavaFileObject> d) {
    return d.getSource() == null
        ? ""
        : d.getSource().getName() + ":" + d.getLineNumber() + ":" + d.getColumnNumber() + ": ";
  }

  /** Null if the error is of another kind. */
  private static String missingName(Diagnostic<?> error) {
    String code = error.getCode();
    if (NOT_FOUND.stream().noneMatch(kind -> code.startsWith("compiler.err." + kind))) {
      return null;
    }
    String simpleName = "";
    for (Object argument : argumentsOf(error)) {
      Object place =
          argument instanceof DeclaredType ? ((DeclaredType) argument).asElement() : argument;
      if (place instanceof QualifiedNameable) {
        return ((QualifiedNameable) place).getQualifiedName() + simpleName;
      }
      if (place instanceof NoType && ((NoType) place).getKind() == TypeKind.PACKAGE) {
        return place + simpleName;
      }
      if (argument instanceof Name && simpleName.isEmpty()) {
        simpleName = "." + argument;
      }
    }
    return null;
  }

  /** With those of nested diagnostics. The public interface has them only as part of the text. */
  private static List<Object> argumentsOf(Diagnostic<?> diagnostic) {
    List<Object> all = new ArrayList<>();
    try {
      // javac wraps a diagnostic about a source file that is not one of its own.
      boolean isWrapped = diagnostic.getClass().getSimpleName().endsWith("Unwrapper");
      Object own = isWrapped ? diagnostic.getClass().getField("d").get(diagnostic) : diagnostic;
      for (Object argument : (Object[]) own.getClass().getMethod("getArgs").invoke(own)) {
        if (argument instanceof Diagnostic) {
          all.addAll(argumentsOf((Diagnostic<?>) argument));
        } else {
          all.add(argument);
        }
      }
    } catch (ReflectiveOperationException ofAnotherCompiler) {
      // The error stands as it is, and excuses no test.
      all.clear();
    }
    return all;
  }
}
