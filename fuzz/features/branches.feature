// Conditions, both kinds of switch, and jumps out of blocks.

@statement
@weight 2
if (${boolean}) {
  ${block}
} else {
  ${block}
}

@statement
if (${boolean}) {
  ${block}
}

@statement
switch (${int} & 3) {
  case 0:
  ${block}
  case 1:
  ${var int} += ${int};
  break;
  case 2:
  break;
  default:
  ${block}
}

@statement
switch (${int} * ${1..5} + ${0..60}) {
  case ${0..45}:
  break;
  case ${46..55}:
  break;
  case ${56..999}:
  break;
  default:
  ${block}
}

@statement
$out: {
  ${block}
  if (${boolean}) break $out;
  ${block}
}

@statement
@needs loop
@weight 2
if (${boolean}) ${of break continue};

@statement
@needs loop
if (${rare} && ${any int} > ${0..9}) ${of break continue};
