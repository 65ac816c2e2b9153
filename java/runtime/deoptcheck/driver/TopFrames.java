package deoptcheck.driver;

import java.util.function.Consumer;

/** Takes the first frames from a StackWalker, which this Java is too old to name. */
final class TopFrames implements Consumer<Object> {
  private static final RuntimeException ENOUGH = new IllegalStateException();

  private final Object[] frames;
  private int count;

  TopFrames(Object[] frames) {
    this.frames = frames;
  }

  @Override
  public void accept(Object frame) {
    if (count == frames.length) {
      throw ENOUGH;
    }
    frames[count++] = frame;
  }
}
