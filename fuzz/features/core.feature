// What every program has: its frame, the primitive types, and branches that the warm-up never takes.
// `sum` takes each value in turn, so it depends on their number and order.

@program
@weight 4
public class Fuzzed {
  static long sum;
  static ${new int count} = ${1..99};
  public static long run(${new int a}, ${new long b}, int rare) {
    ${statement}
    ${statement}
    ${block}
    ${statement}
    if (rare != 0) sum++;
    ${fold all}
    return sum;
  }
  ${members}
}

@program
@with T = long float double byte char
public class Fuzzed {
  static long sum;
  static ${new int count} = ${1..99};
  static ${of volatile transient} ${new $T level} = ${1..99};
  public static long run(${new int a}, ${new long b}, int rare) {
    ${statement}
    ${statement}
    deoptcheck.Deopt.here();
    ${block}
    if (rare != 0) sum++;
    ${fold all}
    return sum;
  }
  ${members}
}

// One long loop, so that a toggle from another thread meets the frame at a safepoint.
@program
@weight 12
public class Fuzzed {
  static long sum;
  static ${new int count} = ${1..99};
  public static long run(${new int a}, ${new long b}, int rare) {
    ${statement}
    ${of int long} $left = ${trips 600..3000};
    do {
      ${block loop}
      b = b * 31 + $left;
    } while (($left -= 1 + ${of 0 (b&1) (a&1)}) > 0);
    if (rare != 0) sum++;
    ${fold all}
    return sum;
  }
  ${members}
}

@fold $T
@with T = int long byte short char
sum = sum * 31 + $it;
@fold boolean
sum = sum * 31 + ($it ? 1 : 0);
// These give all NaNs the same bits.
@fold float
sum = sum * 31 + Float.floatToIntBits($it);
@fold double
sum = sum * 31 + Double.doubleToLongBits($it);

@literal int
@weight 3
${1..40}
@literal int
${of 0 -1 -7 255 256 65535 -32768 0x7fffffff 0x80000000 0x55555555}
@literal long
${1..1000}L
@literal long
${of 0L -1L 0x80000000L 0xffffffffL 0x100000001L Long.MAX_VALUE Long.MIN_VALUE 0x123456789abcdefL}
@literal float
${of 0f -0f 1f -2.5f 0.1f 16777217f 1e30f Float.MIN_VALUE Float.NaN}
@literal double
${of 0d -0d 1d -2.5 0.1 4294967296.5 1e300 Double.MIN_VALUE Double.NaN}
@literal $T
@with T = byte short char
(($T) ${of 0 1 -1 127 128 255 32767 40000})
@literal boolean
(${any int} ${of < > == !=} ${0..40})

@expression $T
@with T = int long
@weight 4
(${$T} ${of + - * & | ^} ${$T})
@expression $T
@with T = float double
@weight 2
(${$T} ${of + - * /} ${$T})
@expression $T
@with T = long float double byte short char
@weight 2
(($T) ${int})
@expression int
((int) ${long})
@expression boolean
@with T = int int long
@weight 2
(${$T} ${of < <= == != > >=} ${$T})

@statement
@with T = int int long long float double byte short char boolean
@weight 3
${new $T $v} = ${$T};

@statement
@with T = int long
@weight 3
${var $T} ${of = += -= *= ^=} ${$T};

@statement
sum = sum * 31 + ${int};

@statement
@weight 3
if (${rare}) {
  ${block}
}

@statement
@weight 6
if (${rare}) count++;
