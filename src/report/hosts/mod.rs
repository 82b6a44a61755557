//! What code hosts and editors read, whichever command writes it.

pub mod github;
pub mod gitlab;
pub mod line;
mod line_hash;
pub mod markdown;
pub mod sarif;
