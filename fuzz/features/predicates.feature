// Range and null checks that a compiler makes once, ahead of a loop or of several accesses. In the
// check that test fails, though the program mostly leaves the loop in time and throws nothing.

// C1 does this only where it is the last compiler. It has no other trap, so the last call makes sure
// of one.
@program
@weight 2
@needs c1
@needs java 17
public class Fuzzed {
  static long sum;
  static ${new int count} = ${1..99};
  public static long run(${new int a}, ${new long b}, int rare) {
    ${statement}
    ${statement}
    ${block}
    ${statement}
    sum += $scan(new int[] {a, 2, 3, 4}, 2 - 2 * (-rare >>> 31), ${0..3} - 4 * (-rare >>> 31));
    ${fold all}
    return sum;
  }
  static int ${outlined $scan}(int[] row, int rounds, int at) {
    int total = 0;
    for (int i = 0; i < rounds; i++) total += row[at];
    return total;
  }
  ${members}
}

// An index that the loop does not change is wrong, and the loop has no round or skips the access.
@statement
@with T = int long byte char
@weight 6
int $late = ${late-flag};
$T[] $row = $table;
int $at = (${int} & 7) + $late * ${of -12 12 0x7ffffff8 0x80000000}, $rounds = ${trips 2..6} * ${of 1 1 (1-$late)};
${var long} += ${int};
for (${final int $i} = 0; $i < $rounds; $i++) {
  count += $i;
  if ($late == 0) $row[$at + ${0..3}] += $i + ${any int};
  ${block loop}
}
sum = sum * 31 + digest($row);
@member
static $T[] $table = new $T[12];

// The limit lies beyond the array, but a count that the compiler does not follow ends the loop.
@statement
@with T = int long byte char
@weight 2
$T[] $row = $table;
int $end = ${8..12} + ${late-flag} * ${of 5 9 9 100 0x7fffff00}, $left = ${trips 2..8};
${var long} += ${int};
for (${final int $i} = ${0..1}; $i ${of < <=} $end; $i++) {
  if (--$left < 0) break;
  $row[$i + ${0..3}] += $i + ${any int};
  ${block loop}
}
sum = sum * 31 + digest($row);
@member
static $T[] $table = new $T[16];

// The first index lies below 0, or the last one above the end, in rounds that skip the access.
@statement
@with T = int long byte
@weight 2
$T[] $row = $table;
int $start = ${late-flag} * ${of -1 -2 -3 0}, $end = ${trips 8..12} + ${late-flag} * ${0..5};
count += ${int};
for (${final int $i} = $start; $i < $end; $i++) {
  if (($i + 4) / 4 % 4 != 0 && $i / 12 == 0) $row[$i] ^= ${any int} + $i;
  ${block loop}
}
sum = sum * 31 + digest($row);
@member
static $T[] $table = new $T[12];

// The array is null, or an index that does not change is wrong, in a loop that does not use it.
@statement
@with T = int long double
@weight 4
int $late = ${late-flag};
$T[] $row = $rows[$late * ${0..2}];
int $at = ${0..1} + $late * ${of 0 -2 4};
for (${final int $i} = 0; $i < ${trips 2..4}; $i++) {
  ${block loop}
  if ($late * ($i + 1) == 0) sum = sum * 31 + (long) $row[${of $at $i}] + $row.length;
}
@member
static $T[][] $rows = {{2, 7, 1, 8}, null, {1}};

// The loop counts down, in a callee whose caller has values on its stack.
@expression long
@weight 2
(${long} + $sum(${int[]}, 3 + ${late-flag} * ${0..2}, ${late-flag} * ${of 0 -1 -5}))
@member
static long $sum(int[] row, int from, int to) {
  long total = 0;
  for (int i = from; i >= to; i--) total = total * 3 + (i >>> 2 == 0 ? row[i] : i);
  return total;
}

// The inner loop's test lies in the outer loop, whose earlier rounds must not be repeated.
@statement
@weight 3
int[] $row = $table;
int $late = ${late-flag};
for (${final int $i} = 0; $i < ${trips 2..4}; $i++) {
  count += $i;
  int $end = 12 + $late * $i, $left = ${trips 2..6}, $at = $i + 12 * $late * $i;
  for (int $j = $i; $j < $end; $j++) {
    $row[$j] += count;
    if ($late * $i == 0) count += $row[$at];
    if (--$left == 0) break;
  }
  ${block loop}
}
sum = sum * 31 + digest($row);
@member
static int[] $table = new int[12];

// One test stands for the accesses of a block. Those before the wrong one must still happen.
@statement
@with T = int long byte
@with I = 0 $at
@weight 4
@costly
$T[] $row = $rows[${late-flag} * ${0..2}];
int $at = count & 1;
try {
  $row[$I + ${0..1}] = ($T) ++count;
  $row[$I + ${1..2}] += 3;
  sum = sum * 31 + $row[$I];
  $row[$I + ${3..4}] = ($T) ++count;
} catch (ArrayIndexOutOfBoundsException $e) {
  count += 41;
}
sum = sum * 31 + $row[0] + 3 * $row[1];
@member
static $T[][] $rows = {new $T[6], new $T[4], new $T[2]};
