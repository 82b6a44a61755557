//! Lowers Java to a small owned IR. The only code that knows tree-sitter.

mod compact;
mod declarations;
mod expressions;
mod generated;

mod ir;
mod literals;
mod lombok;
mod name;
pub mod outline;
mod parser;
mod scope;
mod shorthand;
mod statements;
mod tree;

pub use ir::*;
pub use literals::literal_in;

/// Lowers one file, or says why it cannot be.
pub fn lower(text: &str) -> Result<Unit, String> {
    let mut unit = scope::Lowering::new().file(parser::parse(text)?.root());
    generated::add_record_members(&mut unit);
    lombok::add_members(&mut unit);
    Ok(unit)
}
