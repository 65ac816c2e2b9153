// Library methods that compilers replace. Only those with one right result are here.

@expression $T
@with T = int long float double
Math.${of min max}(${$T}, ${$T})
@expression $T
@with T = int long float double
Math.abs(${$T})
@expression double
Math.${of sqrt floor ceil rint signum}(${double})
@expression $T
@with T,U = int,float long,double
Math.round(${$U})
@expression int
@with T,B = int,Integer long,Long
$B.${of bitCount numberOfLeadingZeros numberOfTrailingZeros signum}(${$T})
@expression $T
@with T,B = int,Integer long,Long
$B.${of reverse reverseBytes highestOneBit}(${$T})
@expression $T
@with T,B = int,Integer long,Long
$B.${of rotateLeft rotateRight}(${$T}, ${int})
@expression $T
@with T,B = short,Short char,Character
$B.reverseBytes(${$T})
@expression int
@with T,B = int,Integer long,Long float,Float double,Double
$B.compare(${$T}, ${$T})
@expression float
Float.intBitsToFloat(${int})
@expression double
Double.longBitsToDouble(${long})
@expression boolean
@with T = byte char int
java.util.Arrays.equals(${any $T[]}, ${$T[]})

@statement
@with T = int byte short long
java.util.Arrays.fill(${any $T[]}, ${$T});

@statement
java.util.concurrent.atomic.AtomicLong $atomic = new java.util.concurrent.atomic.AtomicLong(${long});
$atomic.${of getAndAdd getAndSet lazySet}(${long});
${block}
sum = sum * 31 + $atomic.incrementAndGet();

@statement
${new byte[] $bytes} = new byte[4];
java.nio.ByteBuffer.wrap($bytes).putInt(${int});

// The compiler takes a call site's target for a constant, and must give that up in the loop.
@statement
@needs hotspot
@costly
$site.setTarget($first);
if ($site.getTarget() == $first) {
  for (${final int $i} = 0; $i < ${trips 500..2000}; $i++) {
    if ($i == 5 && ${rare}) $site.setTarget($second);
    count += $site.getTarget() == $first ? $i : 1;
  }
}
@member
static final java.lang.invoke.MethodHandle $first = java.lang.invoke.MethodHandles.constant(int.class, 1);
static final java.lang.invoke.MethodHandle $second = java.lang.invoke.MethodHandles.constant(int.class, 2);
static final java.lang.invoke.MutableCallSite $site = new java.lang.invoke.MutableCallSite($first);
