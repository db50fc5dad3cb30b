//! The entries that LLVM calls. No panic crosses them: it becomes a fatal error, so no half-edited module is returned.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use super::parameters::Settings;
use super::pipeline;
use super::table::{MOST_ROUNDS, PASSES, Pass, Run};
use crate::ir::{Change, Editor, Function, Host, Machine, Module, check_host_layout};
use crate::sys::*;

static CALLBACKS: FerruleCallbacks = FerruleCallbacks {
    row_name: Some(row_name),
    parse: Some(parse),
    drop: Some(drop_pass),
    name: Some(name),
    spelling: Some(spelling),
    is_required: Some(is_required),
    run_on_function: Some(run_on_function),
    run_on_module: Some(run_on_module),
    prepare_pipeline: Some(prepare_pipeline),
    extend_pipeline: Some(extend_pipeline),
};

/// The host's major and minor version. LLVM has reported them since version 16.
fn host_release() -> Option<(c_uint, c_uint)> {
    type GetVersion = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    unsafe {
        let symbol = libc::dlsym(libc::RTLD_DEFAULT, c"LLVMGetVersion".as_ptr());
        std::mem::transmute::<*mut c_void, Option<GetVersion>>(symbol)?(&mut major, &mut minor, &mut patch);
    }
    Some((major, minor))
}

/// The error says why the plugin cannot work in this host.
fn check_host() -> Result<(), String> {
    let (major, minor) = (LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR);
    let found = match host_release() {
        Some(host) if host == (major, minor) => match unsafe { check_host_layout() } {
            Ok(()) => return Ok(()),
            Err(subject) => format!("a changed one, which keeps {subject} elsewhere"),
        },
        Some((major, minor)) => format!(
            "LLVM {major}.{minor}. Ferrule's installed libferrule.so serves several versions; in a checkout, \
             LLVM_CONFIG=llvm-config-{major} cargo build --release builds for this one, if it is supported"
        ),
        None => "an older or hidden LLVM".to_owned(),
    };
    Err(format!("Ferrule works only with LLVM {major}.{minor}, but this program has {found}"))
}

#[unsafe(no_mangle)]
extern "C" fn llvmGetPassPluginInfo() -> FerrulePluginInfo {
    static HOST: OnceLock<Result<(), String>> = OnceLock::new();
    let accept = || {
        check_host()?;
        declare_options();
        Ok(())
    };
    match HOST.get_or_init(accept) {
        Ok(()) => {
            let version = concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast();
            unsafe { ferrule_plugin_info(version, Some(register), Some(before_codegen)) }
        }
        Err(cause) => {
            eprintln!("error: {cause}");
            unsafe { ferrule_refusal() }
        }
    }
}

/// They must exist before the host reads its command line. lld and rustc have read it already, hence the variable.
fn declare_options() {
    chosen_pipeline();
    for counter in PASSES.iter().flat_map(|row| row.counters) {
        counter.register();
    }
    let settings = std::env::var("FERRULE_COUNTERS").unwrap_or_default();
    for setting in settings.split(',').filter(|setting| !setting.is_empty()) {
        unsafe { ferrule_limit_counter(FerruleText::new(setting)) };
    }
}

/// clang calls `before_codegen` too, after the passes have run in its own pipeline.
static HOST_HAS_A_PIPELINE: AtomicBool = AtomicBool::new(false);

unsafe extern "C" fn register(builder: *mut FerrulePassBuilder) {
    HOST_HAS_A_PIPELINE.store(true, Ordering::Relaxed);
    unsafe { ferrule_register(builder, &CALLBACKS) }
}

/// llc has no default pipeline to extend, so it runs only what the user asks for.
unsafe extern "C" fn before_codegen(
    module: LLVMModuleRef,
    machine: *mut FerruleTargetMachine,
    _: c_int,
    _: *mut c_void,
) -> bool {
    let chosen =
        chosen_pipeline().filter(|text| !text.trim().is_empty() && !HOST_HAS_A_PIPELINE.load(Ordering::Relaxed));
    if let Some(text) = chosen.as_deref().and_then(|chosen| pipeline::appended(Some(chosen), FerrulePhase::None)) {
        with_pipeline(&text, FerrulePhase::None, |text| unsafe {
            ferrule_run_pipeline(module, machine, &CALLBACKS, text)
        });
    }
    false
}

fn refuse(message: &str) -> ! {
    unsafe { ferrule_fatal_error(FerruleText::new(message), false) }
}

fn chosen_pipeline() -> Option<String> {
    let mut option = FerruleText::new("");
    if unsafe { ferrule_passes_option(&mut option) } {
        Some(unsafe { option.read() })
    } else {
        std::env::var_os("FERRULE_PASSES").map(|text| text.to_string_lossy().into_owned())
    }
}

unsafe extern "C" fn prepare_pipeline(passes: *mut FerrulePipeline, phase: FerrulePhase, optimizing: bool) {
    let chosen = chosen_pipeline();
    if optimizing && pipeline::keeps_assumptions(chosen.as_deref(), phase) {
        unsafe { append(passes, pipeline::KEEP_ASSUMPTIONS, phase) };
    }
    if optimizing && let Some(text) = pipeline::reserving_loops(chosen.as_deref(), phase) {
        unsafe { append(passes, &text, phase) };
    }
}

unsafe extern "C" fn extend_pipeline(passes: *mut FerrulePipeline, phase: FerrulePhase, optimizing: bool) {
    let chosen = chosen_pipeline();
    if optimizing && let Some(text) = pipeline::appended(chosen.as_deref(), phase) {
        unsafe { append(passes, &text, phase) };
        // It is parsed apart, since the user's text may be a pipeline of function passes.
        if pipeline::keeps_assumptions(chosen.as_deref(), phase) {
            unsafe { append(passes, pipeline::RELEASE_ASSUMPTIONS, phase) };
        }
    }
}

unsafe fn append(passes: *mut FerrulePipeline, text: &str, phase: FerrulePhase) {
    with_pipeline(text, phase, |text| unsafe { ferrule_append_pipeline(passes, text) });
}

thread_local! {
    /// Set while LLVM parses the passes that are being appended, which is when it calls [`parse`] for each.
    static APPENDING_IN: Cell<Option<FerrulePhase>> = const { Cell::new(None) };
}

fn with_pipeline(text: &str, phase: FerrulePhase, parse: impl FnOnce(FerruleText) -> LLVMErrorRef) {
    // The text may name a default pipeline, whose end would ask for the text again.
    if APPENDING_IN.get().is_some() {
        return;
    }
    APPENDING_IN.set(Some(phase));
    let error = parse(FerruleText::new(text));
    APPENDING_IN.set(None);
    if !error.is_null() {
        let cause = unsafe { CStr::from_ptr(LLVMGetErrorMessage(error)) }.to_string_lossy();
        refuse(&format!("in -ferrule-passes or FERRULE_PASSES, '{text}': {cause}"));
    }
}

extern "C" fn row_name(row: usize) -> *const c_char {
    PASSES.get(row).map_or(std::ptr::null(), |row| row.name.as_ptr())
}

unsafe extern "C" fn parse(
    text: FerruleText,
    over_module: bool,
    machine: *const FerruleTargetMachine,
) -> *mut FerrulePass {
    let host = Host { machine: unsafe { Machine::from_raw(machine) }, phase: APPENDING_IN.get() };
    match Pass::parse(&unsafe { text.read() }, over_module, host) {
        None => std::ptr::null_mut(),
        Some(Ok(pass)) => Box::into_raw(Box::new(pass)).cast(),
        Some(Err(message)) => refuse(&message),
    }
}

unsafe extern "C" fn drop_pass(pass: *mut FerrulePass) {
    drop(unsafe { Box::from_raw(pass.cast::<Pass>()) });
}

unsafe extern "C" fn name(pass: *const FerrulePass) -> *const c_char {
    unsafe { &*pass.cast::<Pass>() }.row.name.as_ptr()
}

unsafe extern "C" fn spelling(pass: *const FerrulePass) -> FerruleText {
    FerruleText::new(&unsafe { &*pass.cast::<Pass>() }.spelling)
}

unsafe extern "C" fn is_required(pass: *const FerrulePass) -> bool {
    unsafe { &*pass.cast::<Pass>() }.is_required()
}

unsafe fn run<'ir>(pass: &'ir Pass, analyses: *mut FerruleAnalyses, body: impl FnOnce(&mut Editor<'ir>)) -> Change {
    let mut editor = unsafe { Editor::new(pass.row.name, analyses, pass.host) };
    let edited = catch_unwind(AssertUnwindSafe(|| body(&mut editor)));
    // Finishing may free the function.
    let function = editor.latest_function().filter(|_| edited.is_err()).map(|function| function.name());
    let finished = edited.and_then(|()| catch_unwind(AssertUnwindSafe(|| unsafe { editor.finish() })));
    finished.unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let place = function.map_or(String::new(), |name| format!(" in function '{name}'"));
        let message = format!("{} failed{place}: {}", pass.spelling, cause.unwrap_or("unknown cause"));
        unsafe { ferrule_fatal_error(FerruleText::new(&message), true) }
    })
}

unsafe fn run_stages<'ir, Unit: Copy>(
    pass: &'ir Pass,
    analyses: *mut FerruleAnalyses,
    stages: &[impl Fn(Unit, &mut Editor<'ir>, &Settings)],
    unit: Unit,
) -> Change {
    let mut change = Change::Nothing;
    for stage in stages {
        let by_stage = unsafe { run(pass, analyses, |editor| stage(unit, editor, &pass.settings)) };
        change = change.greater(by_stage);
    }
    change
}

unsafe extern "C" fn run_on_function(
    pass: *const FerrulePass,
    raw: LLVMValueRef,
    analyses: *mut FerruleAnalyses,
) -> Change {
    let (pass, function) = unsafe { (&*pass.cast::<Pass>(), Function::from_raw(raw)) };
    match pass.row.run {
        // A host without LLVM's standard instrumentation does not skip `optnone` for us.
        Run::Function(stages) if function.is_optimizable() => unsafe { run_stages(pass, analyses, stages, function) },
        _ => Change::Nothing,
    }
}

unsafe extern "C" fn run_on_module(
    pass: *const FerrulePass,
    raw: LLVMModuleRef,
    analyses: *mut FerruleAnalyses,
) -> Change {
    let (pass, module) = unsafe { (&*pass.cast::<Pass>(), Module::from_raw(raw)) };
    match pass.row.run {
        Run::Module(stage) => unsafe { run_stages(pass, analyses, &[stage], module) },
        Run::Rounds { stages, last } => {
            let mut change = Change::Nothing;
            for _ in 0..MOST_ROUNDS {
                match unsafe { run_stages(pass, analyses, stages, module) } {
                    Change::Nothing => break,
                    by_round => change = change.greater(by_round),
                }
            }
            change.greater(unsafe { run_stages(pass, analyses, &[last], module) })
        }
        Run::Function(_) => Change::Nothing,
    }
}
