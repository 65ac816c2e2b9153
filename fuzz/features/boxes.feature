// Boxes, which the compiler removes and a deoptimization must take from their caches again.

@literal $B
@with T,B = int,Integer long,Long short,Short byte,Byte char,Character float,Float double,Double boolean,Boolean
$B.valueOf(${$T})

@fold $B
@with B = Integer Long Short Byte Character Float Double Boolean
sum = sum * 31 + $it.hashCode();

@expression $T
@with T,B = int,Integer long,Long short,Short byte,Byte char,Character float,Float double,Double boolean,Boolean
(($T) ${$B})

@statement
@with B = Integer Integer Long Short Byte Character Float Double Boolean
@weight 4
${new $B $box} = ${$B};

@statement
@with T,B = int,Integer long,Long double,Double
@weight 2
${var $B} += ${$T};

// The language promises one box for each of these values.
@statement
int $small = ${int} & 127;
Integer $box = $small;
${block}
sum = sum * 31 + ($box == Integer.valueOf($small) ? 1 : 2);

// A box that only a trap needs, seen from two places.
@statement
@with T,B = int,Integer long,Long short,Short char,Character
@weight 2
$B $box = ($T) (${int} & ${of 127 127 -1});
$B $same = ${boolean} ? $box : $B.valueOf(${$T});
${block}
if (${rare}) sum = sum * 31 + $box + 3 * $same;

@statement
@with T,B = int,Integer long,Long double,Double
@weight 2
${new $B $total} = ${$B};
for (${final int $i} = 0; $i < ${trips 2..12}; $i++) {
  $total ${of += -= *=} ${$T};
  ${block loop}
}

@statement
@with T,B = int,Integer long,Long
@costly
try {
  $B $box = ${rare} ? null : $B.valueOf(${$T});
  ${var $T} += ${$T} * $box;
} catch (NullPointerException $e) {
  count += 29;
}
