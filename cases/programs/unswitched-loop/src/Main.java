// Holds a store at the head of an inner loop that is peeled, then unswitched on the outer counter.
// A broken VM makes the store again when a predicate of one of the loop's copies traps.

public class Main {
  static int reading;

  static int calibrate() {
    reading = 17;
    for (int channel = 0; channel < 8; channel++) {
      int samples = 14;
      while (--samples > 0) {
        reading += 5;
        switch (channel * 5 + 20) {
          case 21:
          case 33:
          case 47:
            break;
          default:
            reading *= 3;
        }
      }
    }
    return reading;
  }

  public static void main(String[] args) {
    int first = calibrate();
    int disagreements = 0;
    for (int i = 0; i < 1500; i++) {
      disagreements += calibrate() == first ? 0 : 1;
    }
    System.out.println(first + ", with " + disagreements + " disagreements");
  }
}
