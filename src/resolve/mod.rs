//! Names, types and the class hierarchy.
