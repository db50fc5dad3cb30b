//! What the text of inline assembly shows of what it may do with addresses.

use crate::domain::gpu::{CONSTANT, SHARED, STACK};
use crate::ir::Arch;

/// Parts of the names of AMDGPU's registers that hold the base of a window, and of the instructions that read one or
/// leave the assembly.
const AMDGPU_SIGNS: [&str; 6] = ["shared", "private", "flat_scr", "getreg", "pc_", "s_call"];

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"_.$".contains(letter))
}

/// Whether it evidently calls nothing, and makes no flat address but those that [`windows_named`] tells of.
pub fn is_plain(text: &str, arch: Arch) -> bool {
    let text = text.to_ascii_lowercase();
    match arch {
        Arch::Nvptx => words(&text).all(|word| word.split('.').next() != Some("call")),
        // A directive may give any instruction as a number.
        Arch::Amdgpu => {
            !AMDGPU_SIGNS.iter().any(|sign| text.contains(sign)) && words(&text).all(|word| !word.starts_with('.'))
        }
        _ => false,
    }
}

/// The spaces other than the global one in which PTX may make a flat address.
pub fn windows_named(text: &str) -> Vec<u32> {
    let mut spaces = Vec::new();
    for mut parts in words(text).map(|word| word.split('.')) {
        if parts.next() == Some("cvta") {
            spaces.extend_from_slice(match parts.next() {
                Some("to" | "global") => &[],
                Some("shared") => &[SHARED],
                Some("local" | "param") => &[STACK],
                // There may be a blank before the space.
                _ => &[SHARED, STACK, CONSTANT],
            });
        }
    }
    spaces
}

/// PTX writes every address in brackets.
pub fn may_access_memory(text: &str, arch: Arch) -> bool {
    if arch == Arch::Nvptx { text.contains('[') } else { !text.trim().is_empty() }
}

pub fn has_load(text: &str) -> bool {
    words(text).any(|word| word.starts_with("ld.") || word.starts_with("ds_read") || word.contains("_load"))
}

/// For each argument of the call, whether PTX names it only as an address to access.
pub fn only_accessed(text: &str, constraints: &str) -> Vec<bool> {
    let operands: Vec<_> = constraints.split(',').filter(|operand| !operand.starts_with('~')).collect();
    let mut is_kept = vec![false; operands.len()];
    let mut is_in_brackets = false;
    for (at, letter) in text.char_indices() {
        match letter {
            '[' => is_in_brackets = true,
            ']' | ';' | '\n' => is_in_brackets = false,
            '$' if !is_in_brackets => {
                let number = leading_number(text[at + 1..].trim_start_matches('{'));
                if let Some(kept) = number.and_then(|number| is_kept.get_mut(number)) {
                    *kept = true;
                }
            }
            _ => {}
        }
    }
    // An output is a result of the call, unless it is in memory.
    let is_argument = |operand: &str| !operand.starts_with('=') || operand.contains('*');
    // Any other may be tied to an output, or be a register that the text names.
    let is_plain = |operand: &str| matches!(operand, "l" | "r");
    let arguments = operands.into_iter().zip(is_kept).filter(|&(operand, _)| is_argument(operand));
    arguments.map(|(operand, is_kept)| is_plain(operand) && !is_kept).collect()
}

fn leading_number(text: &str) -> Option<usize> {
    text.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spaces_of_new_addresses_are_found() {
        for (text, spaces) in [
            ("{ .reg .u64 t; cvta.to.shared.u64 t, $1; cvt.u32.u64 $0, t; }", &[][..]),
            ("cvta.global.u64 $0, $1;", &[]),
            ("cvta.shared::cluster.u64 $0, $1; cvta.param.u64 $0, $1;", &[SHARED, STACK]),
            ("@p cvta .local .u64 $0, $1;", &[SHARED, STACK, CONSTANT]),
        ] {
            assert_eq!(windows_named(text), spaces, "{text}");
        }
    }

    #[test]
    fn whatever_may_do_more_than_it_shows_is_found() {
        for (arch, text, expected) in [
            (Arch::Nvptx, "tex.2d.v4.f32.f32 {$0, $1, $2, $3}, [$4, {$5, $6}];", true),
            (Arch::Nvptx, "{call.uni post, ();}", false),
            (Arch::Amdgpu, "v_perm_b32 $0, $1, $2, $3", true),
            (Arch::Amdgpu, "s_mov_b64 $0, SRC_SHARED_BASE", false),
            (Arch::Amdgpu, "s_getreg_b32 $0, hwreg(15, 16, 16)", false),
            (Arch::Amdgpu, "s_swappc_b64 s[30:31], $0", false),
            (Arch::Amdgpu, ".long 0xbe8001eb", false),
        ] {
            assert_eq!(is_plain(text, arch), expected, "{text}");
        }
    }

    #[test]
    fn an_operand_outside_brackets_may_be_kept() {
        let text = "st.u64 [$1+8], $2; ld.u64 $0, [${3}]; st.u64 [$4], $4; ld.u64 $0, [$5];";
        assert_eq!(only_accessed(text, "=l,l,l,r,l,0,~{memory}"), [true, false, true, false, false]);
        assert_eq!(only_accessed("st.u64 $0, $1; ld.u64 t, [$2];", "=*m,l,l"), [false, false, true]);
    }
}
