// Stores to neighbouring places, which the compiler joins into one, drops, or makes part of an
// allocation or a copy. A trap between them must see those before it, and none after it.

@literal store-gap
@weight 5
;
@literal store-gap
@weight 2
${side-step}

@support digest
@with T = byte short char int long
static long digest($T[] row) {
  long low = row[0] + 31 * (row[1] + 31 * (row[2] + 31 * (row[3] + 31 * (row[4] + 31L * row[5]))));
  return low * 961 + row[6] + 3L * row[7] + 5L * row[8] + 7L * row[9] + 11L * row[10] + 13L * row[11];
}

// The pieces of one value, in either byte order.
@statement
@with T,A,B,C,D = byte,0,8,16,24 byte,24,16,8,0 byte,32,40,48,56 short,0,16,32,48 char,0,16,32,48 char,48,32,16,0
@weight 4
for (int $turn = 0; $turn < ${trips 2..6}; $turn++) {
  $put($table, ${long} * 0x0102030405060709L + $turn, $turn, rare);
  sum = sum * 31 + digest($table);
}
@member
static $T[] $table = new $T[12];
static void ${outlined $put}($T[] row, long value, ${final int $at}, int rare) {
  row[$at] = ($T) (value >> $A);
  ${store-gap}
  row[$at + 1] = ($T) (value >> $B);
  ${store-gap}
  row[$at + 2] = ($T) (value ${of >> >>>} $C);
  ${store-gap}
  row[$at + 3] = ($T) (value >> $D);
}

// Constants, upwards or downwards, into an array that may be new.
@statement
@with T = byte byte short char int
@with A,B,C,D = 0,1,2,3 0,1,2,3 3,2,1,0 0,1,1,2 0,2,1,3
@weight 4
$T[] $row = ${of $table $table $table.clone()};
int $at = ${of 0 4 count&7};
$row[$at + $A] = ${0..127};
${store-gap}
$row[$at + $B] = ${0..127};
${store-gap}
$row[$at + $C] = ${0..127};
${store-gap}
$row[$at + $D] = ${0..127};
${store-gap}
$row[$at + ${of 0 4 4}] = ($T) ${int};
sum = sum * 31 + digest($row);
@member
static $T[] $table = new $T[12];

// In the check, the array may end in the middle of the stores.
@statement
@with A,B,C,D,E,F,G,H = 0,1,2,3,4,5,6,7 7,6,5,4,3,2,1,0
@weight 3
@costly
try {
  $put($table, ${long} * 0x0102030405060709L + 0x1111111111111111L, (count & 3) + ${late-flag} * ${of -7 -4 -2 3 5 8});
} catch (ArrayIndexOutOfBoundsException $e) {
  count += 31;
}
sum = sum * 31 + digest($table);
@member
static byte[] $table = new byte[12];
static void $put(byte[] row, long value, int at) {
  row[at + $A] = (byte) value;
  row[at + $B] = (byte) (value >> 8);
  row[at + $C] = (byte) (value >> 16);
  row[at + $D] = (byte) (value >> 24);
  row[at + $E] = (byte) (value >> 32);
  row[at + $F] = (byte) (value >> 40);
  row[at + $G] = (byte) (value >> 48);
  row[at + $H] = (byte) (value >> 56);
}

// The fields of an object that is new, removed or on the heap. A later store may hide an earlier.
@statement
@weight 4
$Packed $packed = $obtain();
$packed.first = ${byte};
${store-gap}
$packed.second = ${of 1 -1 (byte)count};
${store-gap}
$packed.third = ${of 7 -7 (short)count};
${store-gap}
$packed.${of first second third fourth} = ${1..99};
${store-gap}
$packed.fourth ${of = +=} ${int};
${statement}
sum = sum * 31 + $packed.first + 3 * $packed.second + 5 * $packed.third + 7L * $packed.fourth;
@member
static final class $Packed {
  byte first, second;
  short third;
  int fourth;
}
static $Packed $held = new $Packed();
static $Packed $obtain() { return ${of $held $create() $held=$create()}; }
static $Packed $create() { return new $Packed(); }

// The stores into a new array take the place of its zeroing, up to the first that comes too late.
@statement
@with T = byte char int long
@weight 3
${final $T[] $row} = new $T[4];
$row[0] = ${$T};
${store-gap}
$row[1] = ${1..99};
${store-gap}
$row[${1..3}] = ($T) ($row[${0..3}] + 1);
${store-gap}
if (${of true false rare!=0}) escaped = $row;

// A copy whose loads go to its source, while neighbouring stores change the one or the other.
@statement
@with T = byte char int long
@weight 3
${final $T[] $from} = {${$T}, 2, ${$T}, 4};
${store-gap}
${final $T[] $to} = ${of $from.clone() java.util.Arrays.copyOf($from,4)};
${of $from $to}[0] = ${1..99};
${side-step}
${of $from $to}[1] = ${$T};
${store-gap}
${of $from $to}[2]++;

@statement
@with T = byte char int long
@weight 3
${final $T[] $from} = ${$T[]};
${final $T[] $to} = new $T[4];
$to[0] = ${1..99};
$to[1] = ${1..99};
${store-gap}
System.arraycopy($from, ${0..1}, $to, ${0..2}, 2);
${side-step}
${of $from $to}[1] = ${1..99};
${of $from $to}[2] = ${1..99};
${store-gap}

@statement
@weight 2
${final Cell $original} = ${Cell};
$original.b = ${byte};
${store-gap}
${final Cell $twin} = $original.copy();
${of $original $twin}.b++;
${side-step}
${of $original $twin}.c = ${char};
${of $original $twin}.i = ${int};
