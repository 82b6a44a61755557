; The arguments that tell `fix` the style of an assertion: a literal is what it expects, and a condition is all of it.

(argument_list
  [
    (true) (false) (character_literal) (string_literal) (class_literal)
    (decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)
    (decimal_floating_point_literal) (hex_floating_point_literal)
    (unary_expression
      operator: "-"
      operand: [
        (decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)
        (decimal_floating_point_literal) (hex_floating_point_literal)
      ])
  ] @literal)

(argument_list
  [
    (instanceof_expression)
    (unary_expression operator: "!")
    (binary_expression operator: ["==" "!=" "<" "<=" ">" ">=" "&&" "||"])
  ] @condition)
