// Every primitive type, operator and conversion, with side effects amid a deep operand stack.

@expression $T
@with T = int long float double byte short char
@with U = int long float double byte short char
@weight 2
(($T) ${$U})
@expression $T
@with T = int long
(${$T} ${of << >> >>>} ${int})
@expression $T
@with T = int long
(${$T} ${of / %} (${$T} | 1))
@expression $T
@with T = int long
(${$T} ${of / %} ${of 2 3 7 -8 10 1000})
@expression $T
@with T = int long
(${of - ~}(${$T}))
@expression $T
@with T = int long byte short char float double
(${var $T}${of ++ --})
@expression $T
@with T = int long float double
(${var $T} ${of += -= *=} ${$T})
@expression $T
@with T = int long float double byte char
(${boolean} ? ${$T} : ${$T})
@expression $T
@with T = int long float double
(${rare} ? ${$T} : ${$T})
@expression boolean
@with T = float double char byte
(${$T} ${of < <= == != > >=} ${$T})
@expression boolean
(${boolean} ${of && || ^ & |} ${boolean})

@statement
@with T = byte short char int long float double
@with U = int long float double
@weight 2
${var $T} ${of += -= *=} ${$U};

@statement
@with T = int long float double
@with U = long double float byte short char
${new $T $x} = ${$T};
${new $U $y} = ${$U};
${new $T $z} = ${$T};
