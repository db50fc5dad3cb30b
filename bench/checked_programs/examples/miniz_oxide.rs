//! Compresses the start of each file, and then decompresses it a number of times.

use checked_programs::{inputs, report};

fn main() {
    for text in inputs() {
        let packed = miniz_oxide::deflate::compress_to_vec(&text[..text.len().min(1 << 20)], 6);
        report(&packed);
        for _ in 0..16 {
            report(&miniz_oxide::inflate::decompress_to_vec(&packed).expect("it has just been compressed"));
        }
    }
}
