//! Tests of limits, of files as people save them, and of properties that hold for any project.

mod layout;
mod limits;
mod properties;
mod readers;
mod saved_files;
mod syntax_errors;
