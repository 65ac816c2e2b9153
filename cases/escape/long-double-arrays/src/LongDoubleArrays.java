// Holds a removed long array and a removed double array, with constants among the elements.
// A broken VM takes one debug entry for each element in place of two.

import deoptcheck.Deopt;

public class LongDoubleArrays {
  public static long[] run(long n, double x) {
    long[] longs = {n * 3, 0x8000000000000001L, n >>> 7};
    double[] doubles = {x / 3, Math.E};
    Deopt.here();
    return new long[] {longs[0], longs[1], longs[2], Double.doubleToRawLongBits(doubles[0]),
        Double.doubleToRawLongBits(doubles[1])};
  }
}
