// Handlers, and code that throws. Nothing throws unless a handler is there to catch it.

@statement
@weight 3
@costly
try {
  ${block try}
} catch (RuntimeException $e) {
  ${block}
}

@statement
@costly
try {
  ${block try}
} catch (ArithmeticException | NullPointerException $e) {
  count += 3;
} catch (RuntimeException $e) {
  ${var int} -= 5;
} finally {
  ${block}
}

@statement
try {
  ${block}
} finally {
  ${var int} += ${int};
}

@statement
@costly
try {
  ${block try}
  if (${boolean}) throw new Signal(${int});
} catch (Signal $e) {
  ${var int} += $e.code;
} catch (RuntimeException $e) {
  count--;
}

@statement
@needs handler
@weight 3
if (${boolean}) throw new Signal(${int});

@statement
@needs handler
@weight 2
if (${rare}) throw new Signal(${int});

@support Signal
static final class Signal extends RuntimeException {
  final int code;
  Signal(int code) { super(null, null, false, false); this.code = code; }
}

@expression $T
@with T = int long
@needs handler
(${$T} ${of / %} ${$T})
@expression $T
@with T = int long
@needs handler
Math.${of addExact subtractExact multiplyExact}(${$T}, ${$T})
@expression int
@needs handler
${int[]}[${int} & ${of 3 4 7}]
@expression int
@needs handler
(${rare} ? null : ${Cell}).i
@expression int
@needs handler
((Cell) (${rare} ? (Object) "text" : ${Cell})).i
@expression int
@needs handler
(new int[(${int} & 7) - 1]).length
