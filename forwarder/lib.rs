//! Asks its host for its version of LLVM, and hands over to `libferrule-MAJOR.so` in its own folder.
//!
//! It uses nothing of LLVM's but `LLVMGetVersion`, so it loads into any host. The build checks the rest of the version.

#![allow(unsafe_code)]

use std::ffi::{CStr, CString, OsStr, c_char, c_uint, c_void};
use std::mem::{MaybeUninit, transmute};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::null;
use std::sync::OnceLock;

const SUPPORTED: std::ops::RangeInclusive<c_uint> = 19..=23;

/// How LLVM's `PassPluginLibraryInfo` begins in every version. From 22 on it is longer, so it must not be copied:
/// the build writes straight into the room that the host has made for the result.
#[repr(C)]
struct PluginInfo {
    api_version: u32,
    name: *const c_char,
    version: *const c_char,
    register_callbacks: *const c_void,
}

type Entry = unsafe extern "C" fn() -> PluginInfo;

fn host_major() -> Option<c_uint> {
    type GetVersion = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    unsafe {
        let symbol = libc::dlsym(libc::RTLD_DEFAULT, c"LLVMGetVersion".as_ptr());
        transmute::<*mut c_void, Option<GetVersion>>(symbol)?(&mut major, &mut minor, &mut patch);
    }
    Some(major)
}

/// Where this library really lies, since the user may have given a symbolic link to it.
fn own_folder() -> Result<PathBuf, String> {
    let mut found = MaybeUninit::<libc::Dl_info>::zeroed();
    if unsafe { libc::dladdr(own_folder as *const c_void, found.as_mut_ptr()) } == 0 {
        return Err("Ferrule cannot tell where it is installed".to_owned());
    }
    let name = Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(found.assume_init().dli_fname) }.to_bytes()));
    let file = name.canonicalize().map_err(|error| format!("{}: {error}", name.display()))?;
    Ok(file.with_file_name(""))
}

fn build_for(major: c_uint, folder: &Path) -> PathBuf {
    folder.join(format!("libferrule-{major}.so"))
}

fn why_no_build(host: Option<c_uint>, folder: &Path) -> String {
    let present: Vec<_> = SUPPORTED.filter(|&major| build_for(major, folder).exists()).map(|n| n.to_string()).collect();
    let present =
        if present.is_empty() { "no build".to_owned() } else { format!("builds for LLVM {}", present.join(", ")) };
    let remedy = format!("It can be built for LLVM {} to {} only", SUPPORTED.start(), SUPPORTED.end());
    let (host, remedy) = match host {
        Some(major) if SUPPORTED.contains(&major) => (
            format!("LLVM {major}"),
            format!(
                "To add one, copy libferrule-{major}.so from an install that has it; or run `LLVM_CONFIG=llvm-config-{major} \
                 cargo build --release` in Ferrule's source, and copy target/release/libferrule.so to {}",
                build_for(major, folder).display()
            ),
        ),
        Some(major) => (format!("LLVM {major}"), remedy),
        None => ("an LLVM that is older than 16, or hidden from plugins".to_owned(), remedy),
    };
    format!("Ferrule has {present} in {}, but this program has {host}. {remedy}", folder.display())
}

fn load() -> Result<Entry, String> {
    let (host, folder) = (host_major(), own_folder()?);
    let Some(build) = host.map(|major| build_for(major, &folder)).filter(|build| build.exists()) else {
        return Err(why_no_build(host, &folder));
    };
    let path = CString::new(build.as_os_str().as_bytes()).expect("it came from a C string");
    // Lazily, as LLVM does: a host need not have every function that the build could call.
    let library = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY) };
    if library.is_null() {
        return Err(format!("Ferrule cannot load {}", unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy()));
    }
    let symbol = |name: &CStr| unsafe { libc::dlsym(library, name.as_ptr()) };
    let entry = unsafe { transmute::<*mut c_void, Option<Entry>>(symbol(c"llvmGetPassPluginInfo")) };
    // A copy of this library would hand over to itself for ever.
    let is_build = symbol(c"ferrule_only_forwards").is_null();
    entry.filter(|_| is_build).ok_or_else(|| format!("{} is no build of Ferrule", build.display()))
}

#[unsafe(export_name = "ferrule_only_forwards")]
static MARK: u8 = 0;

/// No version of LLVM takes a plugin of version 0.
extern "C" fn refusal() -> PluginInfo {
    PluginInfo { api_version: 0, name: c"".as_ptr(), version: c"".as_ptr(), register_callbacks: null() }
}

#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
    static ENTRY: OnceLock<Result<Entry, String>> = OnceLock::new();
    let entry: Entry = match ENTRY.get_or_init(load) {
        Ok(entry) => *entry,
        Err(cause) => {
            eprintln!("error: {cause}");
            refusal
        }
    };
    unsafe { entry() }
}
