//! Reads the module into nodes, edges and accesses. A pointer that an instruction uses in any way not named here leaks.

use once_cell::unsync::OnceCell;
use rustc_hash::FxHashMap;

use super::super::constants::Constants;
use super::super::rules::{Mode, Rules, Scope};
use super::super::summary::body_is_final;
use super::{Access, Action, Fact, Memory, Object, Origin};
use crate::analysis::calls::CallGraph;
use crate::analysis::values::Ranges;
use crate::domain::int::Sign;
use crate::domain::offsets::Offsets;
use crate::domain::space::{Pointer, Space};
use crate::ir::{Attribute, AttributeSlot, Call, Editor, Function, Inst, Intrinsic, Opcode, Value, ValueKind};

/// An initializer with more parts than this is not read.
const MOST_INITIAL_PARTS: usize = 4096;

struct Builder<'a, 'ir> {
    memory: Memory<'ir>,
    graph: &'a CallGraph<'ir>,
    editor: &'a Editor<'ir>,
    rules: Rules<'ir>,
    constants: Constants<'ir>,
    /// Where each variable, and each constant offset from one, points.
    places: FxHashMap<Value<'ir>, (u32, Offsets)>,
    ranges: OnceCell<Ranges<'ir>>,
}

fn is_pointer(value: Value<'_>) -> bool {
    value.ty().is_pointer()
}

impl<'ir> Builder<'_, 'ir> {
    fn add_object(&mut self, object: Value<'ir>, escape: Option<Value<'ir>>) -> (u32, Offsets) {
        let (parent, size) =
            (self.memory.objects.len() as u32, self.rules.module.object_size(object).unwrap_or(u64::MAX));
        let scope = if object.is_constant() { self.rules.scope_of_variable(object) } else { Scope::Thread };
        self.memory.objects.push(Object { parent, size, scope, escape });
        (parent, Offsets::ZERO)
    }

    /// The node of an argument, an instruction, or a function's result.
    fn node(&mut self, value: Value<'ir>) -> u32 {
        if let Some(&node) = self.memory.of_values.get(&value) {
            return node;
        }
        let node = self.memory.add_node(Fact::NOTHING);
        self.memory.of_values.insert(value, node);
        node
    }

    fn constant(&mut self, constant: Value<'ir>, at: Value<'ir>, otherwise: Origin<'ir>) -> u32 {
        let pointer = if self.rules.is_flat(constant) {
            self.constants.fact(constant, &self.rules)
        } else {
            self.rules.widened(constant)
        };
        let place = self.places.get(&constant).copied();
        let origin =
            if pointer.is_any() { Some(otherwise) } else { pointer.single_space().map(|space| Origin::In(space, at)) };
        let is_nowhere =
            constant.is_undef_or_poison() || (constant.is_zero() && self.rules.is_flat(constant) && !pointer.is_any());
        self.memory.add_node(Fact {
            pointer,
            origins: [origin, None],
            place,
            is_elsewhere: place.is_none() && !is_nowhere,
        })
    }

    fn operand(&mut self, user: Inst<'ir>, index: usize) -> u32 {
        let pointer = user.operand(index);
        if !pointer.is_constant() {
            return self.node(pointer);
        }
        let node = self.constant(pointer, *user, Origin::Opaque(user));
        self.memory.of_constants.insert((user, pointer), node);
        node
    }

    fn pass_on(&mut self, user: Inst<'ir>, index: usize, to: Value<'ir>) {
        let edge = (self.operand(user, index), self.node(to));
        self.memory.edges.push(edge);
    }

    fn leak(&mut self, user: Inst<'ir>, index: usize) {
        if is_pointer(user.operand(index)) {
            let node = self.operand(user, index);
            self.memory.leaks.push((node, *user));
        }
    }

    fn access(&mut self, user: Inst<'ir>, index: usize, length: Option<u64>, action: Action) {
        let address = self.operand(user, index);
        self.memory.accesses.push(Access { at: *user, address, length, action });
        if user.is_volatile() {
            self.memory.leaks.push((address, *user));
        }
    }

    /// Gives a value the space that its type, a cast or the target's conventions fix, if they do.
    fn set_own_space(&mut self, value: Value<'ir>, at: Value<'ir>) {
        let own = match value.operator() {
            _ if !self.rules.is_flat(value) => Some(self.rules.widened(value)),
            Some(Opcode::AddrSpaceCast) => Some(self.rules.widened(value.operand(0))),
            _ => self.rules.assumed(value),
        };
        if let Some(pointer) = own {
            let node = self.node(value);
            let node = &mut self.memory.nodes[node as usize];
            let origin =
                pointer.single_space().map(|space| Origin::In(space, at)).or(value.as_inst().map(Origin::Opaque));
            (node.fact.pointer, node.fact.origins, node.has_own_space) = (pointer, [origin, None], true);
        }
    }

    fn set(&mut self, value: Value<'ir>, fact: Fact<'ir>) {
        let node = self.node(value);
        self.memory.nodes[node as usize].fact = fact;
    }

    fn set_object(&mut self, object: Value<'ir>, escape: Option<Value<'ir>>, origin: Origin<'ir>) {
        let place = Some(self.add_object(object, escape));
        self.set(object, Fact { place, is_elsewhere: false, ..Fact::unknown(origin) });
    }

    fn gep_shift(&self, gep: Value<'ir>) -> (Offsets, bool) {
        let may_wrap = !gep.is_inbounds_gep();
        let Some((fixed, scales)) = self.rules.module.gep_scales(gep) else { return (Offsets::ANY, true) };
        let start = Offsets::multiples(1, (fixed as i64).into(), (fixed as i64).into(), may_wrap);
        let shift = scales.iter().enumerate().filter(|&(_, &scale)| scale != 0).fold(start, |sum, (index, &scale)| {
            let counts = match (gep.operand(index).as_unsigned(), gep.as_inst()) {
                (Some(count), _) => {
                    gep.operand(index).ty().int_width().map(|width| [Sign::Signed.read(count, width); 2])
                }
                (_, Some(gep)) => {
                    let view = self
                        .ranges
                        .get_or_init(|| Ranges::new(gep.function(), self.editor))
                        .of(gep, index)
                        .map(|int| int.view(Sign::Signed));
                    let least = if !may_wrap && gep.flags().no_unsigned_wrap { 0 } else { i128::MIN };
                    view.map(|view| [view.low.max(least), view.high.max(least)])
                }
                _ => None,
            };
            sum.plus(
                counts.map_or(Offsets::ANY, |[low, high]| Offsets::multiples(scale, low, high, may_wrap)),
                may_wrap,
            )
        });
        (shift, may_wrap)
    }

    fn derive(
        &mut self,
        inst: Inst<'ir>,
        operands: std::ops::Range<usize>,
        adds: Pointer,
        shift: Option<(Offsets, bool)>,
    ) {
        operands.for_each(|index| self.pass_on(inst, index, *inst));
        let node = self.node(*inst);
        let node = &mut self.memory.nodes[node as usize];
        (node.fact.pointer, node.shift) = (adds, shift);
    }

    fn call(&mut self, call: Call<'ir>) -> bool {
        let length = || call.operand(2).as_unsigned();
        match call.intrinsic() {
            Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd => {}
            Intrinsic::PtrMask if is_pointer(**call) => {
                self.derive(*call, 0..1, Pointer::MASKED, Some((Offsets::ANY, true)))
            }
            Intrinsic::Memcpy | Intrinsic::MemcpyInline | Intrinsic::Memmove if !call.is_volatile() => {
                let source = self.operand(*call, 1);
                self.access(*call, 0, length(), Action::CopyFrom(source));
            }
            Intrinsic::Memset | Intrinsic::MemsetInline => {
                let is_null = call.operand(1).is_zero() && !self.rules.null().is_any();
                self.access(*call, 0, length(), if is_null { Action::Zero } else { Action::Write });
            }
            Intrinsic::None if call.opaquely_copied().is_some_and(is_pointer) => {
                self.derive(*call, 0..1, Pointer::NOWHERE, None)
            }
            Intrinsic::Other if self.rules.target.predicated_space(**call).is_some() => {}
            _ => {
                let member = self.graph.callee(call).map(|callee| &self.graph.members[callee]);
                let Some(callee) = member
                    .filter(|member| body_is_final(member) && call.bundle_count() == 0)
                    .map(|member| member.function)
                else {
                    // The callee may be a member all the same, and must then expect anything.
                    member
                        .into_iter()
                        .flat_map(|member| member.function.arguments())
                        .filter(|argument| is_pointer(**argument))
                        .for_each(|argument| {
                            let edge =
                                (self.memory.add_node(Fact::unknown(Origin::Opaque(*call))), self.node(*argument));
                            self.memory.edges.push(edge);
                        });
                    member.into_iter().for_each(|member| {
                        let result = self.node(*member.function);
                        self.memory.leaks.push((result, **call));
                    });
                    return false;
                };
                for argument in callee.arguments().filter(|argument| is_pointer(**argument)) {
                    if call.has_attribute(AttributeSlot::Parameter(argument.position()), Attribute::ByVal) {
                        let (action, length) = (
                            Action::CopyFrom(self.operand(*call, argument.position())),
                            self.rules.module.object_size(*argument),
                        );
                        let address = self.node(*argument);
                        self.memory.accesses.push(Access { at: **call, address, length, action });
                    } else {
                        self.pass_on(*call, argument.position(), *argument);
                    }
                }
                (callee.arguments().len()..call.argument_count()).for_each(|index| self.leak(*call, index));
                if is_pointer(**call) {
                    let edge = (self.node(*callee), self.node(**call));
                    self.memory.edges.push(edge);
                }
            }
        }
        true
    }

    fn instruction(&mut self, inst: Inst<'ir>) {
        use Opcode::*;
        let is_followed = |value| is_pointer(value) && self.rules.is_flat(value);
        let size = |value: Value<'ir>| self.rules.module.store_size(value.ty());
        let gives_pointer = is_pointer(*inst);
        let is_understood = match inst.opcode() {
            Load if is_followed(*inst) => {
                let result = self.node(*inst);
                self.access(inst, 0, Some(self.memory.width), Action::Load(result));
                true
            }
            Store if is_followed(inst.operand(0)) => {
                let value = self.operand(inst, 0);
                self.access(inst, 1, Some(self.memory.width), Action::Store(value));
                true
            }
            Load => {
                self.access(inst, 0, size(*inst), Action::Read);
                gives_pointer.then(|| self.set(*inst, Fact::unknown(Origin::Opaque(inst))));
                true
            }
            Store => {
                let is_null = inst.operand(0).is_zero() && !self.rules.null().is_any();
                self.access(inst, 1, size(inst.operand(0)), if is_null { Action::Zero } else { Action::Write });
                self.leak(inst, 0);
                true
            }
            AtomicRMW | AtomicCmpXchg if inst.operand(1).ty().address_space().is_none() => {
                let length = size(inst.operand(1));
                [Action::Read, Action::Write].into_iter().for_each(|action| self.access(inst, 0, length, action));
                true
            }
            Alloca => {
                self.set_object(*inst, None, Origin::Opaque(inst));
                true
            }
            GetElementPtr if gives_pointer && !inst.operand(0).is_zero() => {
                self.derive(
                    inst,
                    0..1,
                    if inst.is_inbounds_gep() { Pointer::NOWHERE } else { Pointer::STRAY },
                    Some(self.gep_shift(*inst)),
                );
                true
            }
            PHI | Select | AddrSpaceCast if gives_pointer => {
                self.derive(inst, super::super::flow::pointer_operands(inst), Pointer::NOWHERE, None);
                true
            }
            Ret if inst.operand_count() == 1 && is_pointer(inst.operand(0)) => {
                self.pass_on(inst, 0, *inst.function());
                true
            }
            Call => self.call(inst.as_call().expect("it is a call")),
            opcode => opcode == ICmp,
        };
        if !is_understood {
            (0..inst.operand_count()).for_each(|index| self.leak(inst, index));
            gives_pointer.then(|| self.set(*inst, Fact::unknown(Origin::Opaque(inst))));
        }
        if gives_pointer {
            self.set_own_space(*inst, *inst);
        }
    }

    fn function(&mut self, function: Function<'ir>, has_unknown_callers: bool) {
        for argument in function.arguments().filter(|argument| is_pointer(**argument)) {
            let origin = Origin::Argument(*argument);
            if argument.has_attribute(Attribute::ByVal) {
                self.set_object(*argument, has_unknown_callers.then_some(*argument), origin);
            } else if has_unknown_callers {
                self.set(*argument, Fact::unknown(origin));
            }
            self.set_own_space(*argument, *function);
        }
        if has_unknown_callers {
            let result = self.node(*function);
            self.memory.leaks.push((result, *function));
        }
        function.instructions().for_each(|inst| self.instruction(inst));
    }

    /// Notes where the variable and its constant offsets point. It escapes if anything else that is not seen uses them.
    fn variable(&mut self, variable: Value<'ir>, is_own: bool) {
        let start = self.add_object(variable, (!is_own).then_some(variable));
        let mut pending = vec![(variable, start.1)];
        while let Some((constant, offsets)) = pending.pop() {
            self.places.insert(constant, (start.0, offsets));
            for user in constant.uses().into_iter().map(|site| site.user) {
                match (user.as_inst(), user.operator()) {
                    (Some(inst), _) if self.graph.contains(inst.function()) => {}
                    (None, Some(Opcode::AddrSpaceCast)) if is_pointer(user) => pending.push((user, offsets)),
                    (None, Some(Opcode::GetElementPtr)) if is_pointer(user) => {
                        let (shift, may_wrap) = self.gep_shift(user);
                        pending.push((user, offsets.plus(shift, may_wrap)));
                    }
                    _ => self.memory.objects[start.0 as usize].escape = Some(variable),
                }
            }
        }
    }

    fn initialize(&mut self, variable: Value<'ir>, initial: Value<'ir>) {
        let (object, module) = (self.places[&variable].0, self.rules.module);
        let (mut pending, mut parts) = (vec![(initial, 0)], 0);
        while let Some((part, offset)) = pending.pop() {
            let is_composite = matches!(part.kind(), ValueKind::ConstantStruct | ValueKind::ConstantArray);
            parts += part.operand_count();
            let action = match part {
                _ if part.is_undef_or_poison() => continue,
                _ if is_composite && parts <= MOST_INITIAL_PARTS => {
                    pending.extend(
                        part.operands()
                            .zip(0..)
                            .map(|(field, index)| (field, offset + module.offset_of(part.ty(), index))),
                    );
                    continue;
                }
                _ if is_pointer(part) && self.rules.is_flat(part) => {
                    Action::Store(self.constant(part, variable, Origin::Overwritten(variable)))
                }
                _ if part.is_zero() && !self.rules.null().is_any() => Action::Zero,
                _ => Action::Write,
            };
            let place = Some((object, Offsets::multiples(1, offset.into(), offset.into(), false)));
            let address = self.memory.add_node(Fact { place, ..Fact::NOTHING });
            self.memory.accesses.push(Access { at: variable, address, length: module.store_size(part.ty()), action });
        }
    }
}

pub fn build<'ir>(graph: &CallGraph<'ir>, mode: Mode, editor: &Editor<'ir>) -> Option<Memory<'ir>> {
    let rules = Rules::new(graph.members.first()?.function, editor, mode)?;
    let (nodes, edges, objects, accesses, leaks, of_values, of_constants) = Default::default();
    let width = u64::from(rules.module.pointer_width(rules.flat) / 8);
    let memory = Memory { rules, width, nodes, edges, objects, accesses, leaks, of_values, of_constants };
    let (constants, places, ranges) = Default::default();
    let mut builder = Builder { memory, graph, editor, rules, constants, places, ranges };
    let variables: Vec<_> =
        rules.module.globals().map(|global| (*global, global.initial_value().filter(|_| global.is_local()))).collect();
    variables.iter().for_each(|&(variable, initial)| builder.variable(variable, initial.is_some()));
    variables
        .into_iter()
        .for_each(|(variable, initial)| initial.into_iter().for_each(|initial| builder.initialize(variable, initial)));
    for member in graph.members.iter().rev() {
        (builder.rules, builder.ranges) = (Rules::new(member.function, editor, mode)?, OnceCell::new());
        let least_scope = |rules: Rules<'ir>| rules.scope_of_narrow_form(Space::Any);
        if least_scope(builder.rules) < least_scope(builder.memory.rules) {
            builder.memory.rules = builder.rules;
        }
        builder.function(member.function, member.has_unknown_callers);
    }
    Some(builder.memory)
}
