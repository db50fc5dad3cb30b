//! Copies one instruction to the top of each block in which a user gains by it.

use rustc_hash::FxHashMap;

use super::counters;
use super::far_uses::{FarUse, FarUses, Places, far_uses};
use super::kinds::{Kind, Rewrites};
use super::pressure::{Objection, Original, Pressure};
use crate::ir::{Editor, Inst, Lowering};

/// Each link of a chain is copied into each block, so longer chains would take quadratic time and space.
const LONGEST_CHAIN: u32 = 8;

pub struct Sinker<'a, 'ir> {
    rewrites: Rewrites,
    lowering: Lowering<'ir>,
    pressure: Pressure<'ir>,
    places: &'a Places<'ir>,
    /// For each copy, the length of the chain of copies that it feeds, itself included.
    chain_lengths: FxHashMap<Inst<'ir>, u32>,
    kept: Vec<Kept<'ir>>,
}

/// An instruction whose copy would cost too much for some user.
struct Kept<'ir> {
    inst: Inst<'ir>,
    kind: Kind,
    objection: Objection,
}

impl Kept<'_> {
    fn describe(&self) -> String {
        format!("{} not copied to a user, since {}", self.kind.name(), self.objection.cause())
    }
}

impl<'a, 'ir> Sinker<'a, 'ir> {
    pub fn new(rewrites: Rewrites, lowering: Lowering<'ir>, pressure: Pressure<'ir>, places: &'a Places<'ir>) -> Self {
        Self { rewrites, lowering, pressure, places, chain_lengths: FxHashMap::default(), kept: Vec::new() }
    }

    pub fn sink(&mut self, inst: Inst<'ir>, editor: &mut Editor<'ir>) {
        let mut uses = far_uses(inst);
        uses.retain(|site| self.pressure.is_reachable(site.block));
        if uses.is_empty() {
            return;
        }
        let Some(kind) = Kind::of(inst, self.rewrites, self.lowering) else { return };
        let longest_fed = uses.iter().filter_map(|site| self.chain_lengths.get(&site.user())).max();
        let chain_length = 1 + longest_fed.unwrap_or(&0);
        let chosen = self.choose_uses(inst, kind, &uses, editor);
        if chosen.is_empty() || chain_length > LONGEST_CHAIN || !counters::COPY.allows() {
            return;
        }

        let mut copies = Vec::new();
        for top in self.places.tops(&chosen) {
            let copy = editor.insert_copy(inst, top);
            editor.move_ahead_of(copy, top);
            self.chain_lengths.insert(copy, chain_length);
            copies.push(copy);
        }
        editor.remark_passed(c"Sunk", *inst, || {
            format!("{} copied next to its users, in {} block(s)", kind.name(), copies.len())
        });
        editor.replace_in_blocks(*inst, &copies);
        if !inst.is_used() {
            editor.erase(inst);
            // The copy that takes its place may as well have its name.
            editor.take_name(copies[0], inst);
        }
    }

    /// One remark for the function, at the first instruction that was kept.
    pub fn remark_on_kept(&self, editor: &Editor<'ir>) {
        // They were visited from last to first.
        let Some(first) = self.kept.iter().rfind(|kept| !kept.inst.is_erased()) else { return };
        editor.remark_missed(c"Kept", *first.inst, || match self.kept.len() - 1 {
            0 => first.describe(),
            others => format!("{}; nor {others} more in this function", first.describe()),
        });
    }

    /// The uses that gain more by a copy than it costs. If it costs too much for some, a remark says why.
    fn choose_uses(&mut self, inst: Inst<'ir>, kind: Kind, uses: &[FarUse<'ir>], editor: &Editor<'ir>) -> FarUses<'ir> {
        let places = self.places;
        let gains = |site: FarUse<'ir>| places.has_room(site) && kind.is_absorbed_by(site.operand);
        let may_get_copy =
            |&site: &FarUse<'ir>| gains(site) && (kind == Kind::Cast || !self.pressure.enters_loop(inst, site.block));
        let original = if uses.iter().all(may_get_copy) { Original::StaysInItsBlock } else { Original::StillLeaves };

        let mut chosen = FarUses::new();
        let mut weightiest = None;
        for &site in uses.iter().filter(|&&site| gains(site)) {
            match self.pressure.objection(inst, kind, site, original) {
                None => chosen.push(site),
                objection => weightiest = weightiest.max(objection),
            }
        }
        if !self.pressure.take_registers(inst, kind, &chosen, original) {
            chosen.clear();
            weightiest = weightiest.max(Some(Objection::Spill));
        }
        if let Some(objection) = weightiest {
            let kept = Kept { inst, kind, objection };
            editor.remark_analysis(c"KeptInstruction", *inst, || kept.describe());
            self.kept.push(kept);
        }
        chosen
    }
}
