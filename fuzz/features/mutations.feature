// What --mutate does to a statement or a value of an existing case. Each keeps the meaning, so the
// case still ends and its expected results still hold.

@wrap statement
@weight 2
synchronized (new Object()) { $it }
@wrap statement
for (int $i = 0; $i < 1; $i++) { $it }
@wrap statement
{ long $left = 1; do { $it } while (--$left > 0); }
@wrap statement
{ int[] $done = {0}; try { $it } finally { $done[0]++; } if ($done[0] != 1) throw new AssertionError(); }
@wrap statement
@with T = int long double byte char
@with N = 7 99
{ $T[] $kept = {1, $N}; $it if ($kept[1] != $N) throw new AssertionError(); }
@wrap statement
{ StringBuffer $kept = new StringBuffer().append('x'); $it if ($kept.length() != 1) throw new AssertionError(); }

@wrap $T
@with T = int long float double byte short char boolean
(new $T[] {$it})[0]
@wrap $T
@with T = int long float double byte short char boolean
(new $T[] {$it}).clone()[0]
@wrap $T
@with T,B = int,Integer long,Long float,Float double,Double short,Short char,Character boolean,Boolean
(($T) $B.valueOf($it))
@wrap $T
@with T = int long float double byte short char boolean
new Object() { $T field; synchronized $T pass($T value) { field = value; return field; } }.pass($it)
@wrap $T
@with T,B = int,Integer long,Long
$B.reverseBytes($B.reverseBytes($it))

// These do change the result: they join a generated program to the case's entry method.
@wrap result $T
@with T = int long
(($it) ^ ($T) Fuzzed.run(${0..99}, ${0..99}L, 0))
