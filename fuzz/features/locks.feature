// Locks that the compiler removes, nests or merges, and that a deoptimization must take again.

// HotSpot compiles no method that visibly locks one object twice. Inlining undoes this disguise.
@support same
static Object same(Object lock) { return lock; }

@statement
@weight 3
synchronized (new Object()) {
  ${block}
}

@statement
@weight 2
${final Cell $lock} = new Cell(${int}, ${long});
synchronized ($lock) {
  synchronized (same($lock)) {
    ${block}
  }
  $lock.i++;
}

@statement
synchronized (same(${Cell})) {
  ${block}
}

@statement
synchronized (Fuzzed.class) {
  ${var int} += ${int};
}
synchronized (Fuzzed.class) {
  ${block}
}

@statement
Object $lock = new Object();
synchronized ($lock) {
  ${block}
  if (${rare}) count += Thread.holdsLock($lock) ? 1 : 2;
}

@expression $T
@with T = int long double
new $Guard().get(${$T}, rare)
@member
static final class $Guard {
  synchronized $T get(${new $T $p}, int rare) {
    ${block}
    return ${$T};
  }
}
