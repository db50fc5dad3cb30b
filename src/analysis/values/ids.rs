//! The ids by which the parts of the graph name each other.

use cranelift_entity::EntityRef;

use crate::analysis::graph::id;

id!(
    /// Nodes are numbered as they are made, so a node comes after its inputs.
    pub NodeId
);
id!(
    /// A fact that is known from the start and never changes: a constant's, or what an attribute says.
    pub FixedId
);
id!(pub RegionId);
id!(
    /// A load from a constant table.
    pub LookupId
);
id!(
    /// A function, among those that are analysed.
    pub BodyId
);

impl NodeId {
    pub fn plus(self, steps: usize) -> Self {
        Self::new(self.index() + steps)
    }
}

impl RegionId {
    /// It always runs, and holds the nodes that lie between functions.
    pub const MODULE: Self = Self(0);

    pub fn plus(self, steps: usize) -> Self {
        Self::new(self.index() + steps)
    }
}

/// Where the fact of a node's input is found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Node(NodeId),
    Fixed(FixedId),
    /// Nothing can ever be known of it.
    Unknown,
}

impl Source {
    pub fn node(self) -> Option<NodeId> {
        match self {
            Self::Node(node) => Some(node),
            Self::Fixed(_) | Self::Unknown => None,
        }
    }
}

impl From<NodeId> for Source {
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

impl From<Option<NodeId>> for Source {
    fn from(node: Option<NodeId>) -> Self {
        node.map_or(Self::Unknown, Self::Node)
    }
}
