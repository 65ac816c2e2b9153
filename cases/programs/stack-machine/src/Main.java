// Holds the registers of a small interpreter, whose later programs use operations not seen before.
// A broken VM repeats or skips an operation when its dispatch traps.

public class Main {
  static final int PUSH = 0, ADD = 1, MULTIPLY = 2, DUPLICATE = 3, SWAP = 4, DIVIDE = 5;

  static long execute(int[] code, long input) {
    long[] stack = new long[4];
    int top = 0;
    stack[0] = input;
    for (int pc = 0; pc < code.length;) {
      long value = stack[top];
      switch (code[pc++]) {
        case PUSH: stack[++top] = code[pc++]; break;
        case ADD: stack[--top] += value; break;
        case MULTIPLY: stack[--top] *= value; break;
        case DUPLICATE: stack[++top] = value; break;
        case SWAP:
          stack[top] = stack[top - 1];
          stack[top - 1] = value;
          break;
        default: stack[--top] /= value;
      }
    }
    return stack[top];
  }

  public static void main(String[] args) {
    int[] square = {DUPLICATE, MULTIPLY, PUSH, 7, ADD};
    long total = 0;
    for (int i = 0; i < 6000; i++) {
      total += execute(square, i);
    }
    System.out.println(total);
    System.out.println(execute(new int[] {PUSH, 1000, SWAP, DIVIDE}, 7));
    try {
      System.out.println(execute(new int[] {PUSH, 0, DIVIDE}, 7));
    } catch (ArithmeticException expected) {
      System.out.println("division by zero");
    }
  }
}
