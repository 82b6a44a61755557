; The package and the imports of a file, among which `fix` adds its own.

(package_declaration [(identifier) (scoped_identifier)] @name) @package

(import_declaration
  "static"? @static
  [(identifier) (scoped_identifier)] @name
  (asterisk)? @wildcard) @import
