//! What the programs share.

/// The files that the command line names.
pub fn inputs() -> impl Iterator<Item = Vec<u8>> {
    std::env::args_os().skip(1).map(|path| std::fs::read(path).expect("the file can be read"))
}

/// Prints a result's length and checksum.
pub fn report(bytes: &[u8]) {
    println!("{} {:x}", bytes.len(), miniz_oxide::mz_adler32_oxide(1, bytes));
}
