//! Which arguments of a call are private, and what lies around their bytes in the callers.
//!
//! A parameter is *private* in a call if it points into a live stack object that never escapes, if its exact bytes lie
//! inside that object, and if no other argument writes a byte that it touches or touches one that it writes. Nothing
//! else can then tell when those bytes are loaded and stored. Inside the callee it is as good as an alloca.

use std::collections::BTreeMap;

use cranelift_entity::EntitySet;

use super::pointers::{ObjectId, Place};
use super::roles::Role;
use super::survey::{Summaries, Survey, Touch};
use crate::domain::footprint::{Byte, Footprint, Placement};
use crate::ir::{Argument, Attribute, Module};

/// With more arguments that lead into one object, none of them is private.
const MOST_PARTS: usize = 32;

/// What the calls of one version have at one byte of a private parameter.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    /// All that is done to it, in any function.
    pub usage: Byte,
    /// How many of the calls must load and store it, since their object keeps it in memory.
    pub calls_from_memory: u32,
}

/// What the calls of one version have in common at a private parameter.
#[derive(Clone)]
pub struct Setting {
    pub alignment: u64,
    pub calls: u32,
    /// One for each byte up to the last exact one. All of those may be loaded.
    pub bytes: Vec<Surroundings>,
}

/// By the positions of the parameters.
pub type Settings = BTreeMap<usize, Setting>;

impl Setting {
    pub fn add(&mut self, other: &Self) {
        self.alignment = self.alignment.min(other.alignment);
        self.calls += other.calls;
        for (mine, theirs) in self.bytes.iter_mut().zip(&other.bytes) {
            mine.usage.add(&theirs.usage);
            mine.calls_from_memory += theirs.calls_from_memory;
        }
    }
}

/// The alignment of what lies `offset` bytes after something with `alignment`.
pub fn alignment_at(alignment: u64, offset: usize) -> u64 {
    1 << (alignment | offset as u64).trailing_zeros()
}

/// One version of a function, as the maker of calls.
pub struct Caller<'a, 'ir> {
    pub module: Module<'ir>,
    pub survey: &'a Survey<'ir>,
    pub summaries: &'a Summaries<'ir>,
    pub possibly_dead: &'a EntitySet<ObjectId>,
    pub settings: &'a Settings,
}

impl<'ir> Caller<'_, 'ir> {
    /// `arguments` are all the touches of one call.
    pub fn private_arguments(&self, arguments: &[Touch<'ir>]) -> Settings {
        let mut by_object: BTreeMap<ObjectId, Vec<(Argument<'ir>, Place)>> = BTreeMap::new();
        for touch in arguments {
            // The copy for a `byval` parameter is made before the callee writes anything.
            if let Role::Passes(_, parameter) = touch.role
                && !parameter.has_attribute(Attribute::ByVal)
            {
                by_object.entry(touch.place.object).or_default().push((parameter, touch.place));
            }
        }
        let mut settings = Settings::new();
        for parts in by_object.values().filter(|parts| parts.len() <= MOST_PARTS) {
            let mut placed = vec![Footprint::default(); parts.len()];
            if parts.len() > 1 {
                for (&(parameter, place), placed) in parts.iter().zip(&mut placed) {
                    placed.absorb(self.footprint(parameter), Placement::Pinned(place.offsets));
                }
            }
            for (index, &(parameter, place)) in parts.iter().enumerate() {
                let clashes =
                    (0..parts.len()).any(|other| other != index && placed[index].clashes_with(&placed[other]));
                if !clashes && let Some(setting) = self.setting(place, self.footprint(parameter)) {
                    settings.insert(parameter.position(), setting);
                }
            }
        }
        settings
    }

    fn footprint(&self, parameter: Argument<'ir>) -> &Footprint {
        self.summaries.footprint(parameter).expect("the object does not escape")
    }

    /// `None` unless the exact bytes of the callee's footprint belong to this function alone, and may be loaded and stored.
    pub fn setting(&self, place: Place, footprint: &Footprint) -> Option<Setting> {
        let offset = place.exact_offset().filter(|_| !self.possibly_dead.contains(place.object))?;
        let object = &self.survey.pointers.objects[place.object];
        let given = object.root.as_argument().and_then(|parameter| self.settings.get(&parameter.position()));
        let (size, alignment) = match (object.size, given) {
            (Some(size), _) => (size as usize, self.module.stated_address(object.root).alignment()),
            (None, Some(given)) => (given.bytes.len(), given.alignment),
            (None, None) => return None,
        };
        // A `byval` parameter may be read-only, or lose its copy because the function never really writes it.
        let is_copy = object.size.is_some() && object.root.as_argument().is_some();
        if is_copy && footprint.bytes().iter().any(|byte| byte.is_written) {
            return None;
        }
        let length = footprint.exact_end();
        if length > 0 && offset + length > size {
            return None;
        }
        let surroundings = |offset: usize| {
            let mut usage = self.survey.usages[place.object].footprint.at(offset);
            let outer = given.and_then(|given| given.bytes.get(offset)).copied().unwrap_or_default();
            let is_in_memory = usage.is_pinned || given.is_some_and(|given| 2 * outer.calls_from_memory > given.calls);
            usage.add(&outer.usage);
            Surroundings { usage, calls_from_memory: is_in_memory.into() }
        };
        let bytes = (offset..offset + length).map(surroundings).collect();
        Some(Setting { alignment: alignment_at(alignment, offset), calls: 1, bytes })
    }
}
