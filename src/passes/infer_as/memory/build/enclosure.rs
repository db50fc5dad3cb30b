//! Whether a shared variable that other modules can name is, for all that, used only here.
//!
//! Each launch has a copy of its own, which the host cannot write. So it is enough that every launch which reaches a use of
//! the variable runs no code but this module's.

use rustc_hash::FxHashSet;

use crate::analysis::calls::{CallGraph, MemberId};
use crate::domain::gpu::SHARED;
use crate::ir::{Arch, Global};
use crate::passes::infer_as::rules::Rules;
use crate::passes::infer_as::sight::{self, Blame, assembly};

pub struct Enclosure<'a, 'ir> {
    graph: &'a CallGraph<'ir>,
    rules: Rules<'ir>,
    // These two are worked out when they are first needed.
    unseen: Option<Blame<'ir>>,
    words_in_assembly: Option<FxHashSet<String>>,
}

impl<'a, 'ir> Enclosure<'a, 'ir> {
    pub fn new(graph: &'a CallGraph<'ir>, rules: &Rules<'ir>) -> Self {
        Self { graph, rules: *rules, unseen: None, words_in_assembly: None }
    }

    /// Whether only functions can reach the variable, and only by uses of it.
    pub fn may_hold(&mut self, variable: Global<'ir>) -> bool {
        let is_shared =
            matches!(self.rules.arch, Arch::Amdgpu | Arch::Nvptx) && variable.ty().address_space() == Some(SHARED);
        // All those of no size name the same bytes.
        if !is_shared || self.rules.module.object_size(*variable).is_none() {
            return false;
        }
        let graph = self.graph;
        let words = self.words_in_assembly.get_or_insert_with(|| {
            let instructions = graph.members.values().flat_map(|member| member.function.instructions());
            let texts = instructions.filter_map(|inst| inst.as_call()?.assembly());
            texts.flat_map(|text| assembly::words(&text).map(str::to_owned).collect::<Vec<_>>()).collect()
        });
        !words.contains(&variable.name())
    }

    /// Whether every launch that runs the function runs only code that is seen.
    pub fn is_enclosed(&mut self, member: MemberId) -> bool {
        let graph = self.graph;
        self.unseen.get_or_insert_with(|| sight::blame_launches(graph, sight::unseen_calls(graph)))[member].is_none()
    }
}
