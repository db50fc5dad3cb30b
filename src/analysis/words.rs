//! Small pieces of remarks.

use crate::ir::Value;

/// "1 access", or "2 accesses".
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// " (file:line)", or nothing where there is no debug information.
pub fn place(value: Value<'_>) -> String {
    value.source_line().map_or(String::new(), |line| format!(" ({line})"))
}
