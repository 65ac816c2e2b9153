// Concatenations that the compiler fuses, with side effects and traps in the middle.
// No string is assigned twice, so none can grow in a loop.

@literal String
${of "" "a" "moss" "0123456789abcdefg" "\u00e9t\u00e9" "\u20acuro"}

@fold String
sum = sum * 31 + $it.hashCode();

@support noted
static String noted(String text) {
  count += 3;
  return text;
}

@expression String
@with T = int int char char String String String long
@weight 2
@costly
new ${of StringBuilder StringBuffer}().append(${String}).append(${$T}).toString()
@expression String
noted(${String})
@expression String
(${boolean} ? ${String} : ${String})
@expression String
Integer.toString(${int})
@expression int
${any String}.${of length hashCode}()
@expression int
${any String}.${of indexOf compareTo}(${String})
@expression boolean
${any String}.${of equals startsWith}(${String})
@expression char
@needs handler
${String}.charAt(${int} & 3)

@statement
@weight 3
@costly
${final String $text} = new StringBuilder(${String}).append(${int}).append(${char}).toString();

@statement
@costly
${final String $text} = ${String} + ${int} + (${rare} ? null : ${String});

@statement
@costly
StringBuilder $builder = new StringBuilder().append(${int});
${block}
${final String $text} = $builder.append(${String}).toString();

// The null comes from the heap, so that the first trap is the constructor's own null check.
@statement
@costly
try {
  sum += new ${of StringBuilder StringBuffer}(noted($texts[-rare >>> 31])).toString().length();
} catch (NullPointerException $e) {
  count ^= 1;
}
@member
static final String[] $texts = {"reed", null};

// One concatenation feeds the next, and they are fused into one.
@support maybe
static String[] maybe = {"fern", null, "\u20ac", ""};

@literal string-part
@weight 4
${last String 2}
@literal string-part
@weight 2
maybe[${rare int} * ${1..3}]
@literal string-part
${of String.valueOf noted}(${last String 2})
@literal string-part
(${last String} ${of == !=} ${of null maybe[0] maybe[1]} ? ${String} : ${last String 2})
@literal string-part
(${boolean} ? ${last String 2} : ${String})
@literal string-part
${String}

@literal appended-part
@weight 3
.append(${string-part})
@literal appended-part
@with T = int char int-constant
.append(${$T})

@statement
@with B = StringBuilder StringBuilder StringBuffer
@weight 6
@costly
${final String $first} = new $B().append(${String}).append(${of count 'x' "y"}).toString();
${final String $second} = new $B()${appended-part}${appended-part}.toString();
${final String $third} = new $B()${appended-part}${appended-part}.toString();

// Only the last string is live, so the others need not exist.
@statement
@with B = StringBuilder StringBuilder StringBuffer
@weight 6
@costly
try {
  String $text = new $B(${of maybe[0] "sedge" 8}).append(${String}).toString();
  $text = new $B(${of $text $text.length() 16}).append(${of $text String.valueOf($text) $text==null?"a":"b" count++}).toString();
  $text = new $B().append($text).append(${of $text maybe[-rare>>>31] count}).append(${String}).toString();
  sum = sum * 31 + $text.hashCode();
} catch (RuntimeException $e) {
  count ^= 2;
}

// Arguments that can throw, or have an effect, between the allocation and toString().
@statement
@with B = StringBuilder StringBuffer
@weight 3
@costly
try {
  sum += new $B(${of 4 count++&7} - ${rare int} * 9).append(${any int} / (1 - ${rare int})).append(maybe[${rare int} * ${1..4}]).toString().hashCode();
} catch (RuntimeException $e) {
  count ^= 4;
}

@statement
@weight 2
@costly
char[] $letters = (${String}).concat("rush").toCharArray();
$letters[${0..3}] = ${char};
${final String $text} = new String($letters, ${0..1}, ${1..3});
$letters[${0..3}]++;
${block}
$text.getChars(0, 1, $letters, ${0..3});
sum = sum * 31 + $letters[0] + 3 * $letters[3] + $text.indexOf($letters[1]);
