const std = @import("std");

/// Stock LLVM keeps the division's safety check, since it does not pass known bits to a callee.
noinline fn wordIndex(byte: u32) u32 {
    return @divExact(byte, 4);
}

export fn pick(i: u32) u32 {
    return wordIndex(i *% 4) +% wordIndex(i *% 12 +% 8);
}

pub const panic = std.debug.simple_panic;
