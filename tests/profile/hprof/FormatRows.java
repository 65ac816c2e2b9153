import java.util.Locale;

/** Prints rows of the CPU samples table with Java's own formatter: a judge for the C++ writer. */
public final class FormatRows {
  private FormatRows() {}

  /** The arguments come in threes: a rank, a count and a total. */
  public static void main(String[] args) {
    for (int i = 0; i < args.length; i += 3) {
      long rank = Long.parseLong(args[i]);
      long count = Long.parseLong(args[i + 1]);
      double share = (double) count / Long.parseLong(args[i + 2]);
      System.out.printf(Locale.US, "% 4d% 6.2f%%% 6.2f%% % 7d % 5d %s.%s\n",
          rank, share * 100, (1 - share) * 100, count, rank * 7, "a.B", "c");
    }
  }
}
