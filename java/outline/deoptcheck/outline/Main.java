package deoptcheck.outline;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Gives javac's typed syntax trees to the reducer and the mutator. A request is a class path and
 * then source files, one a line, up to an empty line. The answer is a line for each node, and
 * then "end".
 */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files =
        javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    for (String classPath = in.readLine(); classPath != null; classPath = in.readLine()) {
      List<Path> sources = new ArrayList<>();
      for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
        sources.add(Paths.get(line));
      }
      // Errors do no harm: a case may use classes that are assembled, whose types stay unknown.
      JavacTask task = (JavacTask) javac.getTask(null, files, diagnostic -> {},
          List.of("-proc:none", "-cp", classPath), null,
          files.getJavaFileObjects(sources.toArray(new Path[0])));
      Iterable<? extends CompilationUnitTree> units = task.parse();
      Outline outline = new Outline(Trees.instance(task));
      // Before the analysis adds nodes that are not in the text.
      for (CompilationUnitTree unit : units) {
        outline.add(unit);
      }
      task.analyze();
      System.out.print(outline.describe() + "end\n");
      System.out.flush();
    }
  }
}
