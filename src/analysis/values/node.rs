//! The kinds of node, and the inputs of each.

use cranelift_entity::packed_option::PackedOption;

use super::ids::{BodyId, LookupId, NodeId, RegionId, Source};
use crate::domain::int::Predicate;
use crate::ir::{Inst, Type, Value};

pub struct Node<'ir> {
    /// What it was made for. [`Kind`] says where that is not the value that its fact is of.
    pub value: Value<'ir>,
    pub part: Part,
    pub(super) kind: Kind,
    /// The node counts only if this runs.
    pub(super) region: RegionId,
}

#[derive(Clone, Copy)]
pub enum Kind {
    // These five define a value, or a part of it: the fact holds at every use.
    /// The result of an instruction on its operands.
    Compute(OperandList),
    /// What LLVM finds at a constant address, or else what the load's metadata states.
    Load {
        address: Source,
        stated: Source,
    },
    /// What `loaded` says of a load, narrowed to the entries of a table that its indices can reach.
    Lookup {
        loaded: Source,
        lookup: LookupId,
        indices: OperandList,
    },
    /// The value of `source`, narrowed by what attributes or metadata state.
    Copy {
        source: Source,
        stated: Source,
    },
    /// The join of its feeds: a phi, or what a function's callers pass, its returns give, or a variable's stores write.
    /// For the last two, the node's value is the function or the variable.
    Merge {
        last_feed: PackedOption<NodeId>,
    },

    // These four stand for a value where a condition holds. `before` stood for it until then.
    /// The value is also as `known` says.
    Given {
        before: Source,
        known: Source,
    },
    /// The value compares so with `other`.
    Compared {
        before: Source,
        predicate: Predicate,
        other: Source,
    },
    /// The node's value is an instruction whose `result` has been narrowed. The fact is of its source, its left
    /// operand, or either operand if their order does not matter: for `%y = add %x, 3`, the value is `%y` and the fact is
    /// that of `%x`.
    Implied {
        before: Source,
        result: NodeId,
        other: Source,
    },
    /// The result of an instruction on its operands, of which a condition has said more since it was computed.
    Recomputed {
        before: Source,
        operands: OperandList,
    },

    // The rest have no fact, and act on something else.
    Feed(Feed),
    /// A phi's operand can be reached before the phi has a node. This becomes a `Feed` at the end of its function.
    DetachedFeed {
        source: Source,
    },
    /// Opens those edges of its block that the condition allows.
    Branch {
        condition: Source,
    },
    /// A call, which makes a function run.
    Enter {
        callee: BodyId,
    },
}

/// Where the graph keeps the sources of an instruction's operands.
#[derive(Clone, Copy)]
pub struct OperandList {
    pub start: u32,
    pub end: u32,
}

/// Gives its source to a merge, if its region runs.
#[derive(Clone, Copy)]
pub struct Feed {
    pub source: Source,
    pub merge: NodeId,
    pub course: Course,
    /// Chains the feeds of one merge.
    pub previous: PackedOption<NodeId>,
}

/// Every cycle in the graph has a feed that may close one, so only those need widen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Course {
    Forward,
    /// It goes back to a loop's header, or through a call, a return or a store.
    MayCloseCycle,
}

impl Kind {
    pub fn empty_merge() -> Self {
        Self::Merge { last_feed: PackedOption::default() }
    }

    /// Whether the node's fact is that of its value, at every use.
    pub fn is_definition(self) -> bool {
        matches!(
            self,
            Self::Compute(_) | Self::Load { .. } | Self::Lookup { .. } | Self::Copy { .. } | Self::Merge { .. }
        )
    }

    /// What a condition's node narrows. `None` for other nodes.
    pub fn narrowed(self) -> Option<Source> {
        match self {
            Self::Given { before, .. }
            | Self::Compared { before, .. }
            | Self::Implied { before, .. }
            | Self::Recomputed { before, .. } => Some(before),
            _ => None,
        }
    }
}

impl<'ir> Node<'ir> {
    /// For a node that only an instruction can have.
    pub(super) fn inst(&self) -> Inst<'ir> {
        self.value.as_inst().expect("only instructions have such nodes")
    }

    /// The type that its fact is of.
    pub fn ty(&self) -> Type<'ir> {
        let value = self.value;
        let whole = if let Kind::Implied { .. } = self.kind {
            // A binary operator's operands have its own type.
            value.as_cast().map_or(value, |cast| cast.source()).ty()
        } else if let Some(function) = value.as_function() {
            function.result_type()
        } else if let Some(variable) = value.as_global() {
            variable.value_type()
        } else {
            value.ty()
        };
        match self.part {
            Part::Whole => whole,
            Part::Field(field) => whole.contained().nth(field.into()).expect("the struct has that field"),
        }
    }
}

/// A small struct is split: it has a node for each field, one after another, and none for the whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Whole,
    Field(u8),
}

const MOST_FIELDS: usize = 8;

pub fn is_split(ty: Type<'_>) -> bool {
    ty.is_struct() && (1..=MOST_FIELDS).contains(&ty.contained().len()) && ty.contained().all(Type::is_data)
}

impl Part {
    /// The parts of a value of this type. What is no data, such as `void` or a token, has none.
    pub fn all(ty: Type<'_>) -> impl Iterator<Item = Self> + use<> {
        let is_split = is_split(ty);
        let count = if is_split { ty.contained().len() as u8 } else { ty.is_data().into() };
        (0..count).map(move |field| if is_split { Self::Field(field) } else { Self::Whole })
    }

    /// This part's node, given the value's first.
    pub fn node(self, first: NodeId) -> NodeId {
        match self {
            Self::Whole => first,
            Self::Field(field) => first.plus(field.into()),
        }
    }
}
