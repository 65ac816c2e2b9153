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
