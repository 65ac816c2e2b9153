// What compiled code takes for granted until a callee changes it: that a method has no override, a
// class no subclass, an interface one implementor, or a call site its target.
//
// A change lasts as long as the class loader, so each result must be the same before and after it
// unless this very call asks for it. The change is made in a frame of its own, since the frame that
// depends on the old state must meet no trap on the way. A late class goes through a cast from
// Object, or the verifier would load it before anything is compiled.

// 0 in the warm-up, and perhaps 1 in the check.
@literal late-flag
${rare int}
@literal late-flag
(-rare >>> 31)

@statement
@weight 3
${final Cell $kept} = new Cell(${int}, ${long});
sum = sum * 31 + $pick(${late-flag}).apply(${int}, rare);
@member
static class $Base {
  int apply(${new int $p}, int rare) {
    ${block}
    return ${int};
  }
}
static class $Middle extends $Base {}
static final class $Late extends ${of $Base $Middle} {
  int apply(int x, int rare) { return ~super.apply(x, rare); }
}
static $Base $usual = new ${of $Base $Base $Middle}();
static $Base ${outlined $pick}(int late) { return late != 0 ? ($Base) (Object) new $Late() : $usual; }

// The only implementor, or the only concrete subclass, gets a second.
@statement
@with K,E = interface,implements class,extends
@weight 3
synchronized (${lock-object}) {
  $Source $source = $pick(${late-flag});
  ${statement}
  sum = sum * 31 + $source.read(${long}, rare);
}
@member
abstract static $K $Source { public abstract long read(long x, int rare); }
static final class $First $E $Source {
  public long read(${new long $p}, int rare) {
    ${block}
    return ${long};
  }
}
static final class $Late $E $Source {
  public long read(long x, int rare) { return x * -50 + 0x123456789L; }
}
static $Source $usual = new $First();
static $Source ${outlined $pick}(int late) { return late != 0 ? ($Source) (Object) new $Late() : $usual; }

// A default method gets its first override, while the frame has a value on its stack.
@expression int
(${int} + $pick(${late-flag}).rate(${int}))
@member
interface $Rated { default int rate(int x) { return x + ${1..9}; } }
static class $Base implements $Rated {}
static final class $Late extends $Base { public int rate(int x) { return x - 900; } }
static $Base $usual = new $Base();
static ${of $Rated $Base} ${outlined $pick}(int late) { return late != 0 ? ($Base) (Object) new $Late() : $usual; }

// The receiver changes in a later round of a loop.
@statement
@weight 3
${final long[] $kept} = ${long[]};
for (${final int $i} = 0; $i < ${trips 3..12}; $i++) {
  $kept[${0..3}] += $current.step($i);
  $change(${late-flag} * ($i >> ${0..1}));
  ${block loop}
}
@member
static class $Base { int step(int x) { return x + 1; } }
static final class $Late extends $Base { int step(int x) { return x * 77 - 5; } }
static $Base $current = new $Base();
static void ${outlined $change}(int late) { if (late != 0) $current = ($Base) (Object) new $Late(); }

// A class without subclasses is as good as final, in type tests and in array stores.
@statement
@weight 2
$Base $object = $pick(${late-flag});
${statement}
sum = sum * 31 + (${of $object.getClass()==$Base.class $object.getClass().getSuperclass()==Object.class Cloneable.class.isInstance($object)} ? 1 : 2);
@member
static class $Base {}
static final class $Late extends $Base implements Cloneable {}
static $Base $usual = new $Base();
static $Base ${outlined $pick}(int late) { return late != 0 ? ($Base) (Object) new $Late() : $usual; }

@statement
@costly
try {
  $pick(${late-flag})[${0..1}] = new $Base();
  ${block try}
} catch (RuntimeException $e) {
  count += 29;
}
@member
static class $Base {}
static final class $Late extends $Base {}
static $Base[] ${outlined $pick}(int late) { return late != 0 ? ($Base[]) (Object) new $Late[2] : new $Base[2]; }

// The two targets of a call site agree as long as `late` is 0.
@support handleOf
static java.lang.invoke.MethodHandle handleOf(String name) {
  try {
    return java.lang.invoke.MethodHandles.lookup().findStatic(Fuzzed.class, name, java.lang.invoke.MethodType.methodType(int.class, int.class, int.class, int.class));
  } catch (ReflectiveOperationException e) {
    throw new AssertionError(e);
  }
}
@support callThrough
static int callThrough(java.lang.invoke.MethodHandle site, int x, int late, int rare) {
  try {
    return (int) site.invokeExact(x, late, rare);
  } catch (RuntimeException | Error e) {
    throw e;
  } catch (Throwable e) {
    return 0;
  }
}

@statement
@needs hotspot
@costly
@weight 2
int $late = ${late-flag};
${final int[] $kept} = {callThrough($INVOKER, ${int}, 0, rare), ${int}, 3, 4};
$retarget($late);
${statement}
sum = sum * 31 + callThrough($INVOKER, ${int}, $late, rare);
@member
static final java.lang.invoke.MethodHandle $NEXT = handleOf("$next");
static final java.lang.invoke.CallSite $SITE = new java.lang.invoke.${of Mutable Mutable Volatile}CallSite(handleOf("$first"));
static final java.lang.invoke.MethodHandle $INVOKER = $SITE.dynamicInvoker();
static int $first(int x, int late, int rare) { return x * 3 + count; }
static int $next(int x, int late, int rare) { return $first(x, 0, rare) + late * 700; }
static void ${outlined $retarget}(int late) { if (late != 0) $SITE.setTarget($NEXT); }

// The target that is inlined ends its own validity.
@statement
@needs hotspot
@costly
@weight 2
int $late = ${late-flag};
sum = sum * 31 + callThrough($INVOKER, $late, 0, rare);
sum = sum * 31 + callThrough($INVOKER, 0, $late, rare);
@member
static final java.lang.invoke.SwitchPoint $POINT = new java.lang.invoke.SwitchPoint();
static final java.lang.invoke.MethodHandle $INVOKER = $POINT.guardWithTest(handleOf("$first"), handleOf("$next"));
static int $first(int ends, int late, int rare) {
  ${new Cell $kept} = new Cell(${int}, ${long});
  $invalidate(ends);
  ${block}
  ${fold}
  return ${int};
}
static int $next(int ends, int late, int rare) { return $first(ends, 0, rare) + late * 700; }
static void ${outlined $invalidate}(int late) {
  if (late != 0) java.lang.invoke.SwitchPoint.invalidateAll(new java.lang.invoke.SwitchPoint[] {$POINT});
}
