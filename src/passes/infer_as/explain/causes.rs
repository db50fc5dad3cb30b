//! Puts into words why an access is generic, where that arises, and what the user can do about it.
//!
//! A new kind of cause is one arm of [`Cause::of`], and a row in `docs/infer-as.md`. Each piece of advice is followed in
//! `lit_tests/infer-as/advice.cu`.

use crate::analysis::words::place;
use crate::domain::space::Space;
use crate::ir::{Arch, Argument, Attribute, Inst, Intrinsic, Opcode, Use, Value};
use crate::passes::infer_as::memory::{Memory, Origin, Origins};
use crate::passes::infer_as::rules::Rules;

/// The walk back to where two spaces meet is bounded, to keep time linear.
const MOST_STEPS: usize = 16;

pub struct Cause<'ir> {
    /// A few words, the same for all causes of a kind.
    pub kind: &'static str,
    /// The instruction, function or variable where it arises.
    pub at: Value<'ir>,
    /// It is told at that place, and names only other places.
    pub story: String,
    advice: Advice,
}

#[derive(Clone, Copy)]
enum Advice {
    Do(&'static str),
    Assume,
    DoOrAssume(&'static str),
    TestAndCast,
}

impl<'ir> Cause<'ir> {
    pub fn of(address: Use<'ir>, rules: &Rules<'ir>, memory: Option<&Memory<'ir>>) -> Self {
        let Origins { first, rival } = memory.map_or(Origins::NONE, |memory| memory.origins(address));
        match (first, rival) {
            (Some(Origin::In(a, here)), Some(Origin::In(b, there))) => {
                let mut sources = [(a, here), (b, there)];
                // Inlined copies may meet the two in either order.
                sources.sort_by_key(|&(space, _)| space);
                let [one, other] = sources.map(|(space, at)| format!("{}{}", rules.space_name(space), place(at)));
                Self {
                    kind: "several spaces",
                    at: memory.and_then(|memory| meeting_place(address, memory)).unwrap_or(address.user),
                    story: format!("the pointer may be {one} or {other}"),
                    advice: Advice::TestAndCast,
                }
            }
            (Some(Origin::In(space, _)), _) if !rules.allows_operand(address, space) => Self {
                kind: "no such access",
                at: address.user,
                story: format!("the target has no access of this kind to {} memory", rules.space_name(space)),
                advice: Advice::Do("use a plain access if that will do"),
            },
            (None, _) if memory.is_some_and(|memory| memory.pointer(address.value()).space == Space::Nowhere) => Self {
                kind: "untracked value",
                at: *address.inst().function(),
                story: "the pointer can only be null, so the access never runs".to_owned(),
                advice: Advice::Do("test for null before it"),
            },
            (Some(Origin::In(..)) | None, _) => Self {
                kind: "untracked value",
                at: address.user,
                story: "the pointer is not followed".to_owned(),
                advice: Advice::Assume,
            },
            (Some(Origin::Argument(argument)), _) => Self::of_argument(argument),
            (Some(Origin::Opaque(inst)), _) => Self::of_opaque(inst),
            (Some(Origin::Escape(at)), _) => Self::of_escape(at),
            (Some(Origin::Overwritten(at)), _) => Self {
                kind: "overwritten slot",
                at,
                story: "the pointer is loaded from a place that is also written with other data".to_owned(),
                advice: Advice::DoOrAssume("store only pointers there, and bound the indices of its neighbours"),
            },
            (Some(Origin::Unsealed(breach)), _) => Self::of_breach(breach),
            (Some(Origin::LastingLeak(at)), _) => Self {
                kind: "untracked memory",
                at,
                story: format!(
                    "the pointer is loaded from memory, where {} may put an address that is not global",
                    if at.as_inst().is_some() { "this".to_owned() } else { format!("`{}`", at.demangled_name()) }
                ),
                advice: Advice::DoOrAssume("keep an index in place of that address"),
            },
            (Some(Origin::ForeignMemory(load)), _) => Self {
                kind: "untracked memory",
                at: *load,
                story: "the pointer is loaded from memory that is no stack object or internal variable".to_owned(),
                advice: Advice::Assume,
            },
        }
    }

    fn of_argument(argument: Argument<'ir>) -> Self {
        let function = argument.function();
        if function.is_entry_point() && argument.has_attribute(Attribute::ByVal) {
            let story = format!("the pointer is to a struct parameter of the kernel `{}`", function.demangled_name());
            let advice = Advice::Do("pass its fields to the helper by value");
            return Self { kind: "unknown caller", at: *function, story, advice };
        }
        let (callers, advice) = if function.is_local() {
            ("whose callers are not all known", "call it only by name")
        } else {
            ("that other modules may call", "make it static")
        };
        let story = format!("the pointer is an argument of a function {callers}, `{}`", function.demangled_name());
        Self { kind: "unknown caller", at: *function, story, advice: Advice::DoOrAssume(advice) }
    }

    fn of_breach(at: Value<'ir>) -> Self {
        let call = at.as_inst().and_then(Inst::as_call).filter(|call| call.intrinsic() == Intrinsic::None);
        let (reason, advice) = match (at.as_function(), call) {
            (Some(function), _) => (
                format!("the unknown callers of `{}` may put any address", function.demangled_name()),
                Advice::DoOrAssume("make it static, and call it only by name"),
            ),
            (None, Some(call)) => {
                let callee = callee_name(*call).map_or("this call".to_owned(), |name| format!("`{name}`"));
                (format!("{callee} may put a shared or stack address"), Advice::Assume)
            }
            (None, None) => (
                "this may put a shared or stack address".to_owned(),
                Advice::DoOrAssume("keep an index in place of that address"),
            ),
        };
        let story = format!("the pointer is loaded from global memory, where {reason}");
        Self { kind: "untracked memory", at, story, advice }
    }

    fn of_opaque(inst: Inst<'ir>) -> Self {
        let at = *inst;
        if inst.opcode() == Opcode::IntToPtr {
            let story = "the pointer is made from an integer".to_owned();
            Self { kind: "integer", at, story, advice: Advice::DoOrAssume("use pointer arithmetic") }
        } else if let Some(name) = callee_name(inst) {
            let story = format!("the pointer comes from `{name}`, whose body is not known");
            Self { kind: "unknown call", at, story, advice: Advice::Assume }
        } else {
            let story = "the pointer comes from a value that is not followed".to_owned();
            Self { kind: "untracked value", at, story, advice: Advice::Assume }
        }
    }

    fn of_escape(at: Value<'ir>) -> Self {
        let kind = "escaped object";
        if let Some(inst) = at.as_inst() {
            let way = callee_name(inst).map_or(String::new(), |name| format!(" to `{name}`"));
            let story = format!("the pointer is loaded from an object that escapes{way}");
            return Self { kind, at, story, advice: Advice::DoOrAssume("let only a copy of the object out") };
        }
        let (at, object) = match (at.as_argument(), at.as_function()) {
            (Some(argument), _) => {
                (*argument.function(), format!("a struct that `{}` is passed", argument.function().demangled_name()))
            }
            (_, Some(function)) => (at, format!("an object that `{}` returns", function.demangled_name())),
            _ => (at, format!("`{}`{}", at.demangled_name(), place(at))),
        };
        let story = format!("the pointer is loaded from {object}, which the host or other code may write");
        Self { kind, at, story, advice: Advice::Assume }
    }

    pub fn advice(&self, arch: Arch) -> String {
        let builtins = match arch {
            Arch::Nvptx => Some(("__nvvm_isspacep_global(p)", "__nvvm_isspacep_shared(p)")),
            Arch::Amdgpu => Some((
                "!__builtin_amdgcn_is_shared(p) && !__builtin_amdgcn_is_private(p)",
                "__builtin_amdgcn_is_shared(p)",
            )),
            _ => None,
        };
        let assume = match builtins {
            Some((is_global, _)) => format!("if it is global, put __builtin_assume({is_global}) before its use"),
            None => "if its space is known, cast it to that space".to_owned(),
        };
        match self.advice {
            Advice::Do(action) => action.to_owned(),
            Advice::Assume => assume,
            Advice::DoOrAssume(action) => format!("{action}; or, {assume}"),
            // LLVM merges the two branches again, unless their pointers differ in type.
            Advice::TestAndCast => format!(
                "branch on its space{}, and in each branch cast it to that __attribute__((address_space(N)))",
                builtins.map_or(String::new(), |(_, is_shared)| format!(", as with {is_shared}"))
            ),
        }
    }
}

/// The earliest phi, select, call, load or function that a pointer of two spaces is seen to come from.
fn meeting_place<'ir>(address: Use<'ir>, memory: &Memory<'ir>) -> Option<Value<'ir>> {
    let mut path = vec![address.value()];
    while path.len() < MOST_STEPS {
        let is_derived =
            |inst: &Inst<'_>| matches!(inst.opcode(), Opcode::GetElementPtr | Opcode::PHI | Opcode::Select);
        let Some(inst) = path.last()?.as_inst().filter(is_derived) else { break };
        let is_mixed = |base: &Use<'ir>| memory.origins(*base).rival.is_some() && !path.contains(&base.value());
        let Some(base) = inst.base_uses().find(is_mixed) else { break };
        path.push(base.value());
    }
    let meeting = path.into_iter().rfind(|pointer| pointer.as_gep().is_none())?;
    Some(meeting.as_argument().map_or(meeting, |argument| *argument.function()))
}

fn callee_name(inst: Inst<'_>) -> Option<String> {
    Some(inst.as_call()?.callee()?.demangled_name())
}
