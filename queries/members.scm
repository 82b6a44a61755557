; The types of a test file, and the fields and methods of those that have a name.

[
  (class_declaration name: (identifier) @name)
  (interface_declaration name: (identifier) @name)
  (enum_declaration name: (identifier) @name)
  (record_declaration name: (identifier) @name)
] @type

(class_body
  (field_declaration
    declarator: (variable_declarator name: (identifier) @name)) @field) @body

(_
  name: (identifier)
  body: (_
    (method_declaration
      (modifiers)? @modifiers
      name: (identifier) @name
      body: (block) @block) @method))
