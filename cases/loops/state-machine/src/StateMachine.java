// Holds a frame at one of several backward branches of a switch inside a loop.
// A broken VM resumes at the next bytecode, and so falls through into another case.

public class StateMachine {
  public static long run(long total) {
    int state = 1;
    while (state != 0) {
      state = (state * 5 + 1) & 4095;
      switch (state >> 10) {
        case 0:
          total += state;
          continue;
        case 1:
          total *= 3;
          continue;
        case 2:
          total ^= total >>> 7;
          continue;
        default:
          total = -total;
      }
    }
    return total;
  }
}
