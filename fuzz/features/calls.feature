// Inlined frames: static, virtual, interface and recursive calls.

@expression $T
@with T = int long float double byte char boolean Cell int[]
@with U = int long double Cell
@weight 2
$f(${$U}, ${int}, rare)
@member
static $T $f(${new $U $p}, ${new int $q}, int rare) {
  ${block}
  ${fold}
  return ${$T};
}

@statement
@with T = int long float double Cell int[]
@weight 3
$f(${$T}, ${long}, rare);
@member
static void $f(${new $T $p}, ${new long $q}, int rare) {
  if (${boolean}) return;
  ${block}
  ${fold}
}

// More arguments than registers.
@statement
${var long} += $f(${int}, ${double}, ${long}, ${float}, ${byte}, ${int}, ${long}, ${char}, rare);
@member
static long $f(${new int $p}, ${new double $q}, ${new long $r}, ${new float $s}, ${new byte $t}, ${new int $u}, ${new long $v}, ${new char $w}, int rare) {
  ${block}
  ${fold}
  return ${long};
}

// Each frame of a chain keeps a value of its own.
@statement
${var long} ^= $f(${long}, rare);
@member
static long $f(long x, int rare) { return x * 3 + $g((int) x, rare); }
static long $g(int x, int rare) { return (long) (x * 0.5 + $h(x + 1, rare)); }
static int $h(int x, int rare) { return x ^ $k(x - 7, rare); }
static int $k(${new int $p}, int rare) {
  ${block}
  return ${int};
}

@statement
${var int} += $f(${trips 2..5}, ${int}, rare);
@member
static int $f(${final int $depth}, ${new int $p}, int rare) {
  if ($depth == 0) return $p;
  ${block}
  return $p * 3 + $f($depth - 1, ${int}, rare);
}

// A receiver that the warm-up has not seen, or two or three that it has.
@statement
@weight 2
$Base $object = ${rare} ? new $Rare() : ${boolean} ? new $Base() : new $Other();
${var int} += $object.apply(${int}, rare) + $object.state;
@member
static class $Base {
  int state;
  int apply(${new int $p}, int rare) {
    state += $p;
    ${block}
    return ${int};
  }
}
static class $Other extends $Base {
  int apply(int x, int rare) { return super.apply(x + 1, rare) * 3; }
}
static final class $Rare extends $Other {
  int apply(int x, int rare) { return state = x - 1; }
}

@statement
final long $captured = ${long};
$Action $action = ${boolean} ? new $Plain() : new $Action() {
  public long act(int x, int rare) { return $captured + $f(x, rare); }
};
${var long} += $action.act(${int}, rare);
@member
interface $Action { long act(int x, int rare); }
static final class $Plain implements $Action {
  public long act(int x, int rare) { return ~x; }
}
static int $f(${new int $p}, int rare) {
  ${block}
  return ${int};
}

// A class that is initialized on a rare path.
@expression int
(${rare} ? $Lazy.VALUE[0] : ${int})
@member
static final class $Lazy { static final int[] VALUE = {${1..99}}; }

@statement
@costly
final int $captured = ${int};
java.util.function.LongBinaryOperator $lambda = ($x, $y) -> $x * $captured + $f($y, rare);
${var long} += $lambda.applyAsLong(${long}, ${long});
@member
static long $f(${new long $p}, int rare) {
  ${block}
  return ${long};
}
