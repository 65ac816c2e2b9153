// Two tests of one value that the compiler makes into one unsigned test with one trap. Each method
// is called with values that take the ways that stay compiled, and in the check with one that may not.

// How far the check's value lies from the usual ones.
@literal fold-drift
${late-flag} * ${of -60 -20 -19 -17 -16 -15 -13 -10 -1 4 8 11 12 13 20 60 0x7fffffe0 0x80000000}

@support bias
static int bias = Integer.MIN_VALUE;

// The usual values are from 16 to 23. These are false for all of them.
@literal too-low
@weight 3
${last int} ${of < <=} ${of 0 0 1 4 8 15}
@literal too-low
@weight 3
${last int} + ${of bias bias Integer.MIN_VALUE} ${of < <=} ${of 1 4 8 15} + Integer.MIN_VALUE
@literal too-low
Integer.compareUnsigned(${last int}, ${of 1 4 8 15}) ${of < <=} 0
@literal too-low
${last int} ${of - +} ${1..4} ${of < <= ==} ${0..8}
@literal too-high
@weight 3
${last int} ${of > >=} ${of 24 31 32 limit limit 0x7ffffffe 0x7fffffff}
@literal too-high
@weight 3
${last int} + ${of bias bias Integer.MIN_VALUE} ${of > >=} ${of 24 32 limit} + Integer.MIN_VALUE
@literal too-high
Integer.compareUnsigned(${last int}, ${of 24 32 limit}) ${of > >=} 0
@literal too-high
(${last int} & 0xffffffffL) ${of > >=} ${of 24 32 limit}
// A pair that is unsigned in the same way, by a term that the compiler does not know.
@literal unsigned-low
${last int} + bias ${of < <=} ${of 4 8 15} + Integer.MIN_VALUE
@literal unsigned-high
${last int} + bias ${of > >=} ${of 24 32} + Integer.MIN_VALUE
@support limit
static int limit = 32;

@statement
@with A,B = too-low,too-high too-high,too-low
@weight 4
sum = sum * 31 + $classify(16 + (${int} & 7) + ${fold-drift}, rare);
@member
static long $classify(${final int $x}, int rare) {
  if (${$A} || ${$B}) return ${of -1 $x count++};
  ${block}
  return $x * 3L;
}

// The two ways out differ, and so does the state at each of them.
@statement
@with A,B = too-low,too-high too-high,too-low
@weight 4
${final int $x} = 16 + (${int} & 7) + ${fold-drift};
long[] $kept = {${1..9}, $x};
long $stage = ${1..9};
if (${$A}) $stage = -$stage;
${of $stage++ $stage+=$x $kept[0]++ $kept[1]=$stage count++};
if (${$B}) $stage += 100;
sum = sum * 31 + $stage + 3 * $kept[0] + 5 * $kept[1];

// Both tests go both ways, and lead to one place.
@statement
@weight 3
for (${final int $x} = ${of -2 -1 0 14}; $x < ${trips 18..36}; $x++) {
  if (${too-low} ${of || || ^} ${too-high}) {
    count += $x;
  } else {
    ${side-step}
  }
  if ($x ${of > >=} ${0..9} && $x ${of < <=} ${9..17}) sum = sum * 31 + $x;
}

// An index is tested by hand, against a length that may be 0.
@statement
@with T = int long byte
@weight 3
sum = sum * 31 + $get($rows[${rare int} * ${0..2}], (${int} & 3) + ${late-flag} * ${of -4 -1 1 2 4 0x80000000});
@member
static $T[][] $rows = {{2, 7, 1, 8}, {}, {6, 5}};
static long $get($T[] row, int index) {
  if (${of index<0||index>=row.length index>=row.length||index<0 index<=-1||index>row.length-1 (index|row.length-1-index)<0}) return ${of -1 index row.length};
  return row[index];
}

// The caller tests a helper's result, so that test is split through the helper's branch, which then
// meets the caller's next test. Other calls take the helper's other way, and a loop that does nothing
// puts off the split until the loops are optimized.
@statement
@with A,B = too-low,too-high too-high,too-low unsigned-high,unsigned-low unsigned-low,unsigned-high
@with N = 0 20 20 20
@weight 8
@costly
$file(20 + ${late-flag} * ${of -21 -20 -20 -19 -17 -12 4 12 20});
count += $grade(${of 0 -1 99}) + 3 * $grade(${of 0 40 0x7fffffff});
@member
static int $grade(${final int $size}) {
  if (${$A}) {
    for (int spin = 0; spin < $N; spin++) {}
    return 0;
  }
  return ${of 1 1 2};
}
static void ${outlined $file}(${final int $x}) {
  if ($grade($x) ${of ==0 <1}) {
    count += 1000;
    return;
  }
  if (${$B}) count += 37;
  for (int i = 0; i < $N / 4; i++) for (int j = 0; j < 5; j++) {}
}

// The helper's result is a boolean, or an object.
@statement
@with A,B = too-low,too-high too-high,too-low
@with T,Y,N = boolean,true,false Object,gate,null int,-1,0
@weight 3
${final int $x} = 16 + (${int} & 7) + ${fold-drift};
if ($test(${of 0 -1 99}) == $Y) count++;
if ($test($x) == $Y || ${$B}) {
  sum = sum * 31 + $x;
} else {
  ${block}
}
@member
static $T $test(${final int $value}) {
  return ${$A} ? $Y : $N;
}
