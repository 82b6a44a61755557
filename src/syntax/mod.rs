//! Lowers Java to a small owned IR. The only code that knows tree-sitter.

mod compact;
mod declarations;
mod expressions;
mod generated;

mod ir;
pub mod lexical;
mod literals;
mod lombok;
pub mod outline;
mod parser;
mod scope;
mod statements;
mod tree;

pub use ir::*;

/// Lowers one file, or says why it cannot be.
pub fn lower(text: &str) -> Result<Unit, String> {
    let (header, tree) = parser::parse(text)?;
    let mut unit = scope::Lowering::new(header).file(tree.root());
    generated::add_record_members(&mut unit);
    lombok::add_members(&mut unit);
    Ok(unit)
}

pub use parser::prepare;
