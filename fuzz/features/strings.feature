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
@with T = int char String long boolean
@weight 2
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
${final String $text} = new StringBuilder(${String}).append(${int}).append(${char}).toString();

@statement
${final String $text} = ${String} + ${int} + (${rare} ? null : ${String});

@statement
StringBuilder $builder = new StringBuilder().append(${int});
${block}
${final String $text} = $builder.append(${String}).toString();

// The null comes from the heap, so that the first trap is the constructor's own null check.
@statement
try {
  sum += new ${of StringBuilder StringBuffer}(noted($texts[-rare >>> 31])).toString().length();
} catch (NullPointerException $e) {
  count ^= 1;
}
@member
static final String[] $texts = {"reed", null};
