// Holds the key of a table switch or a lookup switch that selects a case never seen before.
// A broken VM resumes without the key on the stack, or in a neighbouring case.

public class SwitchCase {
  public static int run(int dense, int sparse) {
    int path;
    switch (dense) {
      case 0: path = 10; break;
      case 1: path = 20; break;
      case 2: path = 30; break;
      case 3: path = 40; break;
      default: return -1;
    }
    switch (sparse) {
      case 7: return path + 1;
      case 700: return path + 2;
      case 70000: return path + 3;
      default: return -2;
    }
  }
}
