//! Users' text inside XML and HTML.

use super::check::printable;

/// XML has no way to write most control characters.
pub fn escape(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}
