//! Abstract values, the heap, and which writes each value depends on.
//!
//! A value's history is private to this module. It comes only from a literal, from operands or from a load, so code
//! outside can add to a history and never lose one.

mod heap;
mod history;
mod layered;
pub mod numbers;
mod sharing;
mod value;
mod world;

pub use heap::{Body, Closure, Container, Exposure, Holder, Instance, Object, Shape, Surroundings};
pub use history::{Use, WriteId};
pub use value::{Data, ObjectId, Origin, Value};
pub use world::World;
