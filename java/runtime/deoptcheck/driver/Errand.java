package deoptcheck.driver;

/** Lets a thread that Java code has started do the harness's work. */
final class Errand implements Runnable {
  @Override
  public native void run();
}
