/** A program with no expected output yet. */
public class Main {
  public static void main(String[] args) {
    System.out.println("hello");
  }
}
