// Type tests, casts and array stores, where the check brings a type that the profile has not seen.

@support Marked
interface Marked {}
@support Plain
static class Plain { int size() { return 1; } }
@support Wider
static class Wider extends Plain implements Marked { int size() { return 2; } }
@support Widest
static final class Widest extends Wider { int size() { return 3; } }
@support things
static Object[] things = {new Plain(), new Wider(), new Widest(), null, "text", new int[1], new Plain[2], new Wider[2], new Marked[2], new Object[2], new Wider[2][]};

@literal Object
@weight 3
things[${0..5} + ${rare int} * ${1..5}]
@literal Object
things[(${int} & 1) + ${0..9}]
@literal Object
((Object) new ${of Plain() Wider() Widest() Plain[1] Wider[1]})

@fold Object
sum = sum * 31 + ($it == null ? 0 : $it instanceof Marked ? 1 : $it instanceof Object[] ? 2 : 3);

@expression Object
(${boolean} ? ${Object} : ${Object})

@expression boolean
@with C = Plain Wider Widest Marked Plain[] Marked[] Object[] Cloneable
@weight 3
(${Object} instanceof $C)
@expression boolean
@with C = Plain Wider Marked Plain[] Object[] int
$C.class.isInstance(${Object})

@statement
@weight 3
${new Object $thing} = ${Object};

@statement
${var Object} = ${Object};

@statement
@with C = Plain Wider Marked Plain[] Marked[]
@weight 3
@costly
${final Object $thing} = ${Object};
try {
  ${var int} += ${int} + (${of ($C) $C.class.cast}($thing) == null ? 1 : 2);
  ${block try}
} catch (RuntimeException $e) {
  count += 17;
}

@statement
@with C = Plain Wider Marked Object[]
@weight 2
${final Object $thing} = ${Object};
if ($thing != null && ${of $thing.getClass()==$C.class $thing.getClass().isArray() $C.class.isAssignableFrom($thing.getClass()) $thing.getClass().getSuperclass()==$C.class}) {
  ${block}
}

@statement
@weight 2
Object $thing = ${Object};
${var int} += $thing instanceof Plain ? ${int} * ((Plain) $thing).size() : ${int};

@statement
@with C = Plain Wider Marked Object
@weight 3
@costly
Object $thing = ${Object};
try {
  Object[] $into = ${of (Object[])java.lang.reflect.Array.newInstance($C.class,2) java.util.Arrays.copyOf((Object[])$thing,2,$C[].class) java.util.Arrays.copyOfRange((Object[])$thing,1,3) ((Object[])$thing).clone()};
  $into[count++ & 1] = ${Object};
  System.arraycopy(things, ${0..2} + ${rare int}, $into, 0, ${1..2});
  sum += $into[1] == null ? 1 : 2;
} catch (RuntimeException $e) {
  count += $e instanceof ArrayStoreException ? 19 : 23;
}
