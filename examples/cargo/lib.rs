#![no_std]
#![cfg_attr(target_arch = "nvptx64", feature(abi_ptx))]

/// Stock LLVM keeps the assertion, since it does not pass known bits to a callee.
#[inline(never)]
fn word_index(byte: u32) -> u32 {
    assert!(byte.is_multiple_of(4), "misaligned");
    byte / 4
}

#[inline(never)]
pub fn pick(i: u32) -> u32 {
    word_index(i * 4) + word_index(i * 12 + 8)
}

#[cfg(target_arch = "nvptx64")]
mod kernel {
    /// Stock LLVM gives this generic accesses, since it does not look at the caller.
    #[inline(never)]
    fn double(cell: &mut f32) {
        *cell *= 2.0;
    }

    #[unsafe(no_mangle)]
    extern "ptx-kernel" fn scale(cell: &mut f32) {
        double(cell);
    }
}

#[test]
fn picks_two_words() {
    assert_eq!(pick(core::hint::black_box(5)), 22);
}
