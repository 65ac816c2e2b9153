// Holds vectors of three widths of lane, and a mask, which compiled code keeps in vector registers.
// A broken VM boxes them with empty or shifted lanes, or loses the registers' upper halves.

import deoptcheck.Deopt;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;

public class VectorValues {
  static final int[] INTS = {1, -2, 3, -4, 5, -6, 7, -8};
  static final double[] DOUBLES = {0.5, -1.5, 2.5, -3.5};
  static final byte[] BYTES = {1, 2, 3, 4, 5, 6, 7, 8, -1, -2, -3, -4, -5, -6, -7, -8};

  public static Object[] run(int seed) {
    int[] ints = new int[INTS.length];
    double[] doubles = new double[DOUBLES.length];
    byte[] bytes = new byte[BYTES.length];
    IntVector products = IntVector.fromArray(IntVector.SPECIES_256, INTS, 0).mul(seed);
    DoubleVector sums = DoubleVector.fromArray(DoubleVector.SPECIES_256, DOUBLES, 0).add(seed);
    ByteVector small = ByteVector.fromArray(ByteVector.SPECIES_128, BYTES, 0).add((byte) seed);
    VectorMask<Integer> isNegative = products.lt(0);
    int filler = seed < 0 ? 99 : 0;
    Deopt.here();
    products.blend(filler, isNegative).intoArray(ints, 0);
    sums.intoArray(doubles, 0);
    small.intoArray(bytes, 0);
    return new Object[] {ints, doubles, bytes};
  }
}
