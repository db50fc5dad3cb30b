//! Turns each file into HTML, as Markdown with all its extensions.

use checked_programs::{inputs, report};
use pulldown_cmark::{Options, Parser, html};

fn main() {
    for text in inputs() {
        let mut page = String::new();
        html::push_html(&mut page, Parser::new_ext(&String::from_utf8_lossy(&text), Options::all()));
        report(page.as_bytes());
    }
}
