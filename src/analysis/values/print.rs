//! What the analysis knows, as text: the output of `print<ferrule-values>`. `docs/sccp.md` describes it.

use std::fmt::{self, Display, Formatter};

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Body, RefinedUse};
use super::fact::Fact;
use super::graph::Values;
use super::ids::NodeId;
use super::node::Part;
use crate::domain::address::Address;
use crate::ir::{Block, Function, Inst, Module, Opcode, Type, Value, ValueKind};

pub struct Report<'a, 'ir>(pub &'a Values<'ir>);

impl Display for Report<'_, '_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let values = self.0;
        let mut printer = Printer { values, names: Names::of_module(values.module()), out };
        for variable in values.variables() {
            let name = printer.names.of(*variable.global);
            writeln!(printer.out, "variable {name} is {}", printer.describe(values.fact(variable.merge)))?;
        }
        for (id, body) in &values.bodies {
            printer.function(body, values.interfaces.get(id).and_then(|interface| interface.result))?;
        }
        Ok(())
    }
}

/// Names values as LLVM's printer does, which would number the whole function again for each that it is asked for.
struct Names<'ir> {
    numbers: FxHashMap<Value<'ir>, usize>,
}

impl<'ir> Names<'ir> {
    fn of_module(module: Module<'ir>) -> Self {
        let mut names = Self { numbers: FxHashMap::default() };
        names.number(module.globals().map(|global| *global).chain(module.functions().map(|function| *function)));
        names
    }

    fn add_function(&mut self, function: Function<'ir>) {
        let results = |block: Block<'ir>| block.instructions().map(|inst| *inst).filter(|inst| !inst.ty().is_void());
        let blocks = function.blocks().flat_map(|block| std::iter::once(*block).chain(results(block)));
        self.number(function.arguments().map(|argument| *argument).chain(blocks));
    }

    fn number(&mut self, values: impl Iterator<Item = Value<'ir>>) {
        self.numbers.extend(values.filter(|value| value.name().is_empty()).zip(0..));
    }

    fn of(&self, value: Value<'ir>) -> String {
        let sigil = if value.is_constant() { '@' } else { '%' };
        let name = value.name();
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-$._".contains(letter);
        match self.numbers.get(&value) {
            Some(number) => format!("{sigil}{number}"),
            None if name.chars().all(is_plain) && !name.starts_with(|first: char| first.is_ascii_digit()) => {
                format!("{sigil}{name}")
            }
            None => format!("{sigil}{name:?}"),
        }
    }

    /// An instruction with no result goes by its opcode.
    fn of_user(&self, user: Inst<'ir>) -> String {
        match user.opcode() {
            _ if !user.ty().is_void() => self.of(*user),
            _ if user.as_branch().is_some() => "br".to_owned(),
            Opcode::Ret => "ret".to_owned(),
            opcode => format!("{opcode:?}").to_lowercase(),
        }
    }
}

/// What is known of one function, filed under what it is printed with.
struct Index<'ir> {
    first_nodes: FxHashMap<Value<'ir>, NodeId>,
    refined_uses: FxHashMap<Inst<'ir>, Vec<RefinedUse<'ir>>>,
    live_blocks: FxHashSet<Block<'ir>>,
    untaken_successors: FxHashMap<Block<'ir>, Vec<Block<'ir>>>,
}

impl<'ir> Index<'ir> {
    fn new(values: &Values<'ir>, body: &Body<'ir>) -> Self {
        // A call may have two nodes. The later is the one that its users read.
        let first_parts =
            values.definitions(body).filter(|&id| matches!(values.node(id).part, Part::Whole | Part::Field(0)));
        let first_nodes = first_parts.map(|id| (values.node(id).value, id)).collect();
        let mut refined_uses = FxHashMap::<_, Vec<_>>::default();
        for &refined in body.refined_uses() {
            refined_uses.entry(refined.operand.inst()).or_default().push(refined);
        }
        let untaken_successors = values
            .decisions(body)
            .map(|decision| (decision.terminator().block(), values.untaken_successors(&decision).collect()))
            .collect();
        Self { first_nodes, refined_uses, live_blocks: values.live_blocks(body).collect(), untaken_successors }
    }

    fn first_node(&self, value: Value<'ir>) -> Option<NodeId> {
        self.first_nodes.get(&value).copied()
    }
}

struct Printer<'a, 'out, 'ir> {
    values: &'a Values<'ir>,
    names: Names<'ir>,
    out: &'a mut Formatter<'out>,
}

impl<'ir> Printer<'_, '_, 'ir> {
    fn function(&mut self, body: &Body<'ir>, result: Option<NodeId>) -> fmt::Result {
        let function = body.function;
        if !self.values.is_called(body) {
            return writeln!(self.out, "function {} never runs", self.names.of(*function));
        }
        writeln!(self.out, "function {}", self.names.of(*function))?;
        self.names.add_function(function);
        let index = Index::new(self.values, body);
        self.value("result", function.result_type(), result)?;
        for argument in function.arguments() {
            self.value(&self.names.of(*argument), argument.ty(), index.first_node(*argument))?;
        }
        for block in function.blocks() {
            self.block(block, &index)?;
        }
        Ok(())
    }

    fn block(&mut self, block: Block<'ir>, index: &Index<'ir>) -> fmt::Result {
        if !index.live_blocks.contains(&block) {
            return writeln!(self.out, "  block {} never runs", self.names.of(*block));
        }
        writeln!(self.out, "  block {}", self.names.of(*block))?;
        for inst in block.instructions() {
            self.conditions_at(inst, index)?;
            self.value(&format!("  {}", self.names.of(*inst)), inst.ty(), index.first_node(*inst))?;
        }
        for &to in index.untaken_successors.get(&block).into_iter().flatten() {
            writeln!(self.out, "    edge to {} never runs", self.names.of(*to))?;
        }
        Ok(())
    }

    /// A line for each part of a value.
    fn value(&mut self, name: &str, ty: Type<'ir>, first_node: Option<NodeId>) -> fmt::Result {
        for part in Part::all(ty) {
            let fact = self.describe(self.values.fact(first_node.map(|first| part.node(first))));
            match part {
                Part::Whole => writeln!(self.out, "  {name} is {fact}")?,
                Part::Field(field) => writeln!(self.out, "  {name} field {field} is {fact}")?,
            }
        }
        Ok(())
    }

    /// A line for each value of which more is known at this user than where it is defined.
    fn conditions_at(&mut self, user: Inst<'ir>, index: &Index<'ir>) -> fmt::Result {
        let mut seen = FxHashSet::default();
        for refined in index.refined_uses.get(&user).into_iter().flatten() {
            let value = refined.operand.value();
            let fact = self.values.fact(refined.node);
            if seen.insert(value) && fact != self.values.fact(index.first_node(value)) {
                let (user, name) = (self.names.of_user(user), self.names.of(value));
                writeln!(self.out, "    at {user}, {name} is {}", self.describe(fact))?;
            }
        }
        Ok(())
    }

    fn describe(&self, fact: Fact<'ir>) -> String {
        match fact {
            Fact::Nothing => "poison or never computed".to_owned(),
            Fact::Undef => "undef".to_owned(),
            Fact::OrUndef(_) | Fact::IntOrUndef(_) => format!("{}, or undef", self.describe(fact.if_defined())),
            Fact::Constant(constant) => self.describe_constant(constant),
            Fact::Int(truth) if truth.width() == 1 => truth.contains(1).to_string(),
            Fact::Int(int) => int.to_string(),
            Fact::Wide(wide) => wide.to_string(),
            Fact::Address(address) => describe_address(address),
            Fact::Anything => "unknown".to_owned(),
        }
    }

    fn describe_constant(&self, constant: Value<'ir>) -> String {
        use ValueKind::*;
        match constant.kind() {
            // LLVM would print the whole definition.
            Function | GlobalVariable | GlobalAlias | GlobalIFunc => self.names.of(constant),
            _ => constant.text(),
        }
    }
}

fn describe_address(address: Address) -> String {
    let bits = address.bits();
    let modulus = 1u64 << bits.known_low();
    match (address.is_non_null, bits.ones) {
        _ if modulus == 1 => "not null".to_owned(),
        (true, 0) => format!("not null, and aligned to {modulus}"),
        (false, 0) => format!("aligned to {modulus}"),
        (_, remainder) => format!("at {remainder} modulo {modulus}"),
    }
}
