//! Writes missing assertions, and proves them.
