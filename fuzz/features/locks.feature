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

// Neighbouring regions become one, across a branch or the rounds of a loop.
@support gate
static Object gate = new Object();

@literal lock-object
${of gate gate Fuzzed.class}
@literal lock-object
@weight 2
new Object()
@literal lock-object
(${boolean} ? new Object() : gate)

@statement
@weight 3
Object $lock = ${lock-object};
synchronized ($lock) {
  ${var int} += ${int};
}
if (${boolean}) {
  synchronized ($lock) {
    ${block}
  }
}
synchronized ($lock) {
  ${block}
}

@statement
@weight 3
Object $lock = ${lock-object};
for (${final int $i} = 0; $i < ${trips 2..12}; $i++) {
  synchronized (${of $lock same($lock)}) {
    ${block loop}
  }
}

// Two locks in turns, of which any may be removed.
@statement
@weight 3
Object $one = ${lock-object}, $other = ${lock-object};
synchronized ($one) {
  synchronized (same($other)) {
    synchronized (same(${of $one $one $other})) {
      ${block}
    }
    ${statement}
  }
}

// The VM insists that the thread owns the monitor.
@statement
Object $lock = ${lock-object};
synchronized ($lock) {
  ${block}
  if (${rare}) $lock.notify();
}
