//! Copies a function into the graph, in one walk of its dominator tree. Values of which nothing can ever be known get
//! no node.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fact::{Fact, small_width};
use super::interfaces::{Links, NEW_MERGE};
use super::transfer::overflow_of;
use super::{ANYTHING, Body, FIXED, Id, Kind, Region, Values};
use crate::analysis::cfg::Cfg;
use crate::analysis::old_graph::Graph;
use crate::ir::{Attribute, AttributeSlot, Call, Function, Inst, Intrinsic, Numbering, Opcode, Type, Value};

const MOST_FIELDS: usize = 8;

fn is_split(ty: Type<'_>) -> bool {
    ty.is_struct() && (1..=MOST_FIELDS).contains(&ty.contained().len()) && ty.contained().all(Type::is_data)
}

/// The field of each node that a value of this type has.
pub fn parts(ty: Type<'_>) -> impl Iterator<Item = Option<u8>> + use<> {
    let split = is_split(ty);
    (0..if split { ty.contained().len() as u8 } else { ty.is_data().into() }).map(move |field| split.then_some(field))
}

#[inline]
pub fn constant_part<'ir>(values: &mut Values<'ir>, constant: Value<'ir>, field: Option<u8>) -> Id {
    let part = field.map_or(Some(constant), |field| constant.constant_element(field.into()));
    part.map_or(ANYTHING, |part| values.facts.fix(&Fact::of_constant(part)))
}

fn offset(first: Id, field: Option<u8>) -> Id {
    if first == ANYTHING { first } else { first + Id::from(field.unwrap_or(0)) }
}

pub struct Builder<'a, 'ir> {
    pub values: &'a mut Values<'ir>,
    links: &'a Links<'ir>,
    numbering: Numbering<'ir>,
    argument_count: usize,
    /// The node that stands for each argument, and then each instruction, at this point of the walk.
    current: Vec<Id>,
    /// What conditions have replaced in `current`, to be put back when the walk leaves their part of the tree.
    pub undo: Vec<(u32, Id)>,
    /// The other side of each `Compared` node's comparison.
    pub compared_with: FxHashMap<Id, Value<'ir>>,
    pub region: u32,
    body: Body<'ir>,
}

impl<'ir> Builder<'_, 'ir> {
    #[inline]
    fn slot(&self, value: Value<'ir>) -> Option<usize> {
        match value.as_inst() {
            Some(inst) => Some(self.argument_count + self.numbering.of(inst)),
            None => value.as_argument().map(|argument| argument.position()),
        }
    }

    #[inline]
    pub fn id(&mut self, value: Value<'ir>, field: Option<u8>) -> Id {
        match self.slot(value) {
            Some(_) if field.is_none() && is_split(value.ty()) => ANYTHING,
            Some(slot) => offset(self.current[slot], field),
            None if value.is_constant() => constant_part(self.values, value, field),
            None => ANYTHING,
        }
    }

    #[inline]
    fn operand(&mut self, user: Inst<'ir>, index: usize, field: Option<u8>) -> Id {
        let id = self.id(user.operand(index), field);
        self.note_use(user, index, id);
        id
    }

    #[inline]
    fn note_use(&mut self, user: Inst<'ir>, index: usize, id: Id) {
        let is_refined = |node: &super::Node<'ir>| matches!(node.kind, Kind::Given | Kind::Compared(_) | Kind::Implied);
        if self.values.nodes.get(id as usize).is_some_and(is_refined) {
            self.body.refined_uses.push((user, index, id));
        }
    }

    /// For an instruction whose operands are no node's inputs.
    fn note_uses(&mut self, user: Inst<'ir>) {
        if self.undo.is_empty() {
            return;
        }
        for (index, operand) in user.operands().enumerate().filter(|(_, operand)| operand.ty().int_width().is_some()) {
            if let Some(slot) = self.slot(operand) {
                self.note_use(user, index, self.current[slot]);
            }
        }
    }

    pub fn add(&mut self, value: Value<'ir>, kind: Kind, field: Option<u8>, inputs: &[Id]) -> Id {
        self.values.add(value, kind, field, self.region, inputs)
    }

    /// Makes a node stand for a value from here on.
    pub fn rebind(&mut self, value: Value<'ir>, id: Id) {
        let slot = self.slot(value).expect("constants are not refined");
        self.undo.push((slot as u32, std::mem::replace(&mut self.current[slot], id)));
    }

    fn undo_to(&mut self, length: usize) {
        for (slot, id) in self.undo.drain(length..).rev() {
            self.current[slot as usize] = id;
        }
    }

    fn stated(&mut self, value: Value<'ir>) -> Id {
        let fact = self.values.stated(value);
        self.values.facts.fix(&fact)
    }

    /// A value that is what a merge holds, if there is one, and what its attributes or metadata say.
    fn received(&mut self, value: Value<'ir>, merge: Option<Id>) -> Id {
        let (first, stated) = (merge.unwrap_or(ANYTHING), self.stated(value));
        if first == ANYTHING && stated == ANYTHING {
            return ANYTHING;
        }
        self.add_parts(value, Kind::Copy, |_, field| [offset(first, field), stated].into_iter().collect())
    }

    fn add_parts(
        &mut self,
        value: Value<'ir>,
        kind: Kind,
        mut inputs: impl FnMut(&mut Self, Option<u8>) -> SmallVec<[Id; 4]>,
    ) -> Id {
        let first = self.values.nodes.len() as Id;
        for field in parts(value.ty()) {
            let inputs = inputs(self, field);
            self.add(value, kind, field, &inputs);
        }
        if self.values.nodes.len() as Id == first { ANYTHING } else { first }
    }

    fn feed(&mut self, user: Inst<'ir>, index: usize, merge: Id) {
        for field in parts(user.operand(index).ty()) {
            let input = self.id(user.operand(index), field);
            let feed = self.add(*user, Kind::Branch, field, &[input]);
            self.values.attach_feed(feed, offset(merge, field), true);
        }
    }

    fn computed(&mut self, inst: Inst<'ir>) -> Id {
        let inputs: SmallVec<[Id; 4]> =
            (0..inst.operand_count()).map(|index| self.operand(inst, index, None)).collect();
        let is_hopeless = match inst.opcode() {
            Opcode::GetElementPtr => inputs[0] == ANYTHING,
            Opcode::ZExt | Opcode::SExt | Opcode::Call => false,
            _ => inputs.iter().all(|&input| input == ANYTHING),
        };
        if is_hopeless || !inst.ty().is_data() || is_split(inst.ty()) {
            ANYTHING
        } else {
            self.add(*inst, Kind::Compute, None, &inputs)
        }
    }

    fn call(&mut self, call: Call<'ir>) -> Id {
        let intrinsic = call.intrinsic();
        if intrinsic == Intrinsic::Assume {
            self.note_uses(*call);
            self.assume(call);
            return ANYTHING;
        }
        // The result of such a call must stay in use.
        let is_replaceable = !call.is_must_tail() && call.bundle_count() == 0;
        if is_replaceable && overflow_of(intrinsic).is_some() {
            return self.add_parts(**call, Kind::Compute, |this, _| {
                (0..2).map(|index| this.operand(*call, index, None)).collect()
            });
        }
        let interface =
            (!self.links.interfaces.is_empty()).then(|| self.links.interfaces.get(&call.callee()?)).flatten();
        let mut result = None;
        if let Some(&interface) = interface {
            let merges = self.values.interfaces[interface as usize]
                .arguments
                .as_ref()
                .map(|merges| SmallVec::<[_; 8]>::from_slice(merges));
            for (index, merge) in
                merges.iter().flatten().enumerate().filter_map(|(index, merge)| Some((index, (*merge)?)))
            {
                if call.operand(index).ty().address_space().is_some()
                    && call.has_attribute(AttributeSlot::Parameter(index), Attribute::ByVal)
                {
                    let feed = self.add(**call, Kind::Branch, None, &[ANYTHING]);
                    self.values.attach_feed(feed, merge, true);
                }
                self.feed(*call, index, merge);
            }
            if merges.is_some() {
                self.add(**call, Kind::Enter { interface }, None, &[]);
            }
            result = self.values.interfaces[interface as usize].result;
        } else if is_replaceable && call.is_used() && intrinsic != Intrinsic::VScale && call.is_foldable() {
            let (computed, stated) = (self.computed(*call), self.stated(**call));
            return if stated == ANYTHING { computed } else { self.add(**call, Kind::Copy, None, &[computed, stated]) };
        }
        self.note_uses(*call);
        self.note_access(*call);
        if is_replaceable && (call.is_used() || result.is_some()) { self.received(**call, result) } else { ANYTHING }
    }

    /// Returns the node of the address.
    fn note_access(&mut self, inst: Inst<'ir>) -> Id {
        let address = inst.address_index().map_or(ANYTHING, |index| self.id(inst.operand(index), None));
        if address & FIXED == 0 {
            self.body.accesses.push((inst, address));
        }
        address
    }

    fn variable(&self, address: Value<'ir>) -> Option<Id> {
        address.is_constant().then(|| self.links.variables.get(&address).copied())?
    }

    fn instruction(&mut self, inst: Inst<'ir>) -> Id {
        use Opcode::*;
        match inst.opcode() {
            PHI => self.add_parts(*inst, NEW_MERGE, |_, _| SmallVec::new()),
            Load => {
                let (address, variable) = (self.note_access(inst), self.variable(inst.operand(0)));
                if variable.is_some()
                    || address == ANYTHING
                    || is_split(inst.ty())
                    || !inst.ty().is_data()
                    || inst.is_volatile()
                {
                    return self.received(*inst, variable);
                }
                let stated = self.stated(*inst);
                self.add(*inst, Kind::Compute, None, &[address, stated])
            }
            Store => {
                self.note_access(inst);
                self.note_uses(inst);
                self.variable(inst.operand(1)).into_iter().for_each(|merge| self.feed(inst, 0, merge));
                ANYTHING
            }
            Alloca => self.received(*inst, None),
            Call | Invoke | CallBr => self.call(inst.as_call().expect("it is a call")),
            Select if is_split(inst.ty()) => {
                let inputs = |this: &mut Self, field| {
                    [None, field, field]
                        .into_iter()
                        .zip(0..)
                        .map(|(field, index)| this.operand(inst, index, field))
                        .collect()
                };
                self.add_parts(*inst, Kind::Compute, inputs)
            }
            Select => match [1, 2].map(|side| self.chosen(inst, side)) {
                [None, None] => self.computed(inst),
                sides => {
                    let inputs = [0, 1, 2].map(|index| self.operand(inst, index, None));
                    self.add(
                        *inst,
                        Kind::Compute,
                        None,
                        &[inputs[0], sides[0].unwrap_or(inputs[1]), sides[1].unwrap_or(inputs[2])],
                    )
                }
            },
            ExtractValue if is_split(inst.operand(0).ty()) => match *inst.aggregate_path() {
                [field] if !is_split(inst.ty()) => match self.id(inst.operand(0), Some(field as u8)) {
                    ANYTHING => ANYTHING,
                    source => self.add(*inst, Kind::Copy, None, &[source, ANYTHING]),
                },
                _ => ANYTHING,
            },
            InsertValue if is_split(inst.ty()) => self.add_parts(*inst, Kind::Copy, |this, field| {
                let source = match inst.aggregate_path() {
                    path if Some(path[0] as u8) != field => this.id(inst.operand(0), field),
                    [_] => this.operand(inst, 1, None),
                    _ => ANYTHING,
                };
                [source, ANYTHING].into_iter().collect()
            }),
            Br | Switch | IndirectBr => {
                let condition = if inst.opcode() == Br && inst.operand_count() == 1 {
                    ANYTHING
                } else {
                    self.operand(inst, 0, None)
                };
                if condition != ANYTHING {
                    self.values.regions[self.region as usize].chooses = true;
                    self.add(*inst, Kind::Branch, None, &[condition]);
                }
                ANYTHING
            }
            _ if inst.is_terminator()
                || inst.is_exception_pad()
                || matches!(inst.opcode(), Fence | AtomicRMW | AtomicCmpXchg | VAArg) =>
            {
                self.note_uses(inst);
                ANYTHING
            }
            ICmp => match self.settled(inst) {
                Some(truth) => {
                    let inputs = [self.values.facts.fix(&Fact::of_truth(Some(truth))), ANYTHING];
                    self.add(*inst, Kind::Copy, None, &inputs)
                }
                None => self.computed(inst),
            },
            _ => self.computed(inst),
        }
    }

    fn enter(&mut self, region: u32) {
        let end = self.values.nodes.len() as Id;
        self.values.regions[self.region as usize].nodes.end = end;
        self.values.regions[region as usize].nodes = end..end;
        self.region = region;
    }
}

/// An aggregate may have no bytes, and a volatile access may be to address zero.
fn must_have_an_object(inst: Inst<'_>) -> bool {
    let accessed = match inst.opcode() {
        Opcode::Load => inst.ty(),
        Opcode::Store => inst.operand(0).ty(),
        _ => return false,
    };
    accessed.is_data() && !accessed.is_aggregate() && !inst.is_volatile()
}

/// Each operand of each phi, and for each block, those that come from it, in the order of the phis' blocks.
fn phi_operands<'ir>(cfg: &Cfg<'ir>) -> (Vec<(Inst<'ir>, usize, u32)>, Graph) {
    let (mut operands, mut sources) = (Vec::new(), Vec::new());
    for (block, to) in cfg.blocks.iter().zip(0..) {
        for phi in block.instructions().take_while(|inst| inst.opcode() == Opcode::PHI) {
            for index in 0..phi.operand_count() {
                sources.extend(cfg.index(phi.incoming_block(index)).map(|from| (from, operands.len() as u32)));
                operands.push((phi, index, to));
            }
        }
    }
    (operands, Graph::new(cfg.blocks.len(), &sources))
}

pub fn add_function<'ir>(values: &mut Values<'ir>, function: Function<'ir>, links: &Links<'ir>) {
    let (mut cfg, numbering) = (Cfg::new(function), Numbering::new(function));
    let (size, argument_count) = (numbering.instructions().len(), function.arguments().len());
    let (first_region, first_node) = (values.regions.len() as u32, values.nodes.len() as Id);
    values.nodes.reserve(size);
    values.inputs.reserve(size + size / 2);
    values.facts.reserve(size);
    values.regions.reserve(3 * cfg.blocks.len());
    values.region_blocks.reserve(3 * cfg.blocks.len());
    values.regions.resize(
        first_region as usize + cfg.blocks.len(),
        Region { nodes: first_node..first_node, next: 0..0, chooses: false, entries: 0 },
    );
    values.region_blocks.extend(cfg.blocks.iter().copied().map(Some));
    let interface = values.interfaces.get(values.bodies.len());
    let (merges, result) = interface.map_or((None, None), |interface| (interface.arguments.clone(), interface.result));
    let (blocks, refined_uses, accesses) = Default::default();
    let body = Body {
        function,
        nodes: 0..0,
        blocks,
        has_unreachable_blocks: cfg.has_unreachable_blocks,
        first_region,
        refined_uses,
        accesses,
    };
    let current = vec![ANYTHING; argument_count + size];
    let mut builder = Builder {
        values,
        links,
        numbering,
        argument_count,
        current,
        undo: Vec::new(),
        compared_with: FxHashMap::default(),
        region: first_region,
        body,
    };
    for argument in function.arguments() {
        builder.current[argument.position()] =
            builder.received(*argument, merges.as_ref().and_then(|merges| merges[argument.position()]));
    }

    let null_is_no_object = !function.is(Attribute::NullPointerIsValid);
    let (operands, operands_from) = phi_operands(&cfg);
    let (mut scopes, mut feeds) = (Vec::<(u32, usize)>::new(), Vec::new());
    // What the edge that dominates a block has bound, as a range of `bindings`.
    let (mut inherited, mut bindings) = (vec![0..0; cfg.blocks.len()], Vec::<(u32, Id)>::new());
    for (place, &from) in (0..).zip(&cfg.tree_order) {
        while let Some((_, length)) = scopes.pop_if(|&mut (end, _)| end <= place) {
            builder.undo_to(length);
        }
        scopes.push((cfg.subtrees[from as usize].end, builder.undo.len()));
        for &(slot, id) in &bindings[Range::clone(&inherited[from as usize])] {
            builder.undo.push((slot, std::mem::replace(&mut builder.current[slot as usize], id)));
        }
        if from != 0 {
            builder.enter(first_region + from);
        }
        let block = cfg.blocks[from as usize];
        for inst in block.instructions() {
            let slot = argument_count + builder.numbering.of(inst);
            builder.current[slot] = builder.instruction(inst);
            if null_is_no_object && must_have_an_object(inst) {
                builder.accessed(inst.operand(inst.operand_count() - 1));
            }
        }
        let terminator = block.terminator();
        result
            .filter(|_| terminator.opcode() == Opcode::Ret)
            .into_iter()
            .for_each(|merge| builder.feed(terminator, 0, merge));

        let (successors, first_edge) = (cfg.successors.successors(from as usize), builder.values.regions.len() as u32);
        builder.values.regions[(first_region + from) as usize].next = first_edge..first_edge + successors.len() as u32;
        let mut outgoing = operands_from.successors(from as usize).iter().map(|&at| operands[at as usize]).peekable();
        let cases = (terminator.opcode() == Opcode::Switch).then(|| super::conditions::cases_by_block(terminator));
        for (edge, &to) in (first_edge..).zip(successors) {
            let next = first_region + to..first_region + to + 1;
            builder.values.regions.push(Region { nodes: 0..0, next, chooses: false, entries: 0 });
            builder.values.region_blocks.push(Some(cfg.blocks[to as usize]));
            builder.enter(edge);
            let (length, dominates) = (builder.undo.len(), successors.len() > 1 && cfg.edge_dominates(from, to));
            if dominates || (successors.len() > 1 && outgoing.peek().is_some_and(|operand| operand.2 == to)) {
                builder.follow_edge(terminator, cfg.blocks[to as usize], cases.as_ref());
            }
            while let Some((phi, index, _)) = outgoing.next_if(|operand| operand.2 == to) {
                for field in parts(phi.ty()) {
                    let input = builder.id(phi.operand(index), field);
                    feeds.push((builder.add(*phi, Kind::Branch, field, &[input]), to <= from));
                }
            }
            if dominates {
                let start = bindings.len();
                bindings.extend(builder.undo[length..].iter().map(|&(slot, _)| (slot, builder.current[slot as usize])));
                inherited[to as usize] = start..bindings.len();
            }
            builder.undo_to(length);
        }
    }
    builder.undo_to(0);
    builder.values.regions[builder.region as usize].nodes.end = builder.values.nodes.len() as Id;
    for (feed, closes_cycle) in feeds {
        let super::Node { value, field, .. } = builder.values.nodes[feed as usize];
        let merge = builder.id(value, field);
        builder.values.attach_feed(feed, merge, closes_cycle);
    }
    let Builder { values, body, .. } = builder;
    values.bodies.push(Body {
        nodes: first_node..values.nodes.len() as Id,
        blocks: std::mem::take(&mut cfg.blocks),
        ..body
    });
}

pub fn is_refinable(value: Value<'_>) -> bool {
    !value.is_constant() && (small_width(value.ty()).is_some() || value.ty().is_pointer())
}
