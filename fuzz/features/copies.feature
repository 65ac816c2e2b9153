// arraycopy, clone and copyOf, whose results the compiler may rebuild from their sources.

@expression $T[]
@with T = int long double byte char
${any $T[]}.clone()
@expression $T[]
@with T = int long byte
java.util.Arrays.copyOf(${any $T[]}, 4)

@statement
@with T = int long byte char
${new $T[] $from} = ${$T[]};
${new $T[] $to} = $from.clone();
$from[${0..3}] = ${$T};

@statement
@with T = int long double byte char
@weight 2
System.arraycopy(${any $T[]}, ${0..2}, ${any $T[]}, ${0..2}, ${0..2});

// The source lives on the heap, and changes while the copy is in use.
@statement
@with T = int long byte char
@with N = 3 9 12
@weight 2
$T[] $copy = new $T[$N];
System.arraycopy($source, ${0..2}, $copy, 0, $N);
$source[${2..4}] += ${$T};
${block}
sum = sum * 31 + $copy[0] + 3 * $copy[1] + 5 * $copy[2] + 7 * $copy[$N - 1];
@member
static $T[] $source = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};

@statement
Object[] $from = {${Cell}, ${Cell}, null};
Object[] $to = java.util.Arrays.copyOf($from, ${2..4});
$from[${0..1}] = null;
${block}
sum = sum * 31 + ((Cell) $to[0]).i + ((Cell) $to[1]).l + $to.length;

@statement
@needs handler
System.arraycopy(${int[]}, ${int} & 3, ${int[]}, 0, ${1..3});

// A copy into a new array takes over its allocation, so a trap must go back to before both.
@statement
@with T = int long byte char
@weight 3
@costly
try {
  $T[] $from = $sources[${rare int} * ${0..2}];
  int $length = ${2..5} - ${rare int} * ${of 0 1 -4 9};
  $T[] $copy = new $T[${of $length $length 5 count++&1|6}];
  System.arraycopy(${of $from $from $sources[-rare>>>31] $copy}, ${of 0 0 1}, $copy, ${of 0 0 0 -rare>>>31}, ${of $length $length 2});
  ${block try}
  sum = sum * 31 + $copy[0] + 3 * $copy[1] + $copy.length;
} catch (RuntimeException $e) {
  count += $e instanceof NullPointerException ? 1 : $e instanceof NegativeArraySizeException ? 2 : 3;
}
@member
static $T[][] $sources = {{2, 7, 1, 8, 2, 8}, null, {1}};

// Copies between arrays that are all removed, and within one.
@statement
@with T = int long byte double
@weight 3
${new $T[] $from} = {${$T}, ${$T}, 3, 4};
${new $T[] $to} = new $T[4];
$to[${0..3}] = ${$T};
System.arraycopy(${of $from $from $to}, ${0..2}, ${of $to $to $from}, ${of 0 1 2 count&1}, ${of 1 2 2 count&1});
${of $from $to}[${0..3}] = ${$T};
${block}

@statement
@with T = int long byte
${new $T[] $part} = java.util.Arrays.copyOfRange(${$T[]}, 1, 5);
${any $T[]}[${0..3}] = ${$T};
${block}
