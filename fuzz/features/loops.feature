// Counted, nested and long loops. No generated code assigns to a counter, so each loop ends.

@statement
@weight 3
for (${final int $i} = 0; $i ${of < !=} ${trips 2..20}; $i++) {
  ${block loop}
}

@statement
@with T = int int long short
for (${final $T $i} = ${trips 4..40}; $i > 0; $i -= ${1..3}) {
  ${block loop}
}

// The compiler does not know the limit.
@statement
for (${final int $i} = 0, $n = (${int} & 0xff) % ${trips 3..30}; $i <= $n; $i++) {
  ${block loop}
}

// The counter comes close to overflow.
@statement
for (${final int $i} = Integer.MAX_VALUE - ${trips 2..12}; $i < Integer.MAX_VALUE; $i++) {
  ${block loop}
}

@statement
${final int $left} = ${trips 2..16};
while (--$left > 0) {
  ${block loop}
}

@statement
${final int $i} = 0;
int $n = ${trips 2..16};
do {
  ${block loop}
} while (++$i < $n);

@statement
$outer: for (${final int $i} = 0; $i < ${trips 2..9}; $i++) {
  for (${final int $j} = $i; $j < ${trips 2..12}; $j++) {
    ${block loop}
    if (${boolean}) ${of break continue} $outer;
  }
}

// A store, then a test that does not change in the inner loop: peeling, unswitching, predicates.
@statement
@weight 2
for (${final int $i} = 0; $i < ${trips 5..10}; $i++) {
  int $left = ${trips 6..14};
  while (--$left > 0) {
    count += ${int};
    switch ($i * ${1..5} + ${30..40}) {
      case ${40..45}:
      break;
      case ${46..55}:
      break;
      case ${56..70}:
      break;
      default:
      count ^= ${int};
    }
  }
}

@statement
@weight 2
for (${final int $i} = 0; $i < ${trips 2..20}; $i++) {
  ${var int} += ${int};
  if (${boolean}) {
    ${block loop}
  }
}

@statement
@with T = int long
@weight 6
for (${final $T $i} = 0; $i < ${trips 500..3000}; $i++) {
  ${block loop}
}

// Loops that a compiler can replace by their final values, and stores that it can move out.
@statement
@with T = int long short byte
@weight 2
${final int $i} = ${0..3};
${new $T $follower} = ${$T};
for (; $i < ${trips 3..60} + ${rare int}; $i += ${1..4}) $follower ${of += -=} ${of 1 3 7 1000 0x40000000 $i};

@statement
@with T = int long byte
@weight 3
for (${final int $i} = ${0..2}; $i < ${trips 2..12}; $i++) {
  $slot${of [0] [1] [$i&1]} = ($T) ${of $i 5 count};
  for (${final int $j} = ${of 1 $i}; $j < ${trips 1..6}; $j++) {
    ${of count=$i count=$j count+=$j $slot[0]=($T)$i $slot[1]=7 $slot[0]-=$j $slot[1]++};
    ${block loop}
  }
}
sum = sum * 31 + $slot[0] + 3 * $slot[1];
@member
static $T[] $slot = new $T[2];

// The counter is narrow, or its limit is at the end of its range.
@statement
@with T,M = int,Integer.MIN_VALUE long,Long.MIN_VALUE short,Short.MIN_VALUE byte,Byte.MIN_VALUE char,0
for (${final $T $i} = $M + ${trips 4..30}; $i ${of > >=} $M + 3 + ${rare int}; $i -= ${1..3}) {
  ${block loop}
}
