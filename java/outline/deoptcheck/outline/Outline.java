package deoptcheck.outline;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CaseTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.DoWhileLoopTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.ForLoopTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.WhileLoopTree;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** The nodes of some source files, parents first, with their places in bytes. */
final class Outline {
  private final Trees trees;
  private final List<Node> nodes = new ArrayList<>();
  private int files;

  private static final class Node {
    TreePath path;
    int file;
    int start;
    int end;
    int parent;
  }

  Outline(Trees trees) {
    this.trees = trees;
  }

  void add(CompilationUnitTree unit) throws IOException {
    int[] offsets = byteOffsets(unit.getSourceFile().getCharContent(true));
    SourcePositions positions = trees.getSourcePositions();
    int file = files++;
    unit.accept(new TreeScanner<Void, Integer>() {
      @Override
      public Void scan(Tree tree, Integer parent) {
        if (tree == null) {
          return null;
        }
        int start = (int) positions.getStartPosition(unit, tree);
        int end = (int) positions.getEndPosition(unit, tree);
        if (start < 0 || end < start) {
          return null;
        }
        Node node = new Node();
        node.path = new TreePath(parent < 0 ? new TreePath(unit) : nodes.get(parent).path, tree);
        node.file = file;
        node.start = offsets[start];
        node.end = offsets[end];
        node.parent = parent;
        nodes.add(node);
        return tree.accept(this, nodes.size() - 1);
      }
    }, -1);
  }

  /** For each node: file, start, end, parent, declaration, role, kind, and type or name. */
  String describe() {
    Map<Element, Integer> declarations = new HashMap<>();
    for (int i = 0; i < nodes.size(); i++) {
      if (declares(nodes.get(i).path.getLeaf())) {
        declarations.put(trees.getElement(nodes.get(i).path), i);
      }
    }
    declarations.remove(null);
    StringBuilder text = new StringBuilder();
    for (Node node : nodes) {
      Tree tree = node.path.getLeaf();
      Element element = trees.getElement(node.path);
      TypeMirror type = trees.getTypeMirror(node.path);
      String role = roleOf(node.path, element, type);
      Object detail = "-";
      if (declares(tree) && element != null) {
        detail = element.getSimpleName();
      } else if (role.equals("value")) {
        detail = type.toString().replaceFirst("^\\(.*:: *(.*)\\)$", "$1").replaceAll("\\s", "");
      }
      int declaration = declares(tree) ? -1 : declarations.getOrDefault(element, -1);
      text.append(node.file).append(' ').append(node.start).append(' ').append(node.end)
          .append(' ').append(node.parent).append(' ').append(declaration).append(' ').append(role)
          .append(' ').append(tree.getKind()).append(' ').append(detail).append('\n');
    }
    return text.toString();
  }

  private static boolean declares(Tree tree) {
    return isClass(tree) || is(tree, "METHOD", "VARIABLE");
  }

  private static boolean isClass(Tree tree) {
    return is(tree, "CLASS", "INTERFACE", "ENUM", "RECORD", "ANNOTATION_TYPE");
  }

  /** By name, since newer JDKs have more kinds. */
  private static boolean is(Tree tree, String... kinds) {
    return List.of(kinds).contains(tree.getKind().name());
  }

  private static String roleOf(TreePath path, Element element, TypeMirror type) {
    Tree tree = path.getLeaf();
    Tree parent = path.getParentPath().getLeaf();
    if (steersLoop(parent, tree)) {
      return "loop-control";
    }
    if (is(parent, "COMPILATION_UNIT")
        || isClass(parent) && (declares(tree) || is(tree, "BLOCK"))) {
      return "member";
    }
    if (is(parent, "METHOD") && is(tree, "VARIABLE")) {
      return "parameter";
    }
    if (tree instanceof StatementTree) {
      return is(parent, "BLOCK", "CASE") ? "statement" : "body";
    }
    if (is(tree, "CASE", "CATCH")) {
      return "clause";
    }
    boolean hasValue = type != null && (type.getKind().isPrimitive()
        || type.getKind() == TypeKind.DECLARED || type.getKind() == TypeKind.ARRAY);
    boolean namesType = element instanceof TypeElement
        || is(tree, "PRIMITIVE_TYPE", "ARRAY_TYPE", "PARAMETERIZED_TYPE", "ANNOTATION");
    return tree instanceof ExpressionTree && hasValue && !namesType && !mustStay(parent, tree)
        ? "value" : "other";
  }

  private static boolean steersLoop(Tree parent, Tree tree) {
    return parent instanceof ForLoopTree && ((ForLoopTree) parent).getStatement() != tree
        || parent instanceof WhileLoopTree && ((WhileLoopTree) parent).getStatement() != tree
        || parent instanceof DoWhileLoopTree && ((DoWhileLoopTree) parent).getStatement() != tree;
  }

  /** Whether the grammar takes no other value there. */
  private static boolean mustStay(Tree parent, Tree tree) {
    if (parent instanceof AssignmentTree) {
      return ((AssignmentTree) parent).getVariable() == tree;
    }
    if (parent instanceof CompoundAssignmentTree) {
      return ((CompoundAssignmentTree) parent).getVariable() == tree;
    }
    if (parent instanceof MethodInvocationTree) {
      return ((MethodInvocationTree) parent).getMethodSelect() == tree;
    }
    return parent instanceof CaseTree
        || is(parent, "EXPRESSION_STATEMENT", "CONSTANT_CASE_LABEL", "PREFIX_INCREMENT",
            "PREFIX_DECREMENT", "POSTFIX_INCREMENT", "POSTFIX_DECREMENT")
        || is(tree, "PARENTHESIZED") && is(parent, "IF", "SWITCH", "SYNCHRONIZED");
  }

  private static int[] byteOffsets(CharSequence text) {
    int[] offsets = new int[text.length() + 1];
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      int bytes = letter < 0x80 ? 1 : letter < 0x800 || Character.isSurrogate(letter) ? 2 : 3;
      offsets[i + 1] = offsets[i] + bytes;
    }
    return offsets;
  }
}
