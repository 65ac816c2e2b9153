import java.io.File;
import java.io.IOException;
import org.graalvm.visualvm.lib.jfluid.heap.Heap;
import org.graalvm.visualvm.lib.jfluid.heap.HeapFactory;

/** Prints how many boxes and cubes VisualVM's reader finds in each heap dump. */
public final class ReadHeapDump {
  private ReadHeapDump() {}

  public static void main(String[] files) throws IOException {
    for (String file : files) {
      Heap heap = HeapFactory.createHeap(new File(file));
      int boxes = heap.getJavaClassByName("Inspecting$Box").getInstancesCount();
      int cubes = heap.getJavaClassByName("Inspecting$Cube").getInstancesCount();
      System.out.println(boxes + " boxes, " + cubes + " cubes");
    }
  }
}
