//! The functions of `ferrule_spirv.h`, which says what each asks of its caller.

use std::ffi::{CStr, OsStr, c_char, c_uint, c_void};
use std::os::unix::ffi::OsStrExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;

use ferrule_spirv_reader::arguments::{self, Arguments, Task};
use ferrule_spirv_reader::{Context, LLVM_VERSION, Options, translate, translate_in};

/// What is handed to the caller, and the warnings. An error is its text.
type Outcome = Result<(*mut c_void, Vec<String>), String>;

/// A copy for `free`, with a zero after it. Null if there is no memory.
fn copy_for_c(bytes: &[u8]) -> *mut c_void {
    unsafe {
        let copy = libc::calloc(bytes.len() + 1, 1);
        if !copy.is_null() {
            copy.cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        copy
    }
}

/// # Safety
/// `list` is null, or has strings up to a null pointer.
unsafe fn parse_options(list: *const *const c_char) -> Result<Options, String> {
    let pointers = (0..).map_while(|index| (!list.is_null()).then(|| unsafe { *list.add(index) }));
    let words = pointers.take_while(|word| !word.is_null()).map(|word| unsafe { CStr::from_ptr(word) });
    match arguments::parse(words.map(|word| OsStr::from_bytes(word.to_bytes())))? {
        Arguments { task: Task::Translate, input: None, output: None, as_text: false, options } => Ok(options),
        _ => Err("an input, -o, -S, --spec-const-info, --help and --version are only for the command".into()),
    }
}

/// Runs a translation so that every failure, a panic too, becomes null and a message.
///
/// # Safety
/// The pointers are as the header says.
unsafe fn serve(
    (spirv, size): (*const u8, usize),
    options: *const *const c_char,
    message: *mut *mut c_char,
    work: impl FnOnce(&[u8], &Options) -> Outcome,
) -> *mut c_void {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let bytes = if spirv.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(spirv, size) } };
        work(bytes, &unsafe { parse_options(options) }?)
    }));
    let (result, text) = match outcome {
        Ok(Ok((result, warnings))) => (result, warnings.join("\n")),
        Ok(Err(error)) => (null_mut(), error),
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            (null_mut(), format!("internal error: {}", cause.unwrap_or("a panic")))
        }
    };
    if !message.is_null() {
        unsafe { message.write(if text.is_empty() { null_mut() } else { copy_for_c(text.as_bytes()).cast() }) };
    }
    result
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ferrule_spirv_to_bitcode(
    spirv: *const u8,
    size: usize,
    options: *const *const c_char,
    bitcode_size: *mut usize,
    message: *mut *mut c_char,
) -> *mut c_void {
    if !bitcode_size.is_null() {
        unsafe { bitcode_size.write(0) };
    }
    let work = |bytes: &[u8], options: &Options| {
        if bitcode_size.is_null() {
            return Err("bitcode_size is NULL".into());
        }
        let translation = translate(bytes, options).map_err(|error| error.to_string())?;
        let bitcode = translation.bitcode();
        let copy = copy_for_c(&bitcode);
        if copy.is_null() {
            return Err("there is no memory for the bitcode".into());
        }
        unsafe { bitcode_size.write(bitcode.len()) };
        Ok((copy, translation.warnings().to_vec()))
    };
    unsafe { serve((spirv, size), options, message, work) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ferrule_spirv_to_module(
    spirv: *const u8,
    size: usize,
    options: *const *const c_char,
    context: *mut c_void,
    message: *mut *mut c_char,
) -> *mut c_void {
    let work = |bytes: &[u8], options: &Options| {
        if context.is_null() {
            return Err("the context is NULL".into());
        }
        translate_in(unsafe { Context::borrow(context) }, bytes, options).map_err(|error| error.to_string())
    };
    unsafe { serve((spirv, size), options, message, work) }
}

#[unsafe(no_mangle)]
extern "C" fn ferrule_spirv_llvm_version() -> c_uint {
    const { if let Ok(major) = c_uint::from_str_radix(LLVM_VERSION, 10) { major } else { panic!("it is a number") } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_message() {
        let mut message = null_mut();
        let result = unsafe { serve((std::ptr::null(), 0), std::ptr::null(), &mut message, |_, _| panic!("at {}", 7)) };
        assert!(result.is_null());
        assert_eq!(unsafe { CStr::from_ptr(message) }, c"internal error: at 7");
        unsafe { libc::free(message.cast()) };
    }
}
