//! The solver's state, and the steps that change it.

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

use super::agenda::Agenda;
use super::constants::Constants;
use super::sources::{Carried, Sources};
use super::storage::{Bytes, Cell, Storage};
use crate::analysis::calls::{CallGraph, MemberId};
use crate::domain::gpu;
use crate::domain::offsets::Extent;
use crate::ir::{Arch, Argument, Call, Function, Inst, Use, Value};
use crate::passes::infer_as::memory::{MOST_COPIED_SLOTS, Memory};
use crate::passes::infer_as::rules::Rules;
use crate::passes::infer_as::sight::{Blame, Callee, library};

pub struct Solver<'a, 'ir> {
    pub graph: &'a CallGraph<'ir>,
    pub memory: &'a Memory<'ir>,
    pub rules: Rules<'ir>,
    /// The sources whose flat addresses are not global ones.
    pub windows: Sources,
    pub storage: Storage,
    pub constants: Constants<'ir>,
    /// Where a short-lived address gets out of each function, or it calls something unseen.
    pub breaches: Blame<'ir>,
    /// Where an address gets out that may come back in any launch: one of constant memory, or one in an initializer.
    pub lasting_leak: Option<Value<'ir>>,
    /// Of arguments and instructions. Most carry nothing, and are not here.
    facts: FxHashMap<Value<'ir>, Carried>,
    /// Of what each function returns.
    pub results: FxHashMap<Value<'ir>, Carried>,
    pub agenda: Agenda<'ir>,
    families: PrimaryMap<MemberId, MemberId>,
    callees: FxHashMap<Inst<'ir>, Callee>,
}

impl<'a, 'ir> Solver<'a, 'ir> {
    pub fn new(graph: &'a CallGraph<'ir>, memory: &'a Memory<'ir>, rules: Rules<'ir>) -> Self {
        // On AMDGPU, constant memory is global memory that nobody writes.
        let constant_window = if rules.arch == Arch::Nvptx { Sources::CONSTANT } else { Sources::NONE };
        Self {
            graph,
            memory,
            rules,
            windows: Sources::SHORT_LIVED | constant_window,
            storage: Storage::default(),
            constants: Constants::default(),
            breaches: Blame::new(),
            lasting_leak: None,
            facts: FxHashMap::default(),
            results: FxHashMap::default(),
            agenda: Agenda::default(),
            families: graph.families(),
            callees: FxHashMap::default(),
        }
    }

    pub fn callee(&mut self, call: Call<'ir>) -> Callee {
        *self.callees.entry(*call).or_insert_with(|| Callee::of(call, self.graph))
    }

    pub fn family(&self, function: Function<'ir>) -> MemberId {
        self.families[self.graph.member(function).expect("only members are read")]
    }

    /// What has been found of an argument or an instruction.
    pub fn known(&self, value: Value<'ir>) -> Carried {
        self.facts.get(&value).copied().unwrap_or_default()
    }

    /// What an operand carries, with what its type or its being a constant says.
    pub fn carried(&mut self, value: Value<'ir>) -> Carried {
        let mut carried = if value.is_constant() {
            let sources = self.constants.sources(value, &self.rules);
            self.fitted(value, Carried::either(sources))
        } else {
            self.known(value)
        };
        if self.is_offset(value) {
            carried.data |= Sources::OFFSET;
        }
        carried
    }

    /// What memory holds once the value is stored there.
    pub fn stored(&mut self, value: Value<'ir>) -> Sources {
        let has_data = !self.rules.is_flat(value) && !value.is_zero() && !value.is_undef_or_poison();
        self.carried(value).all() | if has_data { Sources::POSTED } else { Sources::NONE }
    }

    /// Whether it is a pointer in a short-lived space, whose bits are an offset there.
    pub fn is_offset(&self, value: Value<'ir>) -> bool {
        matches!(value.ty().address_space(), Some(gpu::SHARED | gpu::STACK))
    }

    /// As much of a fact as a value of that type can have.
    fn fitted(&self, value: Value<'ir>, carried: Carried) -> Carried {
        let data = carried.data & self.windows;
        if self.rules.is_flat(value) {
            Carried::pointers(carried.pointers)
        } else if value.ty().is_aggregate() {
            Carried { data, ..carried }
        } else if self.is_offset(value) {
            Carried::data(data - Sources::OFFSET)
        } else {
            Carried::data(data)
        }
    }

    pub fn add(&mut self, value: Value<'ir>, more: Carried) {
        let more = self.fitted(value, more);
        if more == Carried::NOTHING {
            return;
        }
        let fact = self.facts.entry(value).or_default();
        if fact.pointers.grow(more.pointers) | fact.data.grow(more.data) {
            self.agenda.value_has_grown(value);
        }
    }

    /// These addresses may be anywhere from now on.
    pub fn let_out(&mut self, sources: Sources, at: Inst<'ir>) {
        // What AMDGPU's `printf` and `assert` write, only the host reads.
        if sources.meets(Sources::SHORT_LIVED) && !library::is_report(at.function()) {
            self.breach(at);
        }
        self.let_constants_out(sources, *at);
    }

    pub fn let_constants_out(&mut self, sources: Sources, at: Value<'ir>) {
        if sources.meets(self.windows & Sources::CONSTANT) {
            self.lasting_leak.get_or_insert(at);
        }
    }

    pub fn breach(&mut self, at: Inst<'ir>) {
        let member = self.graph.member(at.function()).expect("only members are read");
        self.breaches[member].get_or_insert(*at);
    }

    /// For data that decides something, such as a branch or an index. What follows from that could spell it out, and
    /// LLVM may put an integer that is found equal in its place.
    pub fn observe(&mut self, data: Sources, at: Inst<'ir>) {
        self.let_out(data - Sources::OFFSET, at);
    }

    pub fn bytes(&mut self, address: Use<'ir>, length: Extent) -> Bytes {
        let pointer = address.value();
        let space = pointer.ty().address_space().expect("an address is a pointer");
        let sources = if space == self.rules.flat { self.carried(pointer).pointers } else { Sources::of_space(space) };
        Bytes { reach: self.memory.reach(address), length, sources, family: self.family(address.inst().function()) }
    }

    /// All of a `byval` parameter.
    pub fn copied_argument(&self, parameter: Argument<'ir>) -> Bytes {
        let reach = self.memory.reach_of_object(*parameter);
        Bytes { reach, length: Extent::Unknown, sources: Sources::STACK, family: self.family(parameter.function()) }
    }

    /// The reader is visited again whenever the answer may have grown.
    pub fn read(&mut self, bytes: Bytes, reader: Inst<'ir>) -> Sources {
        for cell in bytes.cells() {
            self.agenda.add_reader(cell, reader);
        }
        self.storage.read(bytes)
    }

    /// What any escaped object may hold.
    pub fn read_escaped(&mut self, reader: Inst<'ir>) -> Sources {
        let family = self.family(reader.function());
        self.agenda.add_reader(Cell::Escaped(family), reader);
        self.storage.in_escaped(family)
    }

    /// For what an object holds from the start.
    pub fn fill(&mut self, bytes: Bytes, written: Sources) {
        self.storage.write(bytes, written, |cell| self.agenda.cell_has_grown(cell));
    }

    pub fn write(&mut self, bytes: Bytes, written: Sources, at: Inst<'ir>) {
        if !bytes.are_open() {
            return self.fill(bytes, written);
        }
        // What gets out comes back as posted, and so only to this launch.
        let may_stay_in = bytes.sources.meets(Sources::SHORT_LIVED | Sources::UNSEEN);
        self.fill(bytes, if may_stay_in { written } else { (written - Sources::SHORT_LIVED) | Sources::POSTED });
        if bytes.sources.meets(Sources::GLOBAL | Sources::HOST | Sources::POSTED | Sources::CONSTANT) {
            self.let_out(written, at);
        } else if bytes.sources.meets(Sources::UNSEEN) {
            // No sealed launch gets here with such an address.
            self.let_constants_out(written, *at);
        }
    }

    /// Both sides have the same length.
    pub fn copy(&mut self, to: Bytes, from: Bytes, at: Inst<'ir>) {
        let copied = self.read(from, at);
        let slot_size = self.memory.slot_size();
        let has_two_layouts = to.reach.within.is_some() && from.reach.within.is_some();
        let is_plain_data = (copied - Sources::OF_LAUNCH).is_empty();
        match to.length {
            Extent::Bytes(length) if has_two_layouts && !is_plain_data && length / slot_size <= MOST_COPIED_SLOTS => {
                for start in (0..length).step_by(slot_size as usize) {
                    let length = Extent::Bytes(slot_size.min(length - start));
                    let piece = |whole: Bytes| Bytes { reach: whole.reach.further(start), length, ..whole };
                    self.write(piece(to), self.storage.read(piece(from)), at);
                }
            }
            _ => self.write(to, copied, at),
        }
    }
}
