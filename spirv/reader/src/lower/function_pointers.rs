//! Pointers to functions, and calls through them.
//!
//! Such a call has only its operands to go by, so every function whose address is taken has the convention of one that
//! other modules see.

use rustc_hash::FxHashSet;
use spirv::FunctionParameterAttribute;

use super::globals::{Candidate, Demand, Demands};
use super::handler::Operation;
use super::ids::Object;
use super::kinds::{Kind, Ty};
use super::lowering::Lowering;
use super::signatures::{Role, Signature};
use crate::error::Result;
use crate::llvm::{Attribute, Called, Slot, Type, Value};
use crate::target::Space;

pub const NARROW_ADDRESS: &str =
    "the target's private and local pointers are too narrow for a function's address; it needs CodeSectionINTEL";

/// The generator's number in a module from LLVM's own back end.
const LLVM_BACK_END: u16 = 43;

fn demands_of(signature: &Signature) -> Demands {
    let alignment = |of| {
        signature.attributes.iter().find_map(|(slot, attribute)| match *attribute {
            Attribute::Number("align", bytes) if *slot == of => Some(bytes as u32),
            _ => None,
        })
    };
    let demands = signature.attributes.iter().filter_map(|(slot, attribute)| {
        let Slot::Parameter(position) = *slot else { return None };
        match *attribute {
            Attribute::Type("byval", _) => Some((position, Demand::Copy(alignment(*slot)))),
            Attribute::Type("sret", _) => Some((position, Demand::Result)),
            Attribute::Flag(name @ ("zeroext" | "signext")) => Some((position, Demand::Extension(name))),
            _ => None,
        }
    });
    demands.collect()
}

/// Which arguments are copies, and which is the place of the result, whatever their alignments.
fn memory_roles(demands: &Demands) -> Demands {
    let roles = demands.iter().filter_map(|&(position, demand)| match demand {
        Demand::Copy(_) => Some((position, Demand::Copy(None))),
        Demand::Result => Some((position, demand)),
        Demand::Extension(_) => None,
    });
    roles.collect()
}

impl Candidate<'_> {
    fn demand(&self, position: u32) -> Option<Demand> {
        self.demands.iter().find(|(at, _)| *at == position).map(|&(_, demand)| demand)
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn points_to_function(&self, pointer: Ty<'a>) -> bool {
        pointer.pointee().and_then(|id| self.ty(id)).is_ok_and(|pointee| matches!(pointee.kind, Kind::Function { .. }))
    }

    /// A constant is judged once it is known to be used: a list of constructors takes the function out of its casts.
    pub(super) fn expect_room_for_code(&self, pointer: Ty<'a>) -> Result<()> {
        let space = pointer.space().unwrap_or(Space::Generic);
        ensure!(self.family().stored_space(space) == space, "{NARROW_ADDRESS}");
        Ok(())
    }

    /// Constants come before functions, so this is a placeholder until the end.
    pub(super) fn address_of_function(&mut self, function: u32) -> Result<Value<'a>> {
        if let Some(&placeholder) = self.function_pointers.placeholders.get(&function) {
            return Ok(placeholder);
        }
        let placeholder = self.module.placeholder()?;
        self.function_pointers.placeholders.insert(function, placeholder);
        Ok(placeholder)
    }

    pub(super) fn constant_function_pointer(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let function = it.operands.word()?;
        ensure!(self.source.function_ids.contains(&function), "%{function} is not a function");
        let address = self.address_of_function(function)?;
        self.cast_pointer(address, it.ty.llvm)
    }

    pub(super) fn resolve_function_pointers(&self) -> Result<()> {
        for (&function, &placeholder) in &self.function_pointers.placeholders {
            self.module.replace(placeholder, self.functions[self.function_index(function)?].callee.function);
        }
        Ok(())
    }

    /// Notes what a function whose address is taken needs of a call. Only a signature that nothing else has fixed
    /// `is_ours`: that function extends its narrow integers itself, so that no call has to know their signs.
    pub(super) fn prepare_for_pointers(&mut self, signature: &mut Signature<'a>, ty: u32, is_ours: bool) -> Result<()> {
        if is_ours {
            let is_extension = |attribute: &Attribute| matches!(attribute, Attribute::Flag("zeroext" | "signext"));
            signature.attributes.retain(|(slot, attribute)| *slot == Slot::Result || !is_extension(attribute));
        }
        signature.builds_result_in_place = self.function_pointers.may_lead_to_cxx;
        let Kind::Function { result, parameters } = self.ty(ty)?.kind else { bail!("%{ty} is not a function type") };
        let candidate = Candidate { result, parameters, demands: demands_of(signature) };
        let of_type = self.function_pointers.candidates.entry(ty).or_default();
        if !of_type.contains(&candidate) {
            of_type.push(candidate);
        }
        Ok(())
    }

    /// Whether the types of each pair have one structure. A module may define a type twice, and a struct may point to
    /// itself.
    fn are_alike(&self, mut pending: Vec<(u32, u32)>) -> bool {
        let mut seen = FxHashSet::default();
        while let Some(pair) = pending.pop() {
            if pair.0 == pair.1 || !seen.insert(pair) {
                continue;
            }
            let (Ok(one), Ok(other)) = (self.ty(pair.0), self.ty(pair.1)) else { return false };
            let mut compare = |these: &[u32], those: &[u32]| {
                pending.extend(these.iter().copied().zip(those.iter().copied()));
                these.len() == those.len()
            };
            let may_be_alike = match (one.kind, other.kind) {
                (Kind::Array(this), Kind::Array(that)) => {
                    one.llvm.part_count() == other.llvm.part_count() && compare(&[this], &[that])
                }
                (Kind::Struct { members: these, packed, .. }, Kind::Struct { members: those, .. }) => {
                    packed == other.llvm.is_packed() && compare(these, those)
                }
                (Kind::Pointer { space, pointee: this }, Kind::Pointer { space: other_space, pointee: that }) => {
                    space == other_space && compare(this.as_slice(), that.as_slice())
                }
                (Kind::Function { result: this, parameters: these }, Kind::Function { result, parameters }) => {
                    compare(&[this], &[result]) && compare(these, parameters)
                }
                (Kind::Image(this), Kind::Image(that)) | (Kind::SampledImage(this), Kind::SampledImage(that)) => {
                    this.numbers() == that.numbers()
                }
                (Kind::Pipe(this), Kind::Pipe(that)) => this == that,
                (Kind::Handle(this), Kind::Handle(that)) => this.op == that.op,
                (Kind::Void, Kind::Void) => true,
                (Kind::Scalar, Kind::Scalar) | (Kind::Vector(_), Kind::Vector(_)) => one.llvm == other.llvm,
                _ => false,
            };
            if !may_be_alike {
                return false;
            }
        }
        true
    }

    fn has_type(&self, candidate: &Candidate, result: u32, parameters: &[u32]) -> bool {
        // LLVM's pointers have no pointee, so its producers guess one, except where an attribute states it.
        let guesses = self.source.is_from_llvm_spirv() || self.source.generator.0 == LLVM_BACK_END;
        let space = |id| self.ty(id).and_then(Ty::space).ok();
        let differ_by_a_guess = |(one, other)| guesses && space(one).is_some() && space(one) == space(other);
        let stated = (0..).map(|position| candidate.demand(position).is_some());
        let pairs = candidate.parameters.iter().copied().zip(parameters.iter().copied()).zip(stated);
        let pairs = pairs.chain([((candidate.result, result), false)]);
        let binding = pairs.filter(|&(pair, is_stated)| is_stated || !differ_by_a_guess(pair));
        candidate.parameters.len() == parameters.len() && self.are_alike(binding.map(|(pair, _)| pair).collect())
    }

    /// Producers leave out casts, so a function may have the type of the pointer, or only that of the operands.
    fn candidates(&mut self, pointer: Object<'a>, result: u32, arguments: &[Object<'a>]) -> Vec<Candidate<'a>> {
        let types: Vec<_> = [pointer.ty, result].into_iter().chain(arguments.iter().map(|one| one.ty)).collect();
        if let Some(suited) = self.function_pointers.suited.get(&types) {
            return suited.clone();
        }
        let pointee = self.pointee(pointer).ok().map(|ty| ty.kind);
        let suits = |candidate: &&Candidate| match pointee {
            _ if candidate.parameters.len() != arguments.len() => false,
            Some(Kind::Function { result, parameters }) if self.has_type(candidate, result, parameters) => true,
            _ => self.has_type(candidate, result, &types[2..]),
        };
        let suited: Vec<_> = self.function_pointers.candidates.values().flatten().filter(suits).cloned().collect();
        self.function_pointers.suited.insert(types, suited.clone());
        suited
    }

    /// `None` where the producer leaves them to the functions that the pointer may lead to. llvm-spirv never does.
    fn stated_demands(&self, call: u32) -> Option<Demands> {
        use FunctionParameterAttribute::*;
        let given = self.source.decorations.argument_attributes.get(&call);
        let demand = |&(position, number): &(u32, u32)| match FunctionParameterAttribute::from_u32(number)? {
            ByVal => Some((position, Demand::Copy(None))),
            Sret => Some((position, Demand::Result)),
            Zext => Some((position, Demand::Extension("zeroext"))),
            Sext => Some((position, Demand::Extension("signext"))),
            _ => None,
        };
        let mut demands: Demands = given.into_iter().flatten().filter_map(demand).collect();
        demands.sort_by_key(|&(position, _)| position);
        demands.dedup();
        (given.is_some() || self.source.is_from_llvm_spirv()).then_some(demands)
    }

    /// The alignment of a copy decides where it lies among the arguments, so the call must have the callee's.
    fn copy_alignment(&self, candidates: &[Candidate], position: u32, contents: Type<'a>) -> Result<Option<u32>> {
        let natural = self.module.alignment_of(contents)?;
        let mut stated = candidates.iter().map(|candidate| match candidate.demand(position) {
            Some(Demand::Copy(alignment)) => alignment,
            _ => None,
        });
        let first = stated.next().flatten();
        ensure!(
            stated.all(|other| other.unwrap_or(natural) == first.unwrap_or(natural)),
            "the functions that it may call differ in the Alignment of the ByVal argument {position}"
        );
        Ok(first)
    }

    fn call_attributes(
        &self,
        call: u32,
        arguments: &[Object<'a>],
        mut candidates: Vec<Candidate<'a>>,
    ) -> Result<Vec<(Slot, Attribute<'a>)>> {
        let stated = self.stated_demands(call);
        let of_first = || candidates.first().map(|first| memory_roles(&first.demands)).unwrap_or_default();
        let mut demands = stated.clone().unwrap_or_else(of_first);
        let (roles, count) = (memory_roles(&demands), candidates.len());
        candidates.retain(|candidate| memory_roles(&candidate.demands) == roles);
        ensure!(
            stated.is_some() || candidates.len() == count,
            "the functions that it may call differ in ByVal or Sret, and it has no ArgumentAttributeINTEL"
        );
        // An extension does no harm to a function that needs none.
        let stated_count = demands.len();
        for &(position, demand) in candidates.iter().flat_map(|candidate| &candidate.demands) {
            match demands.iter().position(|&(at, _)| at == position) {
                None => demands.push((position, demand)),
                Some(index) => {
                    ensure!(
                        index < stated_count || demands[index].1 == demand,
                        "the imports that it may call differ in Sext and Zext, and it has no ArgumentAttributeINTEL"
                    );
                }
            }
        }
        let mut attributes = Vec::new();
        for (position, demand) in demands {
            let Some(&argument) = arguments.get(position as usize) else { bail!("it has no argument {position}") };
            let contents = || {
                let pointer = candidates.first().map_or(argument.ty, |first| first.parameters[position as usize]);
                let contents = self.ty(self.ty(pointer)?.pointee()?)?.stored;
                contents.expect_sized().map(|()| contents)
            };
            let mut add = |attribute| attributes.push((Slot::Parameter(position), attribute));
            match demand {
                Demand::Copy(_) => {
                    add(Attribute::Type("byval", contents()?));
                    if let Some(bytes) = self.copy_alignment(&candidates, position, contents()?)? {
                        add(Attribute::Number("align", bytes.into()));
                    }
                }
                Demand::Result => add(Attribute::Type("sret", contents()?)),
                Demand::Extension(name) => add(Attribute::Flag(name)),
            }
        }
        Ok(attributes)
    }

    pub(super) fn call_pointer(&mut self, it: &mut Operation<'a, '_>) -> Result<Value<'a>> {
        let pointer = self.next_object(it.operands)?;
        self.expect_room_for_code(self.ty(pointer.ty)?)?;
        let address = self.cast_pointer(pointer.value, self.pointer_type(self.family().code_space()))?;
        let arguments = it.operands.rest().iter().map(|&id| self.object(id)).collect::<Result<Vec<_>>>()?;
        let values: Vec<_> = arguments.iter().map(|argument| argument.value).collect();
        let mut signature = Signature::of(&values, it.ty.llvm);
        signature.builds_result_in_place = self.function_pointers.may_lead_to_cxx;
        let candidates = self.candidates(pointer, it.type_id, &arguments);
        signature.attributes = self.call_attributes(it.id, &arguments, candidates)?;
        // It may lead to a barrier.
        signature.attributes.push((Slot::Function, Attribute::Flag("convergent")));
        self.body.is_convergent = true;
        let shape = self.shape(&signature, Role::External)?;
        self.call_in_shape(Called::through(address, shape.ty, self.family().convention(false))?, &shape, &values)
    }
}
