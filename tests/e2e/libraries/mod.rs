//! The library data agrees with each library's real API.

mod api;
mod chains;
mod names;
