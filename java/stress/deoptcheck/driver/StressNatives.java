package deoptcheck.driver;

import java.lang.reflect.Method;

/** Where the hooks of a stressed class meet the harness. */
final class StressNatives extends DeoptcheckHooks.Harness {
  @Override
  protected native void due(int hook);

  @Override
  protected native void burnt(int hook);

  @Override
  protected native void compileAhead(Method main);
}
