; Where a variable is given a value, after which an assertion that `fix` adds can use it.

(variable_declarator name: (identifier) @name value: (_)) @giver

(assignment_expression left: (identifier) @name) @giver
