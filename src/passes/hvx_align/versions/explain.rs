//! The remarks that say which versions a loop has and on what tests, or why it has none.

use super::choice::{Choice, Refusal};
use crate::ir::Editor;
use crate::passes::hvx_align::machine::Hvx;

pub fn remark_on<'ir>(choice: &Choice<'_, 'ir>, hvx: Hvx<'ir>, editor: &Editor<'ir>) {
    if choice.has_versions() {
        editor
            .remark_passed(c"Versions", **choice.subject, || format!("versioned the loop: {}", versions(choice, hvx)));
    }
    if let Some(refusal) = choice.refusal {
        let which = if choice.has_versions() { "no further" } else { "no" };
        editor.remark_missed(c"NoVersions", **choice.subject, || {
            format!("the loop gets {which} version: {}", cause(refusal))
        });
    }
}

fn versions(choice: &Choice<'_, '_>, hvx: Hvx<'_>) -> String {
    let mut cases = Vec::new();
    if let Some(version) = choice.streamed.as_ref().filter(|version| version.least_trips > 1) {
        cases.push(format!("the original for fewer than about {} iterations", version.least_trips));
    }
    if let Some(version) = &choice.aligned {
        let words = match version.words.len() {
            1 => "1 pointer or stride is a multiple".to_owned(),
            count => format!("{count} pointers and strides are multiples"),
        };
        cases.push(format!("aligned accesses if {words} of {}", hvx.width));
    }
    if let Some(version) = &choice.streamed {
        let unrolled = if version.factor > 1 { format!(", unrolled {} times,", version.factor) } else { String::new() };
        cases.push(match version.tests.len() {
            0 => format!("streams{unrolled} otherwise"),
            1 => format!("streams{unrolled} if 1 distance between pointers is safe"),
            count => format!("streams{unrolled} if {count} distances between pointers are safe"),
        });
    }
    cases.join("; ")
}

fn cause(refusal: Refusal<'_>) -> String {
    match refusal {
        Refusal::OptimizedForSize => "the function is optimised for size".to_owned(),
        Refusal::Budget { needed } => {
            format!("its {needed} instructions exceed what is left of the function's 'budget'")
        }
        Refusal::CannotCopy(inst) if inst.as_call().is_some() => {
            "it calls a function, or holds inline assembly".to_owned()
        }
        Refusal::CannotCopy(_) => "it holds an exception handler, or a label whose address is taken".to_owned(),
    }
}
