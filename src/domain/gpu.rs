//! The address spaces of AMDGPU and NVPTX, and what their processors differ in.

// The two targets number these alike.
pub const FLAT: u32 = 0;
pub const GLOBAL: u32 = 1;
pub const SHARED: u32 = 3;
pub const CONSTANT: u32 = 4;
pub const STACK: u32 = 5;

pub const AMDGPU_REGION: u32 = 2;
pub const AMDGPU_CONSTANT_32: u32 = 6;
/// Pointers that hold a descriptor, with or without an offset.
pub const AMDGPU_BUFFERS: std::ops::RangeInclusive<u32> = 7..=9;

pub const NVPTX_CLUSTER: u32 = 7;
pub const NVPTX_PARAMETER: u32 = 101;

/// Code that names no processor may be compiled for any, so there nothing is either present or absent.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Feature {
    Present,
    Absent,
    Unknown,
}

impl Feature {
    fn present_if(known: Option<bool>) -> Self {
        known.map_or(Self::Unknown, |is_present| if is_present { Self::Present } else { Self::Absent })
    }

    /// As a list such as `+a,-b` leaves it. The last word on it counts.
    fn after(self, features: &str, name: &str) -> Self {
        // The list is long, is read for every function, and hardly ever has the name.
        if !features.contains(name) {
            return self;
        }
        let last = features.rsplit(',').find(|word| word.get(1..) == Some(name));
        last.map_or(self, |word| Self::present_if(Some(word.starts_with('+'))))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Processor {
    /// Registers hold the bases of the LDS and stack windows. Without them, a cast to flat reads a hidden argument.
    pub window_registers: Feature,
    /// A flat address may name another lane's stack.
    pub open_stacks: Feature,
    /// It has an atomic subtraction that stops at zero for global memory, which LLVM takes it to have for LDS too.
    pub global_only_clamp: Feature,
    /// A generic address may name the shared memory of another block.
    pub clusters: Feature,
}

/// The generation and the minor version in `gfx90a`, `gfx1250` or `gfx10-3-generic`.
fn amdgpu_version(name: &str) -> Option<(u32, u32)> {
    let digits = name.strip_prefix("gfx")?;
    if let Some(family) = digits.strip_suffix("-generic") {
        let (generation, minor) = family.split_once('-').unwrap_or((family, "0"));
        return Some((generation.parse().ok()?, minor.parse().ok()?));
    }
    let minor_at = digits.len().checked_sub(2)?;
    Some((digits.get(..minor_at)?.parse().ok()?, digits.get(minor_at..=minor_at)?.parse().ok()?))
}

/// The vector registers that the waves of one unit share, for each of 64 lanes. At least.
pub fn amdgpu_register_file(name: &str) -> usize {
    let is_large = name == "gfx90a" || amdgpu_version(name).is_some_and(|version| version >= (9, 4));
    if is_large { 512 } else { 256 }
}

impl Processor {
    pub const PLAIN: Self = Self {
        window_registers: Feature::Present,
        open_stacks: Feature::Absent,
        global_only_clamp: Feature::Absent,
        clusters: Feature::Absent,
    };

    pub fn amdgpu(name: &str, features: &str) -> Self {
        let version = amdgpu_version(name);
        let since = |first| Feature::present_if(version.map(|version| version >= first));
        Self {
            window_registers: since((9, 0)).after(features, "aperture-regs"),
            open_stacks: since((12, 5)).after(features, "globally-addressable-scratch"),
            global_only_clamp: Feature::present_if(version.map(|version| ((10, 3)..(12, 0)).contains(&version))),
            ..Self::PLAIN
        }
    }

    pub fn nvptx(name: &str) -> Self {
        let version = name.strip_prefix("sm_").and_then(|rest| rest.trim_end_matches(['a', 'f']).parse::<u32>().ok());
        Self { clusters: Feature::present_if(version.map(|version| version >= 90)), ..Self::PLAIN }
    }
}

#[cfg(test)]
mod tests {
    use super::Feature::*;
    use super::*;

    #[test]
    fn names_and_features_give_what_the_processor_has() {
        for (name, features, window_registers, open_stacks) in [
            ("gfx803", "", Absent, Absent),
            ("gfx900", "", Present, Absent),
            ("gfx90a", "+xnack", Present, Absent),
            ("gfx950", "", Present, Absent),
            ("gfx1153", "", Present, Absent),
            ("gfx1201", "", Present, Absent),
            ("gfx1250", "", Present, Present),
            ("gfx9-4-generic", "", Present, Absent),
            ("gfx12-generic", "", Present, Absent),
            ("gfx12-5-generic", "", Present, Present),
            ("gfx1200", "+globally-addressable-scratch,+xnack", Present, Present),
            ("gfx900", "+aperture-regs,-aperture-regs", Absent, Absent),
            ("fiji", "", Unknown, Unknown),
            ("gfx", "", Unknown, Unknown),
            ("", "", Unknown, Unknown),
        ] {
            let found = Processor::amdgpu(name, features);
            assert_eq!(
                (found.window_registers, found.open_stacks, found.clusters),
                (window_registers, open_stacks, Absent)
            );
        }
        for (name, clamp) in
            [("gfx1010", Absent), ("gfx1030", Present), ("gfx1153", Present), ("gfx1200", Absent), ("", Unknown)]
        {
            assert_eq!(Processor::amdgpu(name, "").global_only_clamp, clamp);
        }
        for (name, registers) in [("gfx906", 256), ("gfx90c", 256), ("gfx90a", 512), ("gfx1100", 512), ("", 256)] {
            assert_eq!(amdgpu_register_file(name), registers);
        }
        for (name, clusters) in [("sm_89", Absent), ("sm_90", Present), ("sm_100f", Present), ("", Unknown)] {
            assert_eq!(Processor::nvptx(name), Processor { clusters, ..Processor::PLAIN });
        }
    }
}
