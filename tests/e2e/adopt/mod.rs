//! Taking assertgap into a team: projects and settings, changes, hooks, report formats and packages.

mod baseline;
mod changes;
mod ci;
mod formats;
mod hook;
mod html;
mod packages;
mod parts;
mod projects;
mod shop;
mod suppression;
