//! Rewrites each version, callees first.
//!
//! By a version's turn, its calls load and store the slots of their callees, so a new survey finds those as accesses of
//! its own. What a callee still does through a pointer is pinned.

use rustc_hash::FxHashSet;

use super::convention::Convention;
use super::cost::{Offer, busiest_runs, choose};
use super::counters::{PROMOTE, SPLIT};
use super::homes::{Home, Homes, move_accesses};
use super::interface::{Promotion, forget_effects, pass_by_value};
use super::pointers::ObjectId;
use super::pressure::Pressure;
use super::roles::Cause;
use super::scope::Reached;
use super::slots::{Slot, units};
use super::survey::{Obstacle, Summaries, Summary, Survey};
use super::versions::{Version, name_of_version};
use crate::analysis::calls::{CallGraph, calls_of};
use crate::analysis::shifts::{KnownShifts, Shifts};
use crate::analysis::words::counted;
use crate::ir::{Attribute, Editor, Function};

pub struct Promoter<'a, 'ir> {
    graph: &'a CallGraph<'ir>,
    reached: &'a Reached<'ir>,
    convention: Convention,
    shifts: KnownShifts<'ir>,
    /// What is left to do through each pointer parameter of the versions so far.
    summaries: Summaries<'ir>,
    /// The functions that call one which has changed its effects.
    affected: FxHashSet<Function<'ir>>,
    /// The functions whose calls now load and store.
    rewritten: FxHashSet<Function<'ir>>,
}

/// What has become of a version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Unchanged,
    Edited,
    Reshaped,
}

impl<'a, 'ir> Promoter<'a, 'ir> {
    pub fn new(
        graph: &'a CallGraph<'ir>,
        reached: &'a Reached<'ir>,
        convention: Convention,
        shifts: KnownShifts<'ir>,
    ) -> Self {
        let (affected, rewritten) = Default::default();
        Self { graph, reached, convention, shifts, summaries: Summaries::default(), affected, rewritten }
    }

    /// Returns the function that the version then is.
    pub fn rewrite(&mut self, version: &Version<'ir>, editor: &mut Editor<'ir>) -> (Function<'ir>, Outcome) {
        let (function, survey) = (version.function, self.survey(version, editor));

        let mut pressure = Pressure::new(function, &survey, self.convention);
        let mut homes = Homes::new();
        let mut promotions = Vec::new();
        for (id, position, slots) in self.choose_slots(version, &survey, pressure.room_for(None)) {
            pressure.hold(None, slots.iter().map(|slot| self.convention.words_in(slot.range.len())).sum());
            let object = &survey.pointers.objects[id];
            let home = Home::new(function, object, slots.iter().map(|slot| slot.range.clone()), editor);
            let (alignment, is_copy) = (version.settings[&position].alignment, object.size.is_some());
            promotions.push(Promotion { position, home: home.place, alignment, slots, is_copy });
            homes[id] = Some(home);
        }
        let has_split = self.split_allocas(function, &survey, &mut homes, &mut pressure, editor);
        move_accesses(&survey, &homes, editor);

        if !version.settings.is_empty() && (!promotions.is_empty() || self.affected.contains(&function)) {
            forget_effects(function, version.settings.keys().copied(), editor);
            self.affected.extend(calls_of(function).into_iter().map(|call| call.function()));
        }
        let is_dropped = |position: usize| {
            promotions.iter().any(|promotion| promotion.position == position) && !function.argument(position).is_used()
        };
        let kept: Vec<_> = (0..function.arguments().len()).filter(|&position| !is_dropped(position)).collect();
        let mut result = (function, Outcome::Unchanged);
        if !promotions.is_empty() {
            self.rewritten.extend(calls_of(function).into_iter().map(|call| call.function()));
            // With its new signature, its old name might be taken for that of a library function.
            editor.rename(function, &name_of_version(function));
            result = (pass_by_value(function, &kept, &promotions, editor), Outcome::Reshaped);
            editor.remark_passed(c"Promoted", *result.0, || {
                let values = counted(promotions.iter().map(|promotion| promotion.slots.len()).sum(), "value", "values");
                let pointers = counted(promotions.len(), "pointer", "pointers");
                format!("'{}' works on {values} in place of the memory behind {pointers}", result.0.demangled_name())
            });
        } else if has_split || self.rewritten.contains(&function) {
            result.1 = Outcome::Edited;
        }
        if result.1 != Outcome::Unchanged {
            pressure.record(result.0, editor);
        }
        self.summarise(version, result.0, &kept, &survey, &promotions);
        result
    }

    /// Takes the version as it is, in the place of [`Self::rewrite`].
    pub fn pass_over(&mut self, version: &Version<'ir>, editor: &Editor<'ir>) -> Survey<'ir> {
        let survey = self.survey(version, editor);
        let all: Vec<_> = (0..version.function.arguments().len()).collect();
        self.summarise(version, version.function, &all, &survey, &[]);
        survey
    }

    fn survey(&mut self, version: &Version<'ir>, editor: &Editor<'ir>) -> Survey<'ir> {
        let function = version.function;
        let roots = self.reached.roots(function, self.graph.members[version.member].function);
        let frequencies = (!version.settings.is_empty()).then(|| editor.frequencies(function));
        let mut shifts = Shifts::new(function.module(), &mut self.shifts, editor);
        Survey::new(function, &roots, &self.summaries, frequencies.as_ref(), &mut shifts)
    }

    /// The object, the position and the slots of each parameter that is to be promoted.
    fn choose_slots(
        &self,
        version: &Version<'ir>,
        survey: &Survey<'ir>,
        live_words: usize,
    ) -> Vec<(ObjectId, usize, Vec<Slot<'ir>>)> {
        let (mut parameters, mut offers) = (Vec::new(), Vec::new());
        for (id, object, usage) in survey.confined() {
            let Some(position) = object.root.as_argument().map(|parameter| parameter.position()) else { continue };
            let Some(setting) = version.settings.get(&position) else { continue };
            let units = units(version.function, &usage.footprint, setting);
            let left = usage.footprint.left_in_memory(units.iter().flatten().map(|slot| slot.range.clone()));
            let frees_pointer = !usage.needs_address && left.is_empty();
            parameters.push((id, position, usage.footprint.is_empty() && frees_pointer));
            offers.push(Offer { units, setting, is_copy: object.size.is_some(), frees_pointer });
        }
        let mut chosen = Vec::new();
        for ((id, position, is_unused), slots) in
            parameters.into_iter().zip(choose(version.function, &offers, Convention { live_words, ..self.convention }))
        {
            if (is_unused || !slots.is_empty()) && PROMOTE.allows() {
                chosen.push((id, position, slots));
            }
        }
        chosen
    }

    /// Gives a home to loose bytes of each alloca that LLVM's SROA would leave whole. Says whether there was one.
    fn split_allocas(
        &self,
        function: Function<'ir>,
        survey: &Survey<'ir>,
        homes: &mut Homes<'ir>,
        pressure: &mut Pressure,
        editor: &mut Editor<'ir>,
    ) -> bool {
        let mut has_split = false;
        for (id, object, usage) in survey.confined() {
            if object.root.as_inst().is_none() || !usage.needs_memory() {
                continue;
            }
            let room = pressure.room_for(Some(id)) * self.convention.word_bytes;
            let (runs, bytes) = busiest_runs(&usage.footprint, room);
            if bytes > 0 && SPLIT.allows() {
                pressure.hold(Some(id), self.convention.words_in(bytes));
                homes[id] = Some(Home::new(function, object, runs.into_iter(), editor));
                editor.remark_passed(c"Split", *function, || {
                    format!("{bytes} of the {} bytes of a stack object leave memory", object.size.unwrap_or(0))
                });
                has_split = true;
            }
        }
        has_split
    }

    fn summarise(
        &mut self,
        version: &Version<'ir>,
        function: Function<'ir>,
        kept: &[usize],
        survey: &Survey<'ir>,
        promotions: &[Promotion<'ir>],
    ) {
        if !version.is_final {
            return;
        }
        for (id, object) in &survey.pointers.objects {
            let Some(position) = object.root.as_argument().map(|parameter| parameter.position()) else { continue };
            let Ok(new_position) = kept.binary_search(&position) else { continue };
            let (parameter, usage) = (function.argument(new_position), &survey.usages[id]);
            if parameter.has_attribute(Attribute::ByVal) {
                continue;
            }
            let summary = object.escape.map(Summary::Escapes).unwrap_or_else(|| {
                let promoted = promotions.iter().filter(|promotion| promotion.position == position);
                let moved = promoted.flat_map(|promotion| &promotion.slots).map(|slot| slot.range.clone());
                let cause = if version.settings.contains_key(&position) { Cause::Cost } else { Cause::NotPrivate };
                let obstacle = usage.pin.map_or(Obstacle::AtCall(cause), Obstacle::Within);
                Summary::Touches { footprint: usage.footprint.left_in_memory(moved), obstacle }
            });
            self.summaries.insert(parameter, summary);
        }
    }
}
