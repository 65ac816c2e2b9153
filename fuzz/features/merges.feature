// Removed objects that meet only in an inlined callee: as its argument, its receiver or its result.
// The caller still holds each of them, so a frame state names the merge and its inputs at once.

// Goes both ways if it is passed a few times, so the compiler keeps both sides.
@support ticks
static int ticks;
@literal two-way
@weight 3
(++ticks & ${of 1 1 2}) ${of == !=} 0
@literal two-way
(${last int 2} & ${of 1 1 2}) ${of == !=} 0

// A place to trap at, which is no call.
@literal side-step
if (${two-way}) count++;
@literal side-step
if (${rare}) count++;

@support Purse
static final class Purse {
  int coins;
  long notes;
  Purse(int coins, long notes) { this.coins = coins; this.notes = notes; }
}
@support purseOf
static Purse purseOf(int coins, long notes) { return new Purse(coins, notes); }

@statement
@with F = coins notes
@weight 4
for (int $turn = 0; $turn < ${trips 4..8}; $turn++) sum = sum * 31 + $visit(${int}, $turn, rare);
@member
static long ${outlined $visit}(int x, ${final int $round}, int rare) {
  Purse left = new Purse(x, ${1..99}), right = new Purse(${1..99}, $round);
  long seen = $inspect(($round & 1) == 0 ? left : ${of right right purseOf(3,x)}, $round >> 1, rare);
  return seen + ${of left.coins left.notes 1} * 3 + ${of right.coins right.notes 1} * 5;
}
static long $inspect(Purse purse, ${final int $level}, int rare) {
  ${side-step}
  return purse.$F;
}

@statement
@weight 3
${final Cell $left} = new Cell(${int}, ${long});
${final Cell $right} = new Cell(${int}, ${long});
sum = sum * 31 + $inspect(${two-way} ? $left : $right, rare);
@member
static long $inspect(Cell cell, int rare) {
  ${side-step}
  ${statement}
  return cell.${of i l};
}

// Two merges of the same objects, in which one object may be both arguments.
@statement
@weight 3
for (${final int $turn} = 0; $turn < ${trips 4..8}; $turn++) {
  Purse $one = new Purse(${int}, $turn), $other = new Purse($turn, ${long});
  sum = sum * 31 + $compare(($turn & 1) == 0 ? $one : $other, ($turn & 2) == 0 ? ${of $one $other} : ${of $one $other null}, $turn, rare);
  ${side-step}
  sum += ${of $one $other}.coins + 3 * ${of $one $other}.notes;
}
@member
static long $compare(Purse first, Purse second, ${final int $round}, int rare) {
  ${side-step}
  if (${rare}) first.coins += ${1..9};
  return first.coins + (second == ${of null null first} || second == null ? 7 : second.notes);
}

// The callee chooses, and the caller or another callee uses what it chose.
@statement
@weight 3
for (${final int $turn} = 0; $turn < ${trips 4..8}; $turn++) {
  Purse $one = new Purse(${int}, $turn), $other = new Purse($turn, ${long});
  Purse $chosen = $choose($choose($one, $other, $turn), ${of $one $other}, $turn >> 1);
  ${side-step}
  ${block loop}
  sum = sum * 31 + $chosen.coins + 3 * ${of $one $other $chosen}.notes;
}
@member
static Purse $choose(Purse one, Purse other, int turn) {
  if ((turn & 1) == 0) return one;
  return ${of other other purseOf(other.coins+1,one.notes)};
}

// Each return has an allocation of its own.
@expression $T
@with T,F = int,coins long,notes
@weight 2
$read($make(${int}, rare), rare)
@member
static Purse $make(${final int $p}, int rare) {
  if (${two-way}) return new Purse($p, ${long});
  ${side-step}
  return new Purse(${int}, $p);
}
static $T $read(Purse purse, int rare) {
  ${side-step}
  return purse.$F;
}

// The merge is a receiver, of one class or two, and perhaps locked.
@statement
@weight 3
for (${final int $turn} = 0; $turn < ${trips 4..8}; $turn++) {
  $Shape $one = new $Shape(${int}), $other = new ${of $Shape $Shape $Larger}($turn);
  sum = sum * 31 + (($turn & 1) == 0 ? $one : $other).measure($turn >> 1, rare) + $one.size + 3 * $other.size;
}
@member
static class $Shape {
  ${of final private} int size;
  $Shape(int size) { this.size = size; }
  ${of public public synchronized} int measure(${final int $level}, int rare) {
    ${side-step}
    return size + $level;
  }
}
static final class $Larger extends $Shape {
  long extra = 9;
  $Larger(int size) { super(size * 2); }
}

// Arrays, and objects that are reached only through another removed one.
@statement
@with T = int long byte double
@weight 2
${final $T[] $left} = {${$T}, 2, 3, 4};
${final $T[] $right} = {5, ${$T}, 7, 8};
sum = sum * 31 + $inspect(${two-way} ? $left : $right, rare);
@member
static long $inspect($T[] row, int rare) {
  ${side-step}
  return (long) row[${0..1}];
}

@statement
@weight 2
${final Cell $inner} = new Cell(${int}, ${long});
Cell $left = new Cell(${int}, 1), $right = new Cell(2, ${long});
$left.next = $inner;
$right.next = ${of $inner $left $right};
sum = sum * 31 + $inspect(${two-way} ? $left : $right, rare) + ${of $left $right}.l;
@member
static long $inspect(Cell cell, int rare) {
  ${side-step}
  return ${of cell.i cell.l cell.next.i};
}
