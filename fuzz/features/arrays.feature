// Arrays of every type. Each has four elements, and one with constant indexes can be removed.

@literal $T[]
@with T = int long float double byte short char boolean
(new $T[] {${$T}, ${$T}, ${$T}, ${$T}})

@fold $T[]
@with T = int long byte short char
sum = sum * 31 + $it[0] + 3L * $it[1] + 5L * $it[2] + 7L * $it[3];
@fold $T[]
@with T = float double
sum = sum * 31 + Double.doubleToLongBits($it[0]) + 3 * Double.doubleToLongBits($it[1]);
sum = sum * 31 + Double.doubleToLongBits($it[2]) + 3 * Double.doubleToLongBits($it[3]);
@fold boolean[]
sum = sum * 31 + ($it[0] ? 1 : 0) + ($it[1] ? 2 : 0) + ($it[2] ? 4 : 0) + ($it[3] ? 8 : 0);

@expression $T
@with T = int long float double byte short char boolean
@weight 2
${any $T[]}[${0..3}]
@expression $T
@with T = int long byte
${any $T[]}[${int} & 3]

@statement
@with T = int int long float double byte short char boolean
@weight 4
${new $T[] $array} = new $T[4];
$array[${0..3}] = ${$T};
$array[${0..3}] = ${$T};

@statement
@with T = int int long float double byte short char boolean
@weight 4
${any $T[]}[${0..3}] = ${$T};

@statement
@with T = int long byte
${any $T[]}[${int} & 3] ${of += ^=} ${int};

@statement
@with T = int long double char
${var $T[]} = ${boolean} ? ${$T[]} : ${$T[]};

@statement
Cell[] $cells = {${Cell}, null, ${Cell}};
${block}
sum = sum * 31 + $cells[0].i + $cells[2].l + ($cells[1] == null ? 0 : 1);

@statement
@costly
int[][] $grid = new int[2][3];
$grid[${0..1}][${0..2}] = ${int};
${block}
sum = sum * 31 + java.util.Arrays.deepHashCode($grid);

// Range checks and vectors.
@statement
@with T = int long float double byte short
@costly
$T[] $row = new $T[40];
for (int $i = ${0..3}; $i < ${trips 8..36}; $i++) $row[$i + ${0..3}] ${of += -=} $row[$i] + $i * ${any int};
sum = sum * 31 + java.util.Arrays.hashCode($row);
