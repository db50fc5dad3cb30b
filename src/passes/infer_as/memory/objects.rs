//! The objects that are followed: allocas, `byval` arguments and variables, in classes.
//!
//! A fact names only one class, so the objects that one pointer may point into are merged. They then share their slots,
//! as if they lay on top of each other. That only adds to what each slot may hold.

use cranelift_entity::PrimaryMap;

use crate::analysis::graph::id;
use crate::domain::offsets::Extent;
use crate::ir::Value;
use crate::passes::infer_as::rules::Scope;

id!(pub ObjectId);

/// What holds for all the objects of a class.
#[derive(Clone, Copy)]
pub struct Class<'ir> {
    /// That of the largest.
    pub size: Extent,
    /// The threads that can reach one of them without being given its address.
    pub scope: Scope,
    /// Where one of them gets out of sight, if one does.
    pub escape: Option<Value<'ir>>,
}

#[derive(Clone)]
struct Object<'ir> {
    /// Towards the leader of its class, which is the oldest object there and its own parent.
    parent: ObjectId,
    /// Up to date only in a leader.
    class: Class<'ir>,
}

#[derive(Clone, Default)]
pub struct Objects<'ir>(PrimaryMap<ObjectId, Object<'ir>>);

impl<'ir> Objects<'ir> {
    /// A new object, in a class of its own.
    pub fn add(&mut self, class: Class<'ir>) -> ObjectId {
        self.0.push(Object { parent: self.0.next_key(), class })
    }

    pub fn ids(&self) -> impl Iterator<Item = ObjectId> + use<> {
        self.0.keys()
    }

    /// The object that stands for this one's class. The walk halves its path.
    pub fn leader(&mut self, mut object: ObjectId) -> ObjectId {
        while self.0[object].parent != object {
            let grandparent = self.0[self.0[object].parent].parent;
            self.0[object].parent = grandparent;
            object = grandparent;
        }
        object
    }

    /// Makes each object's parent its leader. A parent is older, and so has had its turn.
    pub fn flatten(&mut self) {
        for object in self.ids() {
            self.0[object].parent = self.0[self.0[object].parent].parent;
        }
    }

    /// The leader and the class, once [`Self::flatten`] has run.
    pub fn settled_class(&self, object: ObjectId) -> (ObjectId, Class<'ir>) {
        let leader = self.0[object].parent;
        debug_assert!(self.0[leader].parent == leader, "classes have merged since");
        (leader, self.0[leader].class)
    }

    pub fn class(&mut self, leader: ObjectId) -> &mut Class<'ir> {
        debug_assert!(self.0[leader].parent == leader, "it leads no class");
        &mut self.0[leader].class
    }

    /// Puts the two in one class, and says whether they were apart.
    pub fn merge(&mut self, a: ObjectId, b: ObjectId) -> bool {
        let a = self.leader(a);
        let b = self.leader(b);
        if a == b {
            return false;
        }
        let (older, younger) = if a < b { (a, b) } else { (b, a) };
        self.0[younger].parent = older;
        let merged = self.0[younger].class;
        let class = self.class(older);
        class.size = class.size.max(merged.size);
        class.scope = class.scope.max(merged.scope);
        class.escape = class.escape.or(merged.escape);
        true
    }
}
