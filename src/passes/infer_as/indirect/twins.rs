//! A pointer's *twin* is an integer that says which constant it is.
//!
//! Each constant has a number. The twin of a select, a phi or a parameter is one of the same kind, over the twins of its
//! sources; that of a load is chosen by tests of its base's twin and of its indices. Comparing the pointers instead would
//! keep the functions' addresses taken, and two functions that are `unnamed_addr` may even have the same one.
//!
//! Twins may depend on each other in circles. So each starts as a stand-in, a `freeze` that later gives way to its operand.

use rustc_hash::FxHashMap;

use super::choices::{self, Choices, without_casts};
use super::tables::Lookup;
use crate::ir::{Argument, Call, Editor, Freeze, Function, Inst, Load, Module, Opcode, Predicate, Value, View};
use crate::passes::infer_as::callers::Callers;
use crate::passes::infer_as::web::{Web, reach};

const WIDTH: u32 = 32;

pub struct Twins<'a, 'ir> {
    known: &'a Web<'ir, Choices<'ir>>,
    numbers: FxHashMap<Value<'ir>, i64>,
    /// The pointers that can be more than one constant.
    pointers: Vec<Value<'ir>>,
    stand_ins: FxHashMap<Value<'ir>, Freeze<'ir>>,
}

impl<'a, 'ir> Twins<'a, 'ir> {
    /// For the roots, and for all that they are chosen from. [`Self::finish`] must follow.
    pub fn build(
        roots: impl Iterator<Item = Value<'ir>>,
        module: Module<'ir>,
        known: &'a Web<'ir, Choices<'ir>>,
        callers: &Callers<'ir>,
        editor: &mut Editor<'ir>,
    ) -> Self {
        let varies = |pointer: &Value<'ir>| known.fact(*pointer).few().is_some_and(|constants| constants.len() > 1);
        let pointers = reach(roots, |pointer, sources| {
            choices::visit(pointer, sources, module, callers);
            sources.retain(varies);
        });
        let stand_ins = pointers.iter().map(|&pointer| (pointer, insert_stand_in(pointer, editor))).collect();
        let mut twins = Self { known, numbers: FxHashMap::default(), pointers: Vec::new(), stand_ins };
        for inst in pointers.iter().filter_map(|pointer| pointer.as_inst()) {
            let twin = twins.compute(inst, module, editor);
            editor.set_operand(twins.stand_ins[&*inst].source_use(), twin);
        }
        Self { pointers, ..twins }
    }

    /// For a constant, or a pointer that a root is chosen from.
    pub fn of(&mut self, pointer: Value<'ir>) -> Value<'ir> {
        if let Some(stand_in) = self.stand_ins.get(&pointer) {
            return ***stand_in;
        }
        let only_choice = || self.known.fact(pointer).few()?.first().copied();
        let constant = if pointer.is_constant() { Some(without_casts(pointer)) } else { only_choice() };
        let next = self.numbers.len() as i64;
        let number = constant.map_or(0, |constant| *self.numbers.entry(constant).or_insert(next));
        pointer.ty().with_int_width(WIDTH).int(number)
    }

    fn compute(&mut self, inst: Inst<'ir>, module: Module<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        match inst.view() {
            View::Cast(cast) => self.of(cast.source()),
            View::Select(select) => {
                let (if_true, if_false) = (self.of(select.if_true()), self.of(select.if_false()));
                editor.build_before(inst).select(select.condition(), if_true, if_false)
            }
            View::Phi(phi) => {
                let twin = editor.insert_phi(inst.ty().with_int_width(WIDTH), phi.block());
                for (operand, from) in phi.incoming() {
                    editor.add_incoming(twin, self.of(operand.value()), from);
                }
                **twin
            }
            View::Load(load) => self.compute_loaded(load, module, editor),
            _ => panic!("its choices are unknown"),
        }
    }

    fn compute_loaded(&mut self, load: Load<'ir>, module: Module<'ir>, editor: &mut Editor<'ir>) -> Value<'ir> {
        let lookup = Lookup::of(load, module).expect("its choices are known");
        let bases = self.known.fact(lookup.base()).few().expect("its choices are known");
        let build = editor.build_before(*load);
        let indexed_bytes = lookup.indexed_bytes(&build);
        // The load reads one of the entries, so the first needs no test.
        let mut twin = None;
        for &base in bases {
            for entry in lookup.entries(base).expect("its choices are known") {
                let number = self.of(entry.constant);
                let Some(so_far) = twin.filter(|&so_far| so_far != number) else {
                    twin = Some(number);
                    continue;
                };
                let is_base =
                    (bases.len() > 1).then(|| build.compare(Predicate::Eq, self.of(lookup.base()), self.of(base)));
                let is_index =
                    indexed_bytes.map(|bytes| build.compare(Predicate::Eq, bytes, bytes.ty().int(entry.indexed_bytes)));
                let test = is_base.into_iter().chain(is_index).reduce(|a, b| build.binary(Opcode::And, a, b));
                twin = Some(build.select(test.expect("something tells two entries apart"), number, so_far));
            }
        }
        twin.expect("it has several choices")
    }

    /// Passes the twins of parameters, and removes the stand-ins. Returns each function that another has replaced, and
    /// that other.
    pub fn finish(mut self, callers: &Callers<'ir>, editor: &mut Editor<'ir>) -> Vec<(Function<'ir>, Function<'ir>)> {
        // All the arguments are read before any parameter moves.
        let longer: Vec<_> =
            self.parameters_by_function().into_iter().map(|it| self.plan_longer(it, callers)).collect();
        let mut moved = Vec::new();
        for Longer { function, parameters, calls } in longer {
            let new = editor.append_parameters(function, &vec![function.int_type(WIDTH); parameters.len()]);
            moved.push((function, new));
            for (parameter, twin) in parameters.iter().zip(new.arguments().skip(function.arguments().len())) {
                editor.set_operand(self.stand_ins[&**parameter].source_use(), *twin);
            }
            for (call, further) in calls {
                editor.append_arguments(call, &further);
            }
        }
        for pointer in &self.pointers {
            let stand_in = self.stand_ins[pointer];
            editor.replace(*stand_in, stand_in.source());
        }
        moved
    }

    fn parameters_by_function(&self) -> Vec<Vec<Argument<'ir>>> {
        let mut groups: Vec<Vec<_>> = Vec::new();
        let mut group_of = FxHashMap::default();
        for parameter in self.pointers.iter().filter_map(|pointer| pointer.as_argument()) {
            let group = *group_of.entry(parameter.function()).or_insert(groups.len());
            groups.resize(group_of.len(), Vec::new());
            groups[group].push(parameter);
        }
        groups
    }

    fn plan_longer(&mut self, parameters: Vec<Argument<'ir>>, callers: &Callers<'ir>) -> Longer<'ir> {
        let function = parameters[0].function();
        let mut calls = Vec::new();
        for &call in callers.calls_of(function).expect("its callers are known") {
            let further = parameters.iter().map(|parameter| self.of(call.argument(parameter.position()).value()));
            calls.push((call, further.collect()));
        }
        Longer { function, parameters, calls }
    }
}

/// A function that gains a twin for each of `parameters`, and what each call passes for those.
struct Longer<'ir> {
    function: Function<'ir>,
    parameters: Vec<Argument<'ir>>,
    calls: Vec<(Call<'ir>, Vec<Value<'ir>>)>,
}

/// Its place does not matter, since it does not stay.
fn insert_stand_in<'ir>(pointer: Value<'ir>, editor: &mut Editor<'ir>) -> Freeze<'ir> {
    let function = pointer.as_inst().map(Inst::function).or(pointer.as_argument().map(Argument::function));
    let function = function.expect("a constant has only one choice");
    let frozen = editor.build_before(function.entry().terminator()).freeze(function.int_type(WIDTH).poison());
    match frozen.as_inst().map(Inst::view) {
        Some(View::Freeze(stand_in)) => stand_in,
        _ => panic!("a freeze never folds"),
    }
}
