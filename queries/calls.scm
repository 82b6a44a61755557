; The calls of a test file, whose operands `fix` reuses. A constructor's has no name.

(method_invocation
  object: (_)? @receiver
  name: (identifier) @name
  arguments: (argument_list) @arguments) @call

(object_creation_expression
  arguments: (argument_list) @arguments) @call
