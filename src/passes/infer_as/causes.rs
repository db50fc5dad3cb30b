//! Puts into words why an access is generic, and what the user can do about it.

use super::memory::{Memory, Origin, Origins};
use super::rules::Rules;
use crate::ir::{Argument, Inst, Opcode, Use, Value};

const ASSUME: &str = "if its space is known, say so with __builtin_assume, or test for it";

pub struct Cause {
    /// A few words, the same for all causes of a kind.
    pub kind: &'static str,
    pub story: String,
    pub advice: &'static str,
}

impl Cause {
    pub fn of<'ir>(address: Use<'ir>, rules: &Rules<'ir>, memory: Option<&Memory<'ir>>) -> Self {
        let Origins { first, rival } = memory.map_or(Origins::NONE, |memory| memory.origins(address));
        match (first, rival) {
            (Some(Origin::In(a, here)), Some(Origin::In(b, there))) => {
                let either = |space, at| format!("{}{}", rules.space_name(space), place(at));
                Self {
                    kind: "several spaces",
                    story: format!("the pointer may be {} or {}", either(a, here), either(b, there)),
                    advice: "keep the two apart, or test for the space before the access",
                }
            }
            (Some(Origin::In(space, _)), _) if !rules.allows_operand(address, space) => Self {
                kind: "no such access",
                story: format!("the target has no access of this kind to {} memory", rules.space_name(space)),
                advice: "use a plain access if that will do",
            },
            (Some(Origin::In(..)) | None, _) => Self {
                kind: "untracked value",
                story: "the pointer is null, or is not followed".to_owned(),
                advice: ASSUME,
            },
            (Some(Origin::Argument(argument)), _) => Self::of_argument(argument),
            (Some(Origin::Opaque(inst)), _) => Self::of_opaque(inst),
            (Some(Origin::Escape(at)), _) => Self::of_escape(at),
            (Some(Origin::Overwritten(at)), _) => Self {
                kind: "overwritten slot",
                story: format!("the pointer is loaded from a place that is also written with other data{}", place(at)),
                advice: "store only pointers there, and bound the indices of its neighbours",
            },
            (Some(Origin::ForeignMemory(load)), _) => Self {
                kind: "untracked memory",
                story: format!(
                    "the pointer is loaded from memory that is no stack object or internal variable{}",
                    place(*load)
                ),
                advice: ASSUME,
            },
        }
    }

    fn of_argument(argument: Argument<'_>) -> Self {
        let function = argument.function();
        let (callers, advice) = if function.is_local() {
            ("whose callers are not all known", "call it only by name")
        } else {
            ("that other modules may call", "make it static, or compile it with its callers")
        };
        let name = function.name();
        let story = format!("the pointer is an argument of a function {callers}, `{name}`{}", place(*function));
        Self { kind: "unknown caller", story, advice }
    }

    fn of_opaque(inst: Inst<'_>) -> Self {
        let place = place(*inst);
        if inst.opcode() == Opcode::IntToPtr {
            let story = format!("the pointer is made from an integer{place}");
            Self { kind: "integer", story, advice: "use pointer arithmetic, or bound the offset" }
        } else if let Some(name) = callee_name(inst) {
            let story = format!("the pointer comes from `{name}`{place}, whose body is not known");
            Self { kind: "unknown call", story, advice: ASSUME }
        } else {
            let story = format!("the pointer comes from a value that is not followed{place}");
            Self { kind: "untracked value", story, advice: ASSUME }
        }
    }

    fn of_escape(at: Value<'_>) -> Self {
        let kind = "escaped object";
        let place = place(at);
        let Some(inst) = at.as_inst() else {
            let name = at.name();
            let story = format!("the pointer is loaded from `{name}`{place}, which the host or other code may write");
            return Self { kind, story, advice: ASSUME };
        };
        let way = callee_name(inst).map_or(String::new(), |name| format!(" to `{name}`"));
        Self {
            kind,
            story: format!("the pointer is loaded from an object that escapes{way}{place}"),
            advice: "keep the object's address from code that cannot be seen, or pass the pointer itself",
        }
    }
}

fn place(value: Value<'_>) -> String {
    value.source_line().map_or(String::new(), |line| format!(" ({line})"))
}

fn callee_name(inst: Inst<'_>) -> Option<String> {
    Some(inst.as_call()?.callee()?.name())
}
