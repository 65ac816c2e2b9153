import dalvik.system.VMDebug;
import java.io.File;
import java.io.IOException;

/** The methods that tracing_tests.cpp calls. */
public final class Account {
  private Account() {}

  public static int interest(int balance, int years) {
    for (int year = 0; year < years; year++) {
      balance += balance / 20;
    }
    return balance;
  }

  /** Starts tracing while it has a value in hand. */
  public static int audit(int balance) throws IOException {
    int doubled = 2 * balance;
    File trace = File.createTempFile("audit", ".trace");
    VMDebug.startMethodTracing(trace.getPath(), 0, 0, false, 0);
    VMDebug.stopMethodTracing();
    trace.delete();
    return doubled + balance;
  }
}
