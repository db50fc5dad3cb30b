//! Itanium names, for the parameter types that OpenCL C's builtins have.

use std::borrow::Cow;
use std::fmt::Write;

use smallvec::SmallVec;

use crate::target::{Family, Space};

const CODES: [&str; 15] = ["v", "b", "c", "a", "h", "s", "t", "i", "j", "l", "m", "Dh", "DF16b", "f", "d"];

#[derive(Clone, PartialEq, Debug)]
pub enum CType {
    /// One of `CODES`.
    Scalar(&'static str),
    Vector(u32, &'static str),
    Named(Cow<'static, str>),
    Atomic(Box<CType>),
    /// What a pointer points to: a space, then `V` for volatile and `K` for const.
    Qualified(Space, &'static str, Box<CType>),
    Pointer(Box<CType>),
}

impl CType {
    pub fn named(name: &'static str) -> Self {
        Self::Named(name.into())
    }

    pub fn pointer(self, space: Space, qualifiers: &'static str) -> Self {
        Self::Pointer(Box::new(Self::Qualified(space, qualifiers, Box::new(self))))
    }
}

struct Mangler<'a> {
    text: String,
    family: Family,
    /// Types that later ones refer to by position.
    seen: SmallVec<[&'a CType; 8]>,
}

impl<'a> Mangler<'a> {
    fn add(&mut self, ty: &'a CType) {
        match self.seen.iter().position(|&seen| seen == ty) {
            Some(0) => return self.text.push_str("S_"),
            Some(position) => {
                let digits = std::iter::successors(Some(position - 1), |rest| (*rest >= 36).then_some(rest / 36));
                let digits: Vec<_> = digits.filter_map(|rest| char::from_digit(rest as u32 % 36, 36)).collect();
                self.text.push('S');
                self.text.extend(digits.iter().rev().map(char::to_ascii_uppercase));
                return self.text.push('_');
            }
            None => {}
        }
        match ty {
            CType::Scalar(code) => return self.text.push_str(code),
            CType::Vector(lanes, code) => _ = write!(self.text, "Dv{lanes}_{code}"),
            CType::Named(name) => _ = write!(self.text, "{}{name}", name.len()),
            CType::Atomic(inner) => self.add_after(&["U7_Atomic"], inner),
            CType::Qualified(space, rest, inner) => self.add_after(&[self.family.space_qualifier(*space), rest], inner),
            CType::Pointer(inner) => self.add_after(&["P"], inner),
        }
        self.seen.push(ty);
    }

    fn add_after(&mut self, prefix: &[&str], inner: &'a CType) {
        self.text.extend(prefix.iter().copied());
        self.add(inner);
    }
}

pub fn mangle<'a>(name: &str, parameters: impl IntoIterator<Item = &'a CType>, family: Family) -> String {
    let mut mangler = Mangler { text: String::with_capacity(64), family, seen: SmallVec::new() };
    _ = write!(mangler.text, "_Z{}{name}", name.len());
    let bare = mangler.text.len();
    parameters.into_iter().for_each(|parameter| mangler.add(parameter));
    if mangler.text.len() == bare {
        mangler.text.push('v');
    }
    mangler.text
}

/// Reads names that were mangled for SPIR.
struct Demangler<'a> {
    rest: &'a str,
    seen: Vec<CType>,
}

impl<'a> Demangler<'a> {
    /// Bounds the depth of types, and so the recursion.
    const LONGEST: usize = 512;

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Option<usize> {
        let digits;
        (digits, self.rest) = self.rest.split_at(self.rest.find(|letter: char| !letter.is_ascii_digit())?);
        digits.parse().ok()
    }

    fn name(&mut self) -> Option<&'a str> {
        let (length, name);
        length = self.number()?;
        (name, self.rest) = self.rest.split_at_checked(length)?;
        Some(name)
    }

    fn code(&mut self) -> Option<&'static str> {
        CODES.into_iter().find(|code| self.eat(code))
    }

    fn remember(&mut self, ty: CType) -> Option<CType> {
        self.seen.push(ty.clone());
        Some(ty)
    }

    fn pointee(&mut self) -> Option<CType> {
        let spaces = [Space::Global, Space::Constant, Space::Local, Space::Generic, Space::Private];
        let space = spaces.into_iter().find(|&space| self.eat(Family::Spir.space_qualifier(space)))?;
        let qualifiers = ["VK", "V", "K", ""].into_iter().find(|qualifiers| self.eat(qualifiers))?;
        let qualified = CType::Qualified(space, qualifiers, Box::new(self.ty()?));
        self.remember(qualified)
    }

    fn ty(&mut self) -> Option<CType> {
        let ty = if let Some(code) = self.code() {
            return Some(CType::Scalar(code));
        } else if self.eat("S") {
            let digits;
            (digits, self.rest) = self.rest.split_once('_')?;
            let position = if digits.is_empty() { 0 } else { usize::from(u16::from_str_radix(digits, 36).ok()?) + 1 };
            return self.seen.get(position).cloned();
        } else if self.eat("Dv") {
            CType::Vector(self.number()?.try_into().ok()?, self.eat("_").then(|| self.code())??)
        } else if self.eat("U7_Atomic") {
            CType::Atomic(Box::new(self.ty()?))
        } else if self.eat("P") {
            CType::Pointer(Box::new(self.pointee()?))
        } else {
            CType::Named(self.name()?.to_owned().into())
        };
        self.remember(ty)
    }
}

/// A name from SPIR, with the address spaces of another target. `None` unless it is an OpenCL C function's name.
pub fn retarget(mangled: &str, family: Family) -> Option<String> {
    let rest = mangled.strip_prefix("_Z").filter(|rest| family != Family::Spir && rest.len() <= Demangler::LONGEST)?;
    let mut demangler = Demangler { rest, seen: Vec::new() };
    let (name, mut parameters) = (demangler.name()?, Vec::new());
    while !demangler.rest.is_empty() {
        parameters.push(demangler.ty()?);
    }
    (mangle(name, &parameters, Family::Spir) == mangled).then(|| mangle(name, &parameters, family))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_move_to_the_spaces_of_the_target() {
        let generic_events = match crate::llvm::amdgpu::DEFAULT_SPACE_IS_GENERIC {
            true => "_Z1f9ocl_queuePK12ocl_clkeventPS0_",
            false => "_Z1f9ocl_queuePU3AS0K12ocl_clkeventPU3AS0S0_",
        };
        for (spir, family, wanted) in [
            ("_Z5fractDv4_fPS_", Family::Amdgpu, "_Z5fractDv4_fPU3AS5S_"),
            ("_Z6vload4mPU3AS2Ki", Family::Nvptx, "_Z6vload4mPU3AS4Ki"),
            ("_Z6vload4mPU3AS2Ki", Family::X86_64, "_Z6vload4mPU10CLconstantKi"),
            ("_Z10ndrange_2DPKmS0_S0_", Family::Amdgpu, "_Z10ndrange_2DPU3AS5KmS0_S0_"),
            ("_Z1f9ocl_queuePU3AS4K12ocl_clkeventPU3AS4S0_", Family::Amdgpu, generic_events),
        ] {
            assert_eq!(retarget(spir, family).as_deref(), Some(wanted));
        }
    }

    #[test]
    fn other_names_stay() {
        for name in ["main", "_ZN2ns1fEPi", "_Z1fIiEvT_", "_Z9f", "_Z1fS3_", "_Z1fDv4_"] {
            assert_eq!(retarget(name, Family::Amdgpu), None, "{name}");
        }
    }
}
