//! Reading the input and writing the output.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use ferrule_spirv_reader::MAX_BYTES;

pub fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Stops just past the limit, which the reader then reports.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (limit, mut bytes) = (MAX_BYTES as u64 + 1, Vec::new());
    if is_stream(path) {
        io::stdin().take(limit).read_to_end(&mut bytes)?;
        return Ok(bytes);
    }
    let file = File::open(path)?;
    match file.metadata()?.len() {
        // Zeros that are never read take no memory.
        size if size >= limit => return Ok(vec![0; limit as usize]),
        size => bytes.reserve(size as usize + 1),
    }
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A file is replaced whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        let mut stream = io::stdout().lock();
        return stream.write_all(bytes).and_then(|()| stream.flush());
    }
    let (existing, real) = (fs::metadata(path).ok(), fs::canonicalize(path).ok());
    // Devices, open descriptors and links to nowhere cannot be replaced, only written to.
    let is_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc") || path.starts_with("/dev/stdout");
    if is_descriptor || existing.as_ref().is_some_and(|found| !found.is_file()) || path.is_symlink() && real.is_none() {
        return fs::write(path, bytes);
    }
    let path = real.as_deref().unwrap_or(path);
    // It is made like any new file, so that the umask decides who may read it. Dropping it removes it.
    let folder = path.parent().unwrap_or(path);
    let mut draft =
        tempfile::Builder::new().prefix(".ferrule-spirv-").make_in(folder, |name| File::create_new(name))?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(replaced) = existing {
        draft.as_file().set_permissions(replaced.permissions())?;
    }
    draft.persist(path)?;
    Ok(())
}

pub fn is_same_file(first: &Path, second: &Path) -> bool {
    !is_stream(first)
        && first.canonicalize().is_ok_and(|first| second.canonicalize().is_ok_and(|second| first == second))
}
