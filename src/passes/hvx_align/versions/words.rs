//! Computes polynomials before a loop, each as far out of its nest as it can go.

use rustc_hash::FxHashMap;

use crate::analysis::definedness::is_well_defined;
use crate::domain::int::Sign;
use crate::ir::{Block, BlockNumbers, Editor, Function, Inst, Opcode, Phi, Value};
use crate::passes::hvx_align::emitter::Emitter;
use crate::passes::hvx_align::frame::make_entry;
use crate::passes::hvx_align::machine::Hvx;
use crate::passes::hvx_align::outline::{LoopId, Outline, Sum, Variable};

/// Where a test of a loop is computed, unless it can go further out.
#[derive(Clone, Copy)]
pub struct Site<'ir> {
    pub id: LoopId,
    pub before: Inst<'ir>,
}

/// A place on the way to a site. Of two, the deeper comes later.
#[derive(Clone, Copy)]
pub struct Place<'ir> {
    depth: u32,
    pub before: Inst<'ir>,
}

pub struct Words<'o, 'ir> {
    pub outline: &'o Outline<'ir>,
    pub hvx: Hvx<'ir>,
    numbers: BlockNumbers<'ir>,
    /// The terminator of the new block on the way into each loop.
    entries: FxHashMap<LoopId, Inst<'ir>>,
    starts: FxHashMap<Phi<'ir>, Value<'ir>>,
    trips: FxHashMap<LoopId, Value<'ir>>,
    latches: FxHashMap<LoopId, Vec<Block<'ir>>>,
}

impl<'o, 'ir> Words<'o, 'ir> {
    pub fn new(function: Function<'ir>, outline: &'o Outline<'ir>, hvx: Hvx<'ir>) -> Self {
        // The outline knows no block that is made here. None of those is a latch.
        let loops = &outline.loops;
        let latches_of = |id| {
            let predecessors = loops[id].header.predecessors();
            (id, predecessors.filter(|&from| loops.contains(id, from)).collect())
        };
        let (entries, starts, trips) = Default::default();
        let latches = loops.ids().map(latches_of).collect();
        Self { outline, hvx, numbers: BlockNumbers::new(function), entries, starts, trips, latches }
    }

    pub fn entry(&mut self, id: LoopId, editor: &mut Editor<'ir>) -> Inst<'ir> {
        *self.entries.entry(id).or_insert_with(|| {
            let header = self.outline.loops[id].header;
            let entry = make_entry(header, |from| self.latches[&id].contains(&from), &self.numbers, editor);
            for phi in header.phis() {
                self.starts.insert(phi, phi.value_from(entry.block()).expect("it is a predecessor"));
            }
            entry
        })
    }

    /// The furthest out that all of them can be computed.
    pub fn place(&mut self, sums: &[&Sum], site: Site<'ir>, editor: &mut Editor<'ir>) -> Place<'ir> {
        let Outline { forms, loops, .. } = self.outline;
        let keeps_them = |&outer: &LoopId| sums.iter().all(|sum| forms.is_invariant(sum, outer, loops));
        match loops.outwards(loops[site.id].parent).take_while(keeps_them).last() {
            Some(outer) => Place { depth: loops[outer].depth, before: self.entry(outer, editor) },
            None => Place { depth: loops[site.id].depth, before: site.before },
        }
    }

    /// Combines some words, the outermost first.
    pub fn fold(
        &mut self,
        sums: &[&Sum],
        site: Site<'ir>,
        editor: &mut Editor<'ir>,
        combine: impl Fn(&Emitter<'_, 'ir>, Value<'ir>, Value<'ir>) -> Value<'ir>,
    ) -> Option<Value<'ir>> {
        let mut placed: Vec<_> = sums.iter().map(|&sum| (self.place(&[sum], site, editor), sum)).collect();
        placed.sort_by_key(|(place, _)| place.depth);
        let mut result = None;
        for (place, sum) in placed {
            let mut word = self.compute(sum, place.before, editor);
            if let Some(so_far) = result {
                word = combine(&Emitter::before(place.before, self.hvx, editor), so_far, word);
            }
            result = Some(word);
        }
        result
    }

    pub fn compute(&mut self, sum: &Sum, before: Inst<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        let hvx = self.hvx;
        let mut terms: Vec<_> = sum.terms().iter().collect();
        // Then a difference starts with what is not negated.
        terms.sort_by_key(|term| (term.coefficient as i32) < 0);
        let mut total = None;
        for term in terms {
            let mut factors = Vec::new();
            for &factor in &term.factors {
                factors.push(self.variable(self.outline.forms.variable(factor), before, editor));
            }
            let coefficient = i64::from(term.coefficient as i32);
            if coefficient.abs() != 1 {
                factors.push(hvx.word(coefficient.abs()));
            }
            let emit = editor.build_before(before);
            let product = factors.into_iter().reduce(|so_far, factor| emit.binary(Opcode::Mul, so_far, factor));
            let product = product.expect("a term has a factor");
            total = Some(match total {
                _ if coefficient < 0 => emit.binary(Opcode::Sub, total.unwrap_or(hvx.word(0)), product),
                Some(total) => emit.binary(Opcode::Add, total, product),
                None => product,
            });
        }
        let constant = hvx.word(sum.constant().into());
        match total {
            Some(total) if constant.is_zero() => total,
            Some(total) => editor.build_before(before).binary(Opcode::Add, total, constant),
            None => constant,
        }
    }

    fn variable(&mut self, variable: Variable<'ir>, before: Inst<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        let value = match variable {
            Variable::Value(value) => value,
            Variable::Start(phi) => {
                self.entry(self.outline.loops.around(phi.block()).expect("it is a header's phi"), editor);
                self.starts[&phi]
            }
            Variable::Trip(id) => return self.trip(id, editor),
        };
        let emit = Emitter::before(before, self.hvx, editor);
        // An access that never runs may have poison for its address, which must not spoil the test of the others.
        let defined = if is_well_defined(value) { value } else { emit.freeze(value) };
        if defined.ty().is_pointer() {
            emit.address(defined)
        } else {
            emit.resize(defined, self.hvx.word_type, Sign::Unsigned)
        }
    }

    /// A new counter in an outer loop.
    fn trip(&mut self, id: LoopId, editor: &mut Editor<'ir>) -> Value<'ir> {
        if let Some(&counter) = self.trips.get(&id) {
            return counter;
        }
        let (header, hvx) = (self.outline.loops[id].header, self.hvx);
        let entry = self.entry(id, editor).block();
        let counter = editor.insert_phi(hvx.word_type, header);
        let top = header.first_insertion_point().expect("its edges are plain");
        let next = editor.build_before(top).binary(Opcode::Add, **counter, hvx.word(1));
        editor.add_incoming(counter, hvx.word(0), entry);
        for &latch in &self.latches[&id] {
            editor.add_incoming(counter, next, latch);
        }
        self.trips.insert(id, **counter);
        **counter
    }
}
