//! From bytes to instructions and their operands.

use spirv::{MAGIC_NUMBER, Op};

use crate::error::{Error, Result};
use crate::limits::{ID_BOUND, MAX_BYTES};

const HEADER_WORDS: usize = 5;

/// What a file is that does not start with the magic number.
fn other_format(bytes: &[u8]) -> &'static str {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1 << 16)]);
    if bytes.starts_with(b"BC\xc0\xde") {
        "this is LLVM bitcode, not SPIR-V"
    } else if bytes.starts_with(b"__CLANG_OFFLOAD_BUNDLE__") || bytes.starts_with(b"CCOB") {
        "this is a bundle of clang's; compile with --no-gpu-bundle-output, or unpack it with clang-offload-bundler"
    } else if !start.contains('\0') && ["; SPIR-V", "OpCapability", "OpMemoryModel"].iter().any(|m| start.contains(m)) {
        "this is SPIR-V assembly text; assemble it with spirv-as first"
    } else if bytes.is_empty() {
        "the input is empty"
    } else {
        "this is not SPIR-V: the magic number is missing"
    }
}

/// Whether only line ends follow some instruction, as a shell or an editor leaves them. If so, the words end there.
fn drop_line_ends(words: &mut Vec<u32>, bytes: &[u8]) -> bool {
    let text_start = bytes.iter().rposition(|byte| !b"\r\n".contains(byte)).map_or(0, |last| last + 1);
    let ends = instructions(words).map_while(Result::ok).map(|one| one.offset as usize + 1 + one.words.len());
    let end = ends.into_iter().find(|end| 4 * end >= text_start);
    end.map(|end| words.truncate(end)).is_some()
}

/// The words in the host's byte order, with a header that has been checked.
pub fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    let in_header = |word, cause: &str| Err(error!("{cause}").at(word, "header"));
    ensure!(bytes.len() <= MAX_BYTES, "the input is larger than the limit of {} MiB", MAX_BYTES >> 20);
    let (chunks, rest) = bytes.as_chunks();
    let mut words: Vec<u32> = chunks.iter().map(|&chunk| u32::from_le_bytes(chunk)).collect();
    if words.first() == Some(&MAGIC_NUMBER.swap_bytes()) {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    let [MAGIC_NUMBER, ..] = words[..] else { return in_header(0, other_format(bytes)) };
    let [_, version, _, bound, _, ..] = words[..] else { return in_header(words.len(), "the input is truncated") };
    let [0, 1, 0..=6, 0] = version.to_be_bytes() else {
        let [_, major, minor, _] = version.to_be_bytes();
        return in_header(1, &format!("version {major}.{minor} ({version:#010x}) is not one of 1.0 to 1.6"));
    };
    if bound > ID_BOUND {
        return in_header(3, &format!("the id bound {bound} is over the limit of {ID_BOUND}"));
    }
    if bytes.ends_with(b"\n") && drop_line_ends(&mut words, bytes) {
        return Ok(words);
    }
    if !rest.is_empty() {
        instructions(&words).try_for_each(|instruction| instruction.map(drop))?;
        return Err(error!("the input is truncated within a word").at(words.len(), "end of input"));
    }
    Ok(words)
}

pub fn instructions(words: &[u32]) -> impl Iterator<Item = Result<Instruction<'_>>> {
    let mut next = HEADER_WORDS;
    std::iter::from_fn(move || {
        let (offset, first) = (next, *words.get(next)?);
        let (length, number) = ((first >> 16) as usize, first & 0xffff);
        next = words.len();
        let Some(op) = Op::from_u32(number) else {
            return Some(Err(error!("no such opcode is known").at(offset, format_args!("opcode {number}"))));
        };
        let mut instruction = Instruction { op, offset: offset as u32, words: &[] };
        Some(match words.get(offset + 1..offset + length) {
            Some(operands) => {
                (next, instruction.words) = (offset + length, operands);
                Ok(instruction)
            }
            None if length == 0 => Err(instruction.blame(error!("the word count is zero"))),
            None => Err(instruction
                .blame(error!("the input is truncated: {} of {length} words are there", words.len() - offset))),
        })
    })
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub op: Op,
    pub(super) offset: u32,
    pub(super) words: &'a [u32],
}

impl<'a> Instruction<'a> {
    pub fn operands(self) -> Operands<'a> {
        Operands(self.words)
    }

    pub fn blame(self, error: Error) -> Error {
        error.at(self.offset as usize, format_args!("Op{:?}", self.op))
    }

    /// Runs a reader that must take every operand, and gives its errors this place.
    pub fn read<T>(self, reader: impl FnOnce(&mut Operands<'a>) -> Result<T>) -> Result<T> {
        let mut operands = self.operands();
        match reader(&mut operands) {
            Ok(_) if !operands.is_empty() => Err(self.blame(error!("it has too many operands"))),
            outcome => outcome.map_err(|error| self.blame(error)),
        }
    }
}

/// The operands that have not been taken yet.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Operands<'a>(&'a [u32]);

impl<'a> Operands<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn optional(&mut self) -> Option<u32> {
        self.0.split_off_first().copied()
    }

    pub fn word(&mut self) -> Result<u32> {
        self.optional().ok_or_else(|| error!("it has too few operands"))
    }

    /// The operand at a position, without taking any.
    pub fn peek(&self, position: usize) -> Result<u32> {
        Self(self.0.get(position..).unwrap_or_default()).word()
    }

    pub fn rest(&mut self) -> &'a [u32] {
        std::mem::take(&mut self.0)
    }

    /// A number that is `bits` wide, and so takes one word or two.
    pub fn literal(&mut self, bits: u32) -> Result<u64> {
        let low = u64::from(self.word()?);
        Ok(if bits > 32 { low | u64::from(self.word()?) << 32 } else { low })
    }

    pub fn choice<T>(&mut self, kind: &str, from_number: fn(u32) -> Option<T>) -> Result<T> {
        let number = self.word()?;
        from_number(number).ok_or_else(|| error!("{number} is not a known {kind}"))
    }

    pub fn string(&mut self) -> Result<String> {
        let Some(last) = self.0.iter().position(|word| word.to_le_bytes().contains(&0)) else {
            bail!("a string has no end");
        };
        let (text, rest) = self.0.split_at(last + 1);
        self.0 = rest;
        let mut bytes = Vec::with_capacity(4 * text.len());
        bytes.extend(text.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0));
        Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
    }
}
