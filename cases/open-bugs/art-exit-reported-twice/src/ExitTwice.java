// Holds two compiled frames below a proxy, so that ART first deoptimizes them as the inner one exits.
// A broken VM reports that exit twice: the ART of Android 14 does, once from each kind of frame.

import deoptcheck.Deopt;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

public class ExitTwice implements InvocationHandler {
  static final Runnable PROXY = (Runnable) Proxy.newProxyInstance(
      ExitTwice.class.getClassLoader(), new Class<?>[] {Runnable.class}, new ExitTwice());

  public static int outer(int n) {
    return inner(n) * 2;
  }

  static int inner(int n) {
    PROXY.run();
    return n + 1;
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) {
    Deopt.here();
    return null;
  }
}
