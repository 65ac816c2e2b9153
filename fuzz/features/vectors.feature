// Loops over long arrays, which compilers unroll, turn into vectors or fills, and sum up.

@support mixed
static long mixed(int i) { return (i * 0x9e3779b97f4a7c15L) >> (i * 7 & 63); }

// The two rows may be one, and a store may feed a later round.
@statement
@with T,W,S = int,int,1 int,int,2 long,long,1 float,float,1 double,double,1 byte,int,1 byte,int,2 short,int,1 char,int,1
@weight 6
@costly
$T[] $from = $left, $to = ${of $left $right $right};
for (int $i = ${0..4}; $i < ${trips 40..200}; $i += $S) {
  ${final $W $x} = $from[$i + ${of 0 0 0 1 2 3 4 8}];
  $to[$i + ${of 0 0 0 1 2 3 4 8}] ${of = = +=} ($T) ${$W-term};
}
sum = sum * 31 + java.util.Arrays.hashCode($to);
@member
static $T[] $left = new $T[210], $right = new $T[210];
static { for (int i = 0; i < 210; i++) $left[i] = ($T) mixed(i); }

// Two statements in a round, over rows of two types.
@statement
@with T,W = int,int long,long float,float byte,int short,int
@with U = int long float double
@weight 3
@costly
for (int $i = ${trips 40..200}; $i > ${2..5}; $i -= ${of 1 1 2}) {
  ${final $W $x} = $left[$i ${of + -} ${0..2}];
  $right[$i] = ($U) ${$W-term};
  $left[$i ${of + -} ${0..2}] = ($T) ${of $right[$i] $right[$i-1] $right[$i+1] $x $i};
}
sum = sum * 31 + java.util.Arrays.hashCode($left) + 3L * java.util.Arrays.hashCode($right);
@member
static $T[] $left = new $T[210];
static $U[] $right = new $U[210];
static { for (int i = 0; i < 210; i++) $left[i] = ($T) mixed(i); }

@statement
@with T,W = int,int long,long float,float double,double byte,int short,int char,int
@weight 3
@costly
${new $W $total} = ${$W};
for (int $i = 0; $i < ${trips 40..200}; $i++) {
  ${final $W $x} = $row[$i];
  $total = ${of Math.max($total, Math.min($total, ($total+ ($total+ ($total- ($total*} ${$W-term});
}
@member
static $T[] $row = new $T[210];
static { for (int i = 0; i < 210; i++) $row[i] = ($T) mixed(i); }

@statement
@with T = int byte short float
@costly
$T[] $row = new $T[210];
$T $value = ${$T};
for (int $i = ${0..5}; $i < ${trips 8..200} + ${rare int}; $i++) $row[$i + ${0..4}] = $value;
sum = sum * 31 + java.util.Arrays.hashCode($row);

// Neighbouring stores become one wide store.
@statement
@with T,W,A,B,C = byte,int,8,16,24 byte,long,8,16,24 short,long,16,32,48 char,long,16,32,48
@weight 2
${new $T[] $parts} = new $T[4];
$W $whole = ${$W};
$parts[0] = ($T) $whole;
$parts[1] = ($T) ($whole >> $A);
$parts[2] = ($T) ($whole ${of >> >>>} ${of $B $B $A});
$parts[3] = ($T) ($whole >> $C);
${block}

@statement
@with T = byte short char int
@weight 2
${new $T[] $parts} = new $T[4];
$parts[${0..1}] = ${1..99};
$parts[${1..2}] = ${1..99};
$parts[${2..3}] = ${1..99};
${block}
