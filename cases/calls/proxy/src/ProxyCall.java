// Holds the array of boxed arguments that a generated proxy class passes to its handler.
// A broken VM brings back that array or its boxes empty.

import deoptcheck.Deopt;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

public class ProxyCall {
  public interface Scale {
    long apply(int count, long unit);
  }

  static final Scale SCALE = (Scale) Proxy.newProxyInstance(
      Scale.class.getClassLoader(), new Class<?>[] {Scale.class}, ProxyCall::handle);

  public static long run(int seed) {
    return SCALE.apply(seed * 1000, 0x100000001L) + seed;
  }

  static Object handle(Object proxy, Method method, Object[] arguments) {
    Deopt.here();
    return (Integer) arguments[0] * (Long) arguments[1];
  }
}
