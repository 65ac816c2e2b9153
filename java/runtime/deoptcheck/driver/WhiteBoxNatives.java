package deoptcheck.driver;

import java.lang.reflect.Executable;

/**
 * The part of HotSpot's WhiteBox that the harness calls. The VM binds the names that it knows: JDK
 * 8 has most of them without the final 0.
 */
public abstract class WhiteBoxNatives {
  native boolean enqueueMethodForCompilation(Executable method, int level, int bci);

  native boolean enqueueMethodForCompilation0(Executable method, int level, int bci);

  native int getMethodCompilationLevel(Executable method, boolean osr);

  native int getMethodCompilationLevel0(Executable method, boolean osr);

  native boolean isMethodQueuedForCompilation(Executable method);

  native boolean isMethodQueuedForCompilation0(Executable method);

  native int deoptimizeMethod(Executable method, boolean osr);

  native int deoptimizeMethod0(Executable method, boolean osr);

  native boolean testSetDontInlineMethod(Executable method, boolean value);

  native boolean testSetDontInlineMethod0(Executable method, boolean value);

  native boolean testSetForceInlineMethod(Executable method, boolean value);

  native boolean testSetForceInlineMethod0(Executable method, boolean value);

  native void markMethodProfiled(Executable method);

  native long getMethodData0(Executable method);

  native boolean isFrameDeoptimized(int depth);

  native int addCompilerDirective(String json);

  native Boolean getBooleanVMFlag(String name);

  native String getStringVMFlag(String name);

  native Long getIntxVMFlag(String name);

  native void setBooleanVMFlag(String name, boolean value);

  native void setIntxVMFlag(String name, long value);
}
