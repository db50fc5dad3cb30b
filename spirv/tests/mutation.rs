//! Garbled modules are translated or refused, and never panic, crash or come out invalid.

#[path = "support/exercise.rs"]
mod exercise;

use std::path::Path;
use std::process::Command;

const MUTANTS_PER_MODULE: usize = 2000;

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

fn assemble(name: &str) -> Vec<u8> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../lit_tests/spirv").join(name);
    let output = Command::new("spirv-as").arg(source).args(["-o", "-"]).output().expect("spirv-as is installed");
    assert!(output.status.success(), "{name} does not assemble");
    output.stdout
}

fn mutate(words: &mut [u32], random: &mut Random) {
    let (at, other) = (5 + random.below(words.len() - 5), words[random.below(words.len())]);
    words[at] = match random.below(5) {
        0 => words[at] ^ 1 << random.below(32),
        // Another id, or another opcode of the same length, gets past the decoder.
        1 | 2 => words[at] & !0xffff | random.below(words[3] as usize) as u32,
        3 => words[at] & !0xffff | random.below(404) as u32,
        _ => other,
    };
}

#[test]
fn mutants_are_translated_or_refused() {
    let mut random = Random(1);
    for name in ["module", "control", "atomics", "target-traps", "Inputs/opencl2", "debug", "function-pointers", "sycl"]
    {
        let bytes = assemble(&format!("{name}.spvasm"));
        let original: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let mut refused = 0;
        for choice in 0..MUTANTS_PER_MODULE {
            let mut words = original.clone();
            (0..=random.below(2)).for_each(|_| mutate(&mut words, &mut random));
            words[4] = choice as u32;
            if let Some(error) =
                exercise::exercise(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
            {
                assert!(error.starts_with("word ") || error.contains("-bit pointers"), "no place in: {error}");
                refused += 1;
            }
        }
        assert!((1..MUTANTS_PER_MODULE).contains(&refused), "{name}: {refused} mutants were refused");
    }
}

#[test]
fn every_truncation_is_refused() {
    let bytes = assemble("module.spvasm");
    assert_eq!(exercise::exercise(&bytes), None);
    // Its first ten words are a whole module, with nothing in it.
    for length in (0..bytes.len()).filter(|&length| length != 40) {
        assert!(exercise::exercise(&bytes[..length]).is_some_and(|error| error.starts_with("word ")), "{length} bytes");
    }
}
