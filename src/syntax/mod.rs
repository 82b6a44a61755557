//! Lowers Java to a small owned IR. The only code that knows tree-sitter.

mod body;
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
mod units;

pub use ir::*;
pub use literals::literal_in;
pub use units::Units;

/// Lowers one file, or says why it cannot be.
pub fn lower(text: &str) -> Result<Unit, String> {
    let tree = parser::parse(text)?;
    let mut unit = scope::Lowering::new().file(tree.root());
    unit.error = tree.damage.map(|damage| damage.error);
    generated::add_record_members(&mut unit);
    lombok::add_members(&mut unit);
    unit.assigns_outside = assigns_outside(&unit);
    Ok(unit)
}

fn assigns_outside(unit: &Unit) -> Vec<Name> {
    let is_imported = |name| unit.imports.iter().any(|import| import.is_static && import.name == Some(name));
    let assigned = unit.methods.iter().flat_map(MethodDecl::assigned_names);
    assigned.filter(|&(name, is_qualified)| is_qualified || is_imported(name)).map(|(name, _)| name).collect()
}
