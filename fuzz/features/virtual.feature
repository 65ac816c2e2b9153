// Programs that run on a virtual thread, whose compiled frames go to the heap and back at a pause.
// Only one thread runs generated code, so the results are fixed and no lock is contended.

@support Pauser
static final class Pauser {
  int pauses;
  void giveWay() {
    pauses++;
    Thread.yield();
  }
  void park() {
    pauses += 100;
    java.util.concurrent.locks.LockSupport.parkNanos(1000);
  }
}
@support onVirtualThread
static void onVirtualThread(Runnable body) {
  try {
    Thread.startVirtualThread(body).join();
  } catch (InterruptedException e) {
    throw new AssertionError(e);
  }
}

@fold Pauser
sum = sum * 31 + $it.pauses;

// Pauses leave time for few warm-up calls. The loop makes the compiler trust their profile.
@program
@needs java 21
@weight 4
public class Fuzzed {
  static long sum;
  static ${new int count} = ${1..99};
  static final ${final Pauser pauser} = new Pauser();
  public static long run(int a, long b, int rare) {
    onVirtualThread(new Runnable() { public void run() { body(a, b, rare); } });
    return sum;
  }
  static void ${outlined body}(${new int a}, ${new long b}, int rare) {
    for (int $i = 0; $i < 32; $i++) b = b * 31 + $i;
    ${final Cell $kept} = new Cell(a, b);
    ${statement}
    ${statement}
    pauser.${of giveWay giveWay park}();
    ${block}
    ${of deoptcheck.Deopt.here() pauser.giveWay()};
    ${statement}
    if (rare != 0) sum++;
    ${fold all}
  }
  ${members}
}

// A toggle from another thread may meet the frame on its way to or from the heap.
@program
@needs java 21
@weight 2
public class Fuzzed {
  static long sum;
  static ${new int count} = ${1..99};
  static final ${final Pauser pauser} = new Pauser();
  public static long run(int a, long b, int rare) {
    onVirtualThread(new Runnable() { public void run() { body(a, b, rare); } });
    return sum;
  }
  static void ${outlined body}(${new int a}, ${new long b}, int rare) {
    ${final Cell $kept} = new Cell(a, b);
    int $left = ${trips 600..3000};
    do {
      if (($left & 255) == 0) pauser.giveWay();
      ${block loop}
      b = b * 31 + $left;
    } while (($left -= 1 + (b & 1)) > 0);
    if (rare != 0) sum++;
    ${fold all}
  }
  ${members}
}

// The statements are for those programs alone, since no other has a Pauser.
@statement
@costly
@weight 6
${any Pauser}.${of giveWay giveWay park}();

// A pause in one round of many.
@statement
@weight 3
if ((++ticks & 127) == 1) ${any Pauser}.giveWay();

// A removed lock, which pins the thread in some releases once it is real again.
@statement
@costly
@weight 4
${final Cell $lock} = new Cell(${int}, ${long});
synchronized (${of $lock $lock gate}) {
  ${statement}
  ${any Pauser}.${of giveWay park}();
  ${side-step}
  $lock.i++;
}

// The frames come back a few at a time, so a trap or a toggle finds their callers still in the heap.
@statement
@costly
@weight 4
sum = sum * 31 + $descend(${trips 2..6}, ${long}, ${double}, rare) + ${any Pauser}.pauses;
@member
static long ${outlined $descend}(${final int $depth}, ${new long $p}, ${new double $q}, int rare) {
  ${final long[] $kept} = {$p, $depth, 3, 4};
  if ($depth == 0) {
    pauser.giveWay();
    return $p;
  }
  $p += $descend($depth - 1, $p * 3, $q + 1, rare);
  ${block}
  ${fold}
  return $p;
}
