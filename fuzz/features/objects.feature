// Objects that escape analysis can remove: alone, nested, in cycles, merged, or escaping late.

@support Cell
static final class Cell implements Cloneable {
  int i;
  long l;
  double d;
  float f;
  byte b;
  char c;
  Cell next;
  Cell(int i, long l) { this.i = i; this.l = l; }
  Cell copy() {
    try { return (Cell) clone(); } catch (CloneNotSupportedException e) { return null; }
  }
}

@support escaped
static Object escaped;

@literal Cell
new Cell(${int}, ${long})

@fold Cell
sum = sum * 31 + $it.i + 3 * $it.l + 5 * $it.b + 7 * $it.c + ($it.next == null ? 0 : $it.next.i);
sum = sum * 31 + Double.doubleToLongBits($it.d) + Float.floatToIntBits($it.f);

@expression Cell
(${boolean} ? ${Cell} : ${Cell})
@expression Cell
${any Cell}.copy()
@expression $T
@with T,F = int,i long,l double,d float,f byte,b char,c
@weight 2
${any Cell}.$F
@expression boolean
(${any Cell} ${of == !=} ${Cell})

@statement
@weight 4
${new Cell $cell} = new Cell(${int}, ${long});

@statement
@with T,F = int,i long,l double,d float,f byte,b char,c
@weight 4
${any Cell}.$F ${of = +=} ${$T};

@statement
@with T,F = int,i long,l double,d float,f byte,b char,c
@weight 2
${new Cell $cell} = ${Cell};
$cell.$F = ${$T};
${block}

@statement
${new Cell $outer} = new Cell(${int}, ${long});
$outer.next = ${Cell};
if (${boolean}) $outer.next.next = $outer;

@statement
${var Cell} = ${Cell};

@statement
${new Cell $merged} = new Cell(${int}, ${long});
if (${boolean}) $merged = ${Cell};

@statement
if (${rare}) escaped = ${any Cell};

// The frame holds an object whose constructor has not finished.
@statement
@with T = int long double short
$Half $half = new $Half(${int}, rare);
${block}
${new $T $v} = $half.late;
sum = sum * 31 + $half.early;
@member
static final class $Half {
  final int early;
  final $T late;
  $Half(${new int $p}, int rare) {
    early = $p;
    ${block}
    late = ${$T};
  }
}

// Merges with null, with an object on the heap, and around a loop.
@support shared
static Cell shared = new Cell(5, 8);

@statement
@weight 3
Cell $either = ${boolean} ? new Cell(${int}, ${long}) : ${of null null shared};
${block}
if ($either ${of != ==} ${of null shared}) count += 2;
if ($either != null) sum = sum * 31 + $either.i + $either.l;

@statement
@weight 2
${final Cell $one} = new Cell(${int}, ${long});
${final Cell $other} = new Cell(${int}, ${long});
Cell $either = ${boolean} ? $one : ${of $other $other shared};
${of $one $other $either}.${of i l} += ${int};
${block}
sum = sum * 31 + $either.i + ($either == $one ? 1 : 0);

@statement
@weight 2
${new Cell $carried} = new Cell(${int}, ${long});
for (${final int $i} = 0; $i < ${trips 2..9}; $i++) {
  ${block loop}
  if (${boolean}) $carried = new Cell($carried.i + $i, ${long});
}

@statement
@weight 2
Cell $holder = new Cell(${int}, ${long});
$holder.next = ${boolean} ? new Cell(${int}, 1) : new Cell(2, ${long});
${block}
sum = sum * 31 + $holder.next.i + $holder.next.l + $holder.i;
