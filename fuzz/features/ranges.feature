// Tests of one value, which compilers merge, move or prove. A trap that stands for several of them
// must resume at the first, with the state that held there.

// Small in the warm-up, and perhaps far off in the check, with no branch that could trap first.
@literal drifting-int
(${int} & ${of 0 1 3 7}) + ${0..12} + ${rare int} * ${of -40 -9 -3 5 11 40 0x7ffffff0 0x80000000}

@literal range-edge
@weight 4
${0..24}
@literal range-edge
${of -1 0 0x7fffffff 0x7ffffffe 0x80000000 0x80000001 count}

@literal range-test
@weight 3
${last int} ${of < <= > >=} ${range-edge}
@literal range-test
${last int} ${of + -} ${range-edge} ${of < <= > >= == !=} ${range-edge}
@literal range-test
${last int} + Integer.MIN_VALUE ${of < <= > >=} ${range-edge} + Integer.MIN_VALUE
@literal range-test
Integer.compareUnsigned(${last int}, ${range-edge}) ${of < <= > >=} 0

@statement
@weight 3
${final int $x} = ${drifting-int};
if (${range-test} ${of && ||} ${range-test}) {
  ${block}
}

@statement
@weight 2
${final int $x} = ${drifting-int};
long $kept = ${long};
if (${range-test}) $kept = ${1..9};
if (${range-test}) ${of count++ sum+=$kept $kept++};
if (${range-test}) $kept = ${1..9};
sum = sum * 31 + $kept;

// The outcome of a test is a value before it is a branch.
@statement
@weight 3
${final int $x} = ${drifting-int};
boolean $flag = ${range-test};
if (${of $flag !$flag}) count += 5;
if (${range-test}) count ^= 9;

// One range check may stand for its neighbours.
@statement
@with T = int long byte char
@weight 3
@costly
${final int $x} = ${drifting-int};
$T[] $row = $table;
try {
  $row[$x + ${0..3}] += ${1..9};
  ${var int} += $row[$x ${of + -} ${0..3}];
  $row[$x + ${0..6}] = ($T) ${any int};
  $row[$x ${of + -} ${0..2}]++;
} catch (ArrayIndexOutOfBoundsException $e) {
  count += 7;
}
sum = sum * 31 + java.util.Arrays.hashCode($row);
@member
static $T[] $table = new $T[${14..26}];

// A loop's range checks become one test before it.
@statement
@with T = int long byte
@with I = int int long
@weight 3
@costly
$T[] $row = $table;
int $offset = ${drifting-int};
try {
  for (${final $I $i} = ${0..3}; $i ${of < <=} ${trips 4..24}; $i += ${1..3}) {
    ${var int} += ${1..9};
    $row[(int) (${of $offset+$i $offset+2*$i $offset+24-$i $i-1}) + ${0..2}] += $i;
    ${block loop}
  }
} catch (ArrayIndexOutOfBoundsException $e) {
  count += 11;
}
sum = sum * 31 + java.util.Arrays.hashCode($row);
@member
static $T[] $table = new $T[${30..70}];

// A division must stay behind the test that keeps its divisor from zero.
@statement
@with T = int int long
@weight 2
for (${final $T $i} = ${trips 3..30}; $i > ${0..1}; $i -= ${1..2}) {
  ${var $T} ${of = +=} ${$T-term} ${of / %} $i;
  ${block loop}
}

@statement
@with T = int long
@costly
$T $divisor = ${1..3} - ${rare int} * ${1..3};
try {
  for (${final int $i} = 0; $i < ${trips 2..20}; $i++) {
    ${block loop}
    if (${boolean}) ${var $T} ${of = +=} ${any $T} ${of / %} ($divisor ${of + - *} ${of 0 1 $i});
  }
} catch (ArithmeticException $e) {
  count += 13;
}
