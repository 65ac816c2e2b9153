// Holds two removed objects, of which an inlined callee was given one, across a common branch there.
// A broken VM would rebuild only that one at a trap: JDK-8394840, in JDK 25 to 28.

public class Parcels {
  static int surcharges;

  int grams;

  Parcels(int grams) {
    this.grams = grams;
  }

  static int weigh(Parcels parcel, int zone) {
    if (zone > 2) {
      surcharges++;
    }
    return parcel.grams;
  }

  static int ship(int order) {
    Parcels small = new Parcels(order);
    Parcels large = new Parcels(900);
    return weigh(order % 3 == 0 ? small : large, order % 5) * 7 + small.grams - large.grams;
  }

  public static void main(String[] args) {
    long total = 0;
    for (int order = 0; order < 12000; order++) {
      total += ship(order);
    }
    System.out.println(total + " " + surcharges);
  }
}
