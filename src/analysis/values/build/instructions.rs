//! The nodes of each kind of instruction. What a function here returns is the value's node, or its first field's.

use smallvec::SmallVec;

use super::builder::Builder;
use crate::analysis::values::fact::Fact;
use crate::analysis::values::ids::{BodyId, NodeId, Source};
use crate::analysis::values::node::{Course, Kind, Part, is_split};
use crate::analysis::values::operations::{deciding_operand, is_replaceable, overflow_of};
use crate::analysis::values::tables::Lookup;
use crate::ir::{
    Attribute, Call, Compare, ExtractValue, Gep, InsertValue, Inst, Intrinsic, IntrinsicView, Load, Opcode, Select,
    Store, Use, Value, View,
};

/// Beside an instruction's `operand_uses`.
type Sources = SmallVec<[Source; 4]>;

fn copy_of(source: Source) -> Kind {
    Kind::Copy { source, stated: Source::Unknown }
}

/// Whether it gives a value that its operands do not determine, or none.
fn is_opaque(inst: Inst<'_>) -> bool {
    inst.is_terminator()
        || inst.is_exception_pad()
        || matches!(inst.opcode(), Opcode::Fence | Opcode::AtomicRMW | Opcode::AtomicCmpXchg | Opcode::VAArg)
}

impl<'ir> Builder<'_, 'ir> {
    #[inline]
    pub fn add_instruction(&mut self, inst: Inst<'ir>) -> Option<NodeId> {
        let view = inst.view();
        if !matches!(view, View::Phi(_) | View::Load(_) | View::Store(_) | View::Gep(_) | View::Call(_)) {
            self.refresh_operands(inst);
        }
        match view {
            View::Phi(_) => self.add_parts(*inst, |_, _| Kind::empty_merge()),
            View::Alloca => self.add_received(*inst, None),
            View::Load(load) => self.add_load(load),
            View::Store(store) => {
                self.add_store(store);
                None
            }
            View::Call(call) => self.add_call(call),
            View::Gep(gep) if self.is_idle_address(gep) => None,
            View::Compare(compare) => self.add_compare(compare),
            View::Select(select) if is_split(inst.ty()) => self.add_select_of_fields(select),
            View::Select(select) => self.add_select(select),
            View::ExtractValue(extract) if is_split(extract.aggregate().ty()) => self.add_extracted_field(extract),
            View::InsertValue(insert) if is_split(inst.ty()) => self.add_inserted_field(insert),
            View::Branch(_) | View::Switch(_) | View::IndirectBranch(_) => {
                self.add_branch(inst);
                None
            }
            _ if is_opaque(inst) => {
                self.note_integer_uses(inst);
                None
            }
            _ => self.add_computation(inst),
        }
    }

    /// For a value that is what a merge holds, if there is one, and what its attributes or metadata say.
    pub fn add_received(&mut self, value: Value<'ir>, first_merge: Option<NodeId>) -> Option<NodeId> {
        let stated = self.stated(value);
        if first_merge.is_none() && stated == Source::Unknown {
            return None;
        }
        self.add_parts(value, |_, part| Kind::Copy { source: first_merge.map(|first| part.node(first)).into(), stated })
    }

    #[inline]
    fn read_all(&mut self, operands: impl Iterator<Item = Use<'ir>>) -> Sources {
        let mut sources = Sources::new();
        for operand in operands {
            sources.push(self.read(operand));
        }
        sources
    }

    fn computed_from(&mut self, sources: &[Source]) -> Kind {
        Kind::Compute(self.values.add_operands(sources))
    }

    fn add_computation(&mut self, inst: Inst<'ir>) -> Option<NodeId> {
        let sources = self.read_all(inst.operand_uses());
        let is_hopeless = match inst.as_gep() {
            Some(gep) => sources[gep.base_use().position()] == Source::Unknown,
            // An extension has a range whatever its operand is, and so may an intrinsic.
            None if matches!(inst.opcode(), Opcode::ZExt | Opcode::SExt | Opcode::Call) => false,
            // Relations may decide a check whose operands have no range.
            None if self.has_checks && inst.as_compare().is_some() => false,
            None => sources.iter().all(|&source| source == Source::Unknown),
        };
        if is_hopeless || !inst.ty().is_data() || is_split(inst.ty()) {
            return None;
        }
        let kind = self.computed_from(&sources);
        Some(self.add(*inst, kind))
    }

    /// Whether it is a constant offset that is only accessed, from a pointer of which at most is known that it has been
    /// accessed too. Unoptimised code has one for each access.
    fn is_idle_address(&self, gep: Gep<'ir>) -> bool {
        self.bindings.node_of(gep.base()).is_none_or(|base| self.merely_accessed.contains(&base))
            && !gep.base().is_constant()
            && gep.indices().all(|index| index.value().is_constant())
            && gep.only_user().is_some_and(|user| match user.as_store() {
                Some(store) => store.stored() != *gep,
                None => user.as_load().is_some(),
            })
    }

    fn add_compare(&mut self, compare: Compare<'ir>) -> Option<NodeId> {
        let Some(answer) = self.known_answer(compare) else { return self.add_computation(*compare) };
        let answer = self.fixed(&Fact::of_truth(answer));
        Some(self.add(**compare, copy_of(answer)))
    }

    fn add_select(&mut self, select: Select<'ir>) -> Option<NodeId> {
        let Some([if_true, if_false]) = self.chosen_arms(select) else { return self.add_computation(*select) };
        let mut sources = self.read_all(select.operand_uses());
        sources[select.if_true_use().position()] = if_true;
        sources[select.if_false_use().position()] = if_false;
        let kind = self.computed_from(&sources);
        Some(self.add(**select, kind))
    }

    fn add_select_of_fields(&mut self, select: Select<'ir>) -> Option<NodeId> {
        self.add_parts(**select, |this, part| {
            let mut sources = Sources::new();
            for operand in select.operand_uses() {
                let is_arm = operand != select.condition_use();
                sources.push(if is_arm { this.source_of_part(operand.value(), part) } else { this.read(operand) });
            }
            this.computed_from(&sources)
        })
    }

    /// Only one level of a struct is split, so nothing is known of the fields of a field.
    fn add_extracted_field(&mut self, extract: ExtractValue<'ir>) -> Option<NodeId> {
        let &[field] = extract.path() else { return None };
        if is_split(extract.ty()) {
            return None;
        }
        match self.source_of_part(extract.aggregate(), Part::Field(field as u8)) {
            Source::Unknown => None,
            source => Some(self.add(**extract, copy_of(source))),
        }
    }

    fn add_inserted_field(&mut self, insert: InsertValue<'ir>) -> Option<NodeId> {
        let (&field, deeper) = insert.path().split_first().expect("a path is never empty");
        self.add_parts(**insert, |this, part| {
            copy_of(if part != Part::Field(field as u8) {
                this.source_of_part(insert.aggregate(), part)
            } else if deeper.is_empty() {
                this.read(insert.inserted_use())
            } else {
                Source::Unknown
            })
        })
    }

    /// With no branch node, every edge of the block runs.
    fn add_branch(&mut self, terminator: Inst<'ir>) {
        let condition = self.read(deciding_operand(terminator).expect("it chooses among its edges"));
        if condition != Source::Unknown {
            let block = self.region();
            self.values.regions[block].has_branch_node = true;
            self.add(*terminator, Kind::Branch { condition });
        }
    }

    fn add_load(&mut self, load: Load<'ir>) -> Option<NodeId> {
        self.note_access(load.into(), load.address());
        let variable = self.links.variable(load.address());
        let address = self.source_of(load.address());
        let may_be_folded = variable.is_none()
            && address != Source::Unknown
            && load.ty().is_data()
            && !is_split(load.ty())
            && !load.is_volatile();
        let loaded = if may_be_folded {
            let stated = self.stated(**load);
            Some(self.add(**load, Kind::Load { address, stated }))
        } else {
            self.add_received(**load, variable)
        };
        Lookup::of(load, self.values.module()).map(|lookup| self.add_lookup(load, lookup, loaded.into())).or(loaded)
    }

    fn add_lookup(&mut self, load: Load<'ir>, lookup: Lookup<'ir>, loaded: Source) -> NodeId {
        let mut sources = Sources::new();
        for (index, _) in &lookup.indices {
            self.refresh(index.value());
            sources.push(self.source_of(index.value()));
        }
        let (lookup, indices) = (self.values.tables.lookups.push(lookup), self.values.add_operands(&sources));
        self.add(**load, Kind::Lookup { loaded, lookup, indices })
    }

    fn add_store(&mut self, store: Store<'ir>) {
        self.note_access(store.into(), store.address());
        self.note_integer_uses(*store);
        if let Some(variable) = self.links.variable(store.address()) {
            self.feed(store.stored_use(), variable);
        }
    }

    fn add_call(&mut self, call: Call<'ir>) -> Option<NodeId> {
        let intrinsic = call.intrinsic_view();
        if let IntrinsicView::Assumption(assumption) = intrinsic {
            self.note_integer_uses(*call);
            self.learn_from_assumption(assumption);
            return None;
        }
        let is_replaceable = is_replaceable(call);
        if is_replaceable && matches!(intrinsic, IntrinsicView::Binary) && overflow_of(call.intrinsic()).is_some() {
            return self.add_parts(**call, |this, _| {
                let sources = this.read_all(call.arguments());
                this.computed_from(&sources)
            });
        }

        let mut result = None;
        if matches!(intrinsic, IntrinsicView::Binary) {
            self.refresh_operands(*call);
        }
        if let Some(callee) = self.links.callee(call) {
            self.pass_arguments(call, callee);
            result = self.values.interfaces[callee].result;
        } else if is_replaceable
            && call.is_used()
            && !matches!(intrinsic, IntrinsicView::Other(Intrinsic::VScale))
            && call.is_foldable()
        {
            return self.add_foldable_call(call);
        }
        self.note_integer_uses(*call);
        if let IntrinsicView::MaskedAccess(_) = intrinsic
            && let Some(access) = call.as_access()
        {
            self.note_access(access, access.address());
        }
        if is_replaceable && (call.is_used() || result.is_some()) { self.add_received(**call, result) } else { None }
    }

    fn add_foldable_call(&mut self, call: Call<'ir>) -> Option<NodeId> {
        let computed = self.add_computation(*call);
        match self.stated(**call) {
            Source::Unknown => computed,
            stated => Some(self.add(**call, Kind::Copy { source: computed.into(), stated })),
        }
    }

    /// A function with unknown callers runs anyway, on any arguments, and so needs nothing from its known ones.
    fn pass_arguments(&mut self, call: Call<'ir>, callee: BodyId) {
        let Some(merges) = &self.values.interfaces[callee].arguments else { return };
        let merges = SmallVec::<[_; 8]>::from_slice(merges);
        for (argument, merge) in call.arguments().zip(merges) {
            let Some(merge) = merge else { continue };
            // The call alone may say `byval`. The callee then gets the address of a copy.
            if argument.value().ty().address_space().is_some()
                && call.has_attribute(argument.attribute_slot(), Attribute::ByVal)
            {
                let region = self.region();
                self.values.add_feed(Source::Unknown, merge, Course::MayCloseCycle, **call, region);
            }
            self.refresh(argument.value());
            self.feed(argument, merge);
        }
        self.add(**call, Kind::Enter { callee });
    }
}
