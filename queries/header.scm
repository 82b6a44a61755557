; The package and the imports of a file. Only children of the root are tried.

(package_declaration [(identifier) (scoped_identifier)] @package)

(import_declaration
  "static"? @static
  [(identifier) (scoped_identifier)] @import
  (asterisk)? @wildcard)
