//! The missed remarks: one for each instruction that keeps stack objects in memory once all rewrites are done.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::pointers::Blame;
use super::roles::Cause;
use super::survey::Survey;
use crate::analysis::words::counted;
use crate::domain::footprint::WINDOW;
use crate::ir::{Editor, Function};

/// The other causes are analysis remarks.
const MOST_CAUSES: usize = 10;

struct Hindrance<'ir> {
    blame: Blame<'ir>,
    /// The function of each object.
    owners: Vec<Function<'ir>>,
    bytes: u64,
}

#[derive(Default)]
pub struct Hindrances<'ir> {
    in_order: Vec<Hindrance<'ir>>,
    positions: FxHashMap<Blame<'ir>, usize>,
}

impl<'ir> Hindrances<'ir> {
    pub fn add(&mut self, survey: &Survey<'ir>) {
        for (id, object) in &survey.pointers.objects {
            let (Some(alloca), Some(blame)) = (object.root.as_inst(), object.escape.or(survey.usages[id].pin)) else {
                continue;
            };
            let position = *self.positions.entry(blame).or_insert(self.in_order.len());
            if position == self.in_order.len() {
                self.in_order.push(Hindrance { blame, owners: Vec::new(), bytes: 0 });
            }
            self.in_order[position].owners.push(alloca.function());
            self.in_order[position].bytes += object.size.unwrap_or(0);
        }
    }

    pub fn remark(mut self, editor: &Editor<'ir>) {
        self.in_order.sort_by_key(|hindrance| Reverse(hindrance.bytes));
        for (rank, Hindrance { blame, owners, bytes }) in self.in_order.iter().enumerate() {
            let message = || {
                let objects = counted(owners.len(), "stack object", "stack objects");
                let others = if owners.iter().all(|&owner| owner == owners[0]) { "" } else { " and others" };
                let owner = owners[0].demangled_name();
                format!("{bytes} bytes stay in memory, for {objects} of '{owner}'{others}: {}", story(*blame))
            };
            if rank < MOST_CAUSES {
                editor.remark_missed(c"InMemory", *blame.at, message);
            } else {
                editor.remark_analysis(c"InMemory", *blame.at, message);
            }
        }
    }
}

fn story(Blame { at, cause }: Blame<'_>) -> String {
    let callee = || {
        let callee = at.as_call().and_then(|call| call.callee());
        callee.map_or("the callee".to_owned(), |callee| format!("'{}'", callee.demangled_name()))
    };
    match cause {
        Cause::Stored => "the address is stored".to_owned(),
        Cause::Returned => "the address is returned".to_owned(),
        Cause::Converted => "the address becomes an integer".to_owned(),
        Cause::PassedOn => format!("the address goes to {}, whose body is unknown, recursive or must not change", callee()),
        Cause::Recursion => format!("the address goes to {}, which is recursive", callee()),
        Cause::ChosenAmongObjects => "a pointer is chosen among several objects; choose between values instead".to_owned(),
        Cause::OtherUse => "the address is used in a way that is not followed".to_owned(),
        Cause::Indexed => "the place or length of this access is known only at run time; it holds all the bytes that its index may reach, so bound the index, or unroll its loop".to_owned(),
        Cause::Volatile => "this access is volatile or atomic".to_owned(),
        Cause::OddAccess => "this access cannot be made on values".to_owned(),
        Cause::OutOfReach => format!("this access lies outside the object, or beyond its first {WINDOW} bytes"),
        Cause::PassedByValue => format!("it is passed by value to {}, which needs it in memory", callee()),
        Cause::NotPrivate => format!(
            "{} keeps its pointer, since some call passes it other memory or overlapping arguments, and it gets no copy",
            callee()
        ),
        Cause::Cost => format!("passing the values to {} would cost more than its accesses do", callee()),
    }
}
