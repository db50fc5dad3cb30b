//! Which functions may exist twice in a program, and how many copies a budget pays for.

use crate::ir::{Attribute, AttributeSlot, Call, Editor, Function, Intrinsic};

/// The instructions that the copies of one function may add up to.
pub const DEFAULT_BUDGET: u32 = 20_000;
pub const MOST_COPIES: usize = 16;

/// Marks a function with the budget that it has used up, so that no later pass or run spends it again.
const BUDGET_SPENT: &str = "ferrule-budget-spent";

fn has_spent(function: Function<'_>, budget: u32) -> bool {
    function.string_attribute(BUDGET_SPENT).and_then(|text| text.parse().ok()).is_some_and(|spent: u32| spent >= budget)
}

/// Whether a function of `size` instructions may have that many copies.
pub fn affords_copies(function: Function<'_>, copies: usize, size: usize, budget: u32) -> bool {
    copies <= MOST_COPIES && copies * size <= budget as usize && !has_spent(function, budget)
}

pub fn record_spent_budget<'ir>(function: Function<'ir>, budget: u32, editor: &mut Editor<'ir>) {
    if !has_spent(function, budget) {
        editor.set_string_attribute(function, BUDGET_SPENT, &budget.to_string());
    }
}

/// Whether a second body may stand beside this one, here or in another module.
pub fn may_be_copied(function: Function<'_>) -> bool {
    // The other members of a comdat may be discarded with the original, and leave the copy without them.
    let is_unique = function.is(Attribute::NoDuplicate)
        || function.has_prefix_or_prologue()
        || function.shares_comdat()
        || function.blocks().any(|block| block.has_address_taken());
    !is_unique && function.instructions().filter_map(|inst| inst.as_call()).all(may_be_repeated)
}

pub fn may_be_repeated(call: Call<'_>) -> bool {
    // Other functions find what `llvm.localescape` lets out by the name of this one.
    let is_tied_to_function = call.intrinsic() == Intrinsic::LocalEscape;
    if is_tied_to_function || call.has_attribute(AttributeSlot::Function, Attribute::NoDuplicate) {
        return false;
    }
    match call.assembly() {
        // What looks like an instruction may be a macro that the module's own assembly defines.
        Some(text) => text.is_empty() || (is_only_instructions(&text) && !call.module().has_assembly()),
        None => true,
    }
}

/// Whether assembly evidently defines no label, symbol, macro or storage, which a copy would define a second time.
fn is_only_instructions(text: &str) -> bool {
    text.split(['\n', '\r', ';', '{', '}']).map(str::trim).all(defines_nothing)
}

fn defines_nothing(statement: &str) -> bool {
    // A comment may hide a definition, and a label may be quoted.
    if statement.contains("/*") || statement.contains('"') {
        return false;
    }
    // PTX has names such as `ld.shared::cta`.
    let statement = statement.replace("::", "_");
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "_.$@!%".contains(letter);
    let after_name = statement.trim_start_matches(is_in_name);
    let name = &statement[..statement.len() - after_name.len()];
    // PTX's registers belong to their function.
    let is_directive = name.starts_with('.') && name != ".reg";
    let is_label_or_assignment = after_name.trim_start().starts_with([':', '=']);
    !is_directive && !is_label_or_assignment
}

#[cfg(test)]
mod tests {
    use super::is_only_instructions;

    #[test]
    fn whatever_may_define_something_is_found() {
        for text in [
            "v_perm_b32 $0, $1, $2, $3",
            "ds_read_b32 $0, $1 offset:16\n s_mov_b64 s[0:1], 0",
            "{ .reg .pred p; setp.eq.u32 p, $1, 0; @!p ld.shared::cta.u32 $0, [$2]; }",
            "mov.b64 $0, {$1, $2};",
        ] {
            assert!(is_only_instructions(text), "{text}");
        }
        for text in [
            "done:",
            "s_nop 0\n  done : s_nop 0",
            "nop; 1: nop",
            "size = 4",
            ".set size, 4",
            "{ .shared .b32 cell; }",
            "/* here */ done:",
            "\"a label\":",
            "done_${:uid}:",
        ] {
            assert!(!is_only_instructions(text), "{text}");
        }
    }
}
