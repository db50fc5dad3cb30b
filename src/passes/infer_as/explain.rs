//! Says why each access that is left is generic, and what the user can do about it.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::memory::{Memory, Origin};
use super::rules::{Mode, Rules};
use super::sites::{self, Purpose, Site};
use crate::analysis::calls::CallGraph;
use crate::ir::{Editor, Function, Inst, Opcode, Value};

const ASSUME: &str = "if its space is known, say so with __builtin_assume, or test for it";

struct Cause {
    /// A few words, the same for all causes of a kind.
    kind: &'static str,
    story: String,
    advice: &'static str,
}

fn place(value: Value<'_>) -> String {
    value.source_line().map_or(String::new(), |line| format!(" ({line})"))
}

fn callee_name(inst: Inst<'_>) -> Option<String> {
    Some(inst.as_call()?.callee()?.name())
}

fn of_origin<'ir>(origin: Origin<'ir>) -> Cause {
    let (kind, story, advice) = match origin {
        Origin::Argument(argument) => {
            let function = argument.as_argument().expect("it is an argument").function();
            let (callers, advice) = match function.is_local() {
                true => ("whose callers are not all known", "call it only by name"),
                false => ("that other modules may call", "make it static, or compile it with its callers"),
            };
            (
                "unknown caller",
                format!("is an argument of a function {callers}, `{}`{}", function.name(), place(*function)),
                advice,
            )
        }
        Origin::Escape(at) => match at.as_inst() {
            Some(inst) => {
                let way = callee_name(inst).map_or(String::new(), |name| format!(" to `{name}`"));
                let story = format!("is loaded from an object that escapes{way}{}", place(at));
                (
                    "escaped object",
                    story,
                    "keep the object's address from code that cannot be seen, or pass the pointer itself",
                )
            }
            None => {
                let story =
                    format!("is loaded from `{}`{}, which the host or other code may write", at.name(), place(at));
                ("escaped object", story, ASSUME)
            }
        },
        Origin::Overwritten(at) => {
            let story = format!("is loaded from a place that is also written with other data{}", place(at));
            ("overwritten slot", story, "store only pointers there, and bound the indices of its neighbours")
        }
        Origin::ForeignMemory(load) => (
            "untracked memory",
            format!("is loaded from memory that is no stack object or internal variable{}", place(*load)),
            ASSUME,
        ),
        Origin::Opaque(inst) if inst.opcode() == Opcode::IntToPtr => (
            "integer",
            format!("is made from an integer{}", place(*inst)),
            "use pointer arithmetic, or bound the offset",
        ),
        Origin::Opaque(inst) => match callee_name(inst) {
            Some(name) => {
                ("unknown call", format!("comes from `{name}`{}, whose body is not known", place(*inst)), ASSUME)
            }
            None => ("untracked value", format!("comes from a value that is not followed{}", place(*inst)), ASSUME),
        },
        Origin::In(..) => unreachable!("one space is no cause"),
    };
    Cause { kind, story: format!("the pointer {story}"), advice }
}

fn cause<'ir>(site: &Site<'ir>, rules: &Rules<'ir>, memory: Option<&Memory<'ir>>) -> Cause {
    let fact = memory.and_then(|memory| memory.fact(site.inst, site.index));
    match fact.map_or([None; 2], |fact| fact.origins) {
        [Some(Origin::In(a, here)), Some(Origin::In(b, there))] => Cause {
            kind: "several spaces",
            story: format!(
                "the pointer may be {}{} or {}{}",
                rules.space_name(a),
                place(here),
                rules.space_name(b),
                place(there)
            ),
            advice: "keep the two apart, or test for the space before the access",
        },
        [Some(Origin::In(space, _)), _] if !rules.allows_operand(site.inst, site.index, space) => Cause {
            kind: "no such access",
            story: format!("the target has no access of this kind to {} memory", rules.space_name(space)),
            advice: "use a plain access if that will do",
        },
        [Some(Origin::In(..)) | None, _] => Cause {
            kind: "untracked value",
            story: "the pointer is null, or is not followed".to_owned(),
            advice: ASSUME,
        },
        [Some(origin), _] => of_origin(origin),
    }
}

fn for_each_generic_access<'ir>(
    functions: &[Function<'ir>],
    mode: Mode,
    editor: &Editor<'ir>,
    mut visit: impl FnMut(Inst<'ir>, Cause),
) {
    let linked: Vec<_> = functions.iter().copied().filter(|function| !super::stands_alone(function)).collect();
    let memory = Memory::solve(&CallGraph::new(&linked), mode, editor);
    for &function in functions {
        let (rules, mut found) = (Rules::new(function, editor, mode).expect("it has a flat space"), Vec::new());
        function.instructions().for_each(|inst| sites::collect(inst, inst.intrinsic(), &rules, &mut found));
        for site in found.iter().filter(|site| matches!(site.purpose, Purpose::Read | Purpose::Write)) {
            visit(site.inst, cause(site, &rules, memory.as_ref()));
        }
    }
}

pub fn remark_on_generic_accesses<'ir>(functions: &[Function<'ir>], mode: Mode, editor: &Editor<'ir>) {
    for_each_generic_access(functions, mode, editor, |access, Cause { story, advice, .. }| {
        editor.remark_missed(c"Generic", *access, || format!("access stays generic: {story}; {advice}"));
    });
}

/// Each function's accesses by space, and its generic ones by cause.
pub fn report<'ir>(functions: &[Function<'ir>], mode: Mode, editor: &Editor<'ir>) -> String {
    let mut causes: rustc_hash::FxHashMap<_, BTreeMap<_, usize>> = Default::default();
    for_each_generic_access(functions, mode, editor, |access, cause| {
        *causes.entry(access.function()).or_default().entry(cause.kind).or_default() += 1;
    });
    let mut text = String::new();
    for &function in functions {
        let (rules, mut spaces) =
            (Rules::new(function, editor, mode).expect("it has a flat space"), BTreeMap::<_, usize>::new());
        for inst in function.instructions() {
            sites::for_each_operand(inst, inst.intrinsic(), &rules, |index, purpose| {
                let space = inst
                    .operand(index)
                    .ty()
                    .address_space()
                    .filter(|_| matches!(purpose, Purpose::Read | Purpose::Write));
                space.into_iter().for_each(|space| *spaces.entry((space == rules.flat, space)).or_default() += 1);
            });
        }
        _ = writeln!(text, "Accesses in '{}':", function.name());
        for ((is_flat, space), count) in spaces {
            _ = writeln!(text, "  {}: {count}", if is_flat { "generic".to_owned() } else { rules.space_name(space) });
        }
        causes
            .remove(&function)
            .into_iter()
            .flatten()
            .for_each(|(kind, count)| _ = writeln!(text, "    {kind}: {count}"));
    }
    text
}
