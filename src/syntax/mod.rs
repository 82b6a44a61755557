//! Lowers Java to a small owned IR. The only code that knows tree-sitter.
