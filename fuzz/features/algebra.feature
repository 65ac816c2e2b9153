// Pure terms over the newest variables, with the constants on which compilers' rewrites turn.

@literal $T-term
@with T = int long float double
@weight 3
${last $T 2}
@literal $T-term
@with T = int long float double
${any $T}
@literal $T-term
@with T = long float double
(($T) ${last int 2})

@literal shift-count
${of 1 2 3 7 8 15 16 17 24 25 31 32 33 48 56 63 64 -1}
@literal int-constant
${of 0 1 -1 2 -2 3 4 7 8 -8 15 16 31 127 128 255 -256 0x7fff 0xffff 0x10000 0x40000000 0x7ffffffe 0x7fffffff 0x80000000 0x80000001}
@literal long-constant
((long) ${int-constant})
@literal long-constant
${of 0x80000000L 0xffffffffL 0x100000000L 0xffffffff00000000L 0x4000000000000000L Long.MAX_VALUE Long.MIN_VALUE}
@literal $T-constant
@with T = float double
(($T) ${of 0d -0d 1d -1d 2d 0.5 3d 1e10 Double.NaN Double.POSITIVE_INFINITY})

@expression $T-term
@with T = int long
@weight 4
(${$T-term} ${of + - * & & | ^} ${$T-constant})
@expression $T-term
@with T = int long
@weight 3
(${$T-term} ${of + - * & | ^} ${$T-term})
@expression $T-term
@with T = int long
@weight 4
(${$T-term} ${of << >> >>>} ${shift-count})
@expression $T-term
@with T = int long
(${$T-constant} ${of - << >> >>>} ${int-term})
@expression $T-term
@with T = int long
(${last $T} << ${shift-count} ${of | + ^} ${last $T} >>> ${shift-count})
@expression $T-term
@with T = int long
(${$T-term} ${of / %} ${of 1 -1 2 3 -4 7 16 255 0x7fffffff 0x80000000})
@expression $T-term
@with T,B = int,Integer long,Long
$B.${of divideUnsigned remainderUnsigned}(${$T-term}, ${of 1 -1 2 3 16 0x7fffffff 0x80000000})
@expression $T-term
@with T,B = int,Integer long,Long
$B.${of rotateLeft rotateRight}(${$T-term}, ${shift-count})
@expression $T-term
@with T,B = int,Integer long,Long
@weight 2
(($T) $B.${of reverse reverseBytes bitCount numberOfLeadingZeros numberOfTrailingZeros lowestOneBit}(${$T-term}))
@expression int-term
@weight 3
((int) (${of byte short char}) ${int-term})
@expression int-term
@with T,B = short,Short char,Character
((int) $B.reverseBytes(($T) ${int-term}))
@expression $T-term
@with T,U = int,long long,int int,float long,double float,int double,long float,double double,float
@weight 3
(($T) ${$U-term})
@expression $T-term
@with T = int long float double
@with R = term constant
@weight 2
Math.${of min max}(${$T-term}, ${$T-$R})
@expression $T-term
@with T = int long float double
@weight 2
(${of Math.abs - 0-}(${$T-term}))
@expression $T-term
@with T = int long float double
@with R = term constant
@weight 2
(${last $T} ${of < <= == != > >=} ${$T-$R} ? ${$T-term} : ${$T-$R})
@expression $T-term
@with T = float double
@with R = term constant
@weight 4
(${$T-term} ${of + - * / + - * %} ${$T-$R})
@expression $T-term
@with T = float double
(($T) Math.${of sqrt floor rint signum}(${$T-term}))

// A compiler that gets a term's range wrong folds the comparison.
@statement
@with T = int int long long float double
@weight 8
${final $T $x} = ${$T};
${final $T $y} = ${$T-term};
${new $T $z} = ${$T-term};
if ($z ${of < <= == > >=} ${$T-constant}) count++;

@expression $T
@with T = int long
@weight 4
${$T-term}
