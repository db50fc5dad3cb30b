//! The table of passes. Names and parameters here are public, and stay for good.

use std::ffi::CStr;

use super::parameters::{Kind, Parameter, Settings};
use crate::analysis::copying::DEFAULT_BUDGET;
use crate::ir::{Counter, Editor, Function, Host, Module};
use crate::passes::{hexagon_sext, hvx_align, infer_as, sccp, sink, sroa};

pub struct Row {
    pub name: &'static CStr,
    pub parameters: &'static [Parameter],
    /// Of the kinds of rewrite that it makes. Passes that share them list them once.
    pub counters: &'static [&'static Counter],
    pub run: Run,
}

/// Each stage is a run of its own, so it sees what the editor did when the one before ended.
pub enum Run {
    Function(&'static [for<'ir> fn(Function<'ir>, &mut Editor<'ir>, &Settings)]),
    Module(ModuleStage),
    /// Over a module. The stages are repeated for as long as they change something, up to [`MOST_ROUNDS`] times.
    Rounds {
        stages: &'static [ModuleStage],
        last: ModuleStage,
    },
}

type ModuleStage = for<'ir> fn(Module<'ir>, &mut Editor<'ir>, &Settings);

pub const MOST_ROUNDS: usize = 4;

const fn flag(name: &'static str, default: bool) -> Parameter {
    Parameter { name, kind: Kind::Flag { default } }
}

const FLAT: Parameter = Parameter { name: "flat", kind: Kind::Number { default: None, most: (1 << 24) - 1 } };
const BUDGET: Parameter =
    Parameter { name: "budget", kind: Kind::Number { default: Some(DEFAULT_BUDGET), most: u32::MAX } };

const SCCP: &[Parameter] = &[flag("check", false), flag("tidy", false)];

fn sccp_mode(settings: &Settings) -> sccp::Mode {
    match (settings.flag("check"), settings.flag("tidy")) {
        (true, _) => sccp::Mode::Check,
        (false, true) => sccp::Mode::ImproveAndTidy,
        (false, false) => sccp::Mode::Improve,
    }
}

fn sroa_options(settings: &Settings) -> sroa::Options {
    sroa::Options {
        budget: settings.number("budget").expect("it has a default"),
        inlines: settings.flag("inline"),
        unrolls: settings.flag("unroll"),
        is_only_for_gpus: settings.flag("gpu-only"),
    }
}

const KEEP_ASSUMPTIONS: &CStr = c"ferrule-keep-assumptions";

pub static PASSES: &[Row] = &[
    Row {
        name: c"ferrule-infer-as",
        parameters: &[FLAT, BUDGET, flag("loaded-pointers", true)],
        counters: &infer_as::COUNTERS,
        run: Run::Module(|module, editor, settings| {
            let options = infer_as::Options {
                flat: settings.number("flat"),
                budget: settings.number("budget").expect("it has a default"),
                infers_loaded_pointers: settings.flag("loaded-pointers"),
            };
            infer_as::run_on_module(module, editor, options);
        }),
    },
    Row {
        name: c"ferrule-infer-as-local",
        parameters: &[FLAT],
        counters: &[],
        run: Run::Function(&[|function, editor, settings| {
            infer_as::run_on_function(function, editor, settings.number("flat"));
        }]),
    },
    Row {
        name: KEEP_ASSUMPTIONS,
        parameters: &[flag("release", false)],
        counters: &[],
        run: Run::Module(|module, editor, settings| {
            if settings.flag("release") {
                infer_as::assumptions::release(module, editor);
            } else {
                infer_as::assumptions::keep(module, editor);
            }
        }),
    },
    Row {
        name: c"print<ferrule-address-spaces>",
        parameters: &[],
        counters: &[],
        run: Run::Module(|module, editor, _| infer_as::print(module, editor)),
    },
    Row {
        name: c"ferrule-sroa",
        parameters: &[BUDGET, flag("inline", true), flag("unroll", true), flag("gpu-only", false)],
        counters: &sroa::COUNTERS,
        run: Run::Rounds {
            stages: &[
                |module, editor, settings| sroa::unroll(module, editor, sroa_options(settings)),
                |module, editor, settings| sroa::promote(module, editor, sroa_options(settings)),
                |module, editor, settings| sroa::tidy(module, editor, sroa_options(settings)),
            ],
            last: |module, editor, settings| sroa::conclude(module, editor, sroa_options(settings)),
        },
    },
    Row {
        name: c"ferrule-hvx-align",
        parameters: &[flag("force", false), BUDGET, flag("reserve", false)],
        counters: &hvx_align::COUNTERS,
        run: Run::Function(&[|function, editor, settings| {
            use hvx_align::Policy;
            let options = hvx_align::Options {
                policy: if settings.flag("force") { Policy::WhereverPossible } else { Policy::WhereItPays },
                budget: settings.number("budget").expect("it has a default"),
            };
            if settings.flag("reserve") {
                hvx_align::reserve(function, editor, options);
            } else {
                hvx_align::run(function, editor, options);
            }
        }]),
    },
    Row {
        name: c"ferrule-sink",
        parameters: &[
            flag("casts", true),
            flag("compares", true),
            flag("masks", true),
            flag("shifts", true),
            flag("extensions", true),
        ],
        counters: &sink::COUNTERS,
        run: Run::Function(&[|function, editor, settings| {
            let rewrites = sink::Rewrites {
                casts: settings.flag("casts"),
                compares: settings.flag("compares"),
                masks: settings.flag("masks"),
                shifts: settings.flag("shifts"),
                extensions: settings.flag("extensions"),
            };
            sink::run(function, editor, rewrites);
        }]),
    },
    Row {
        name: c"ferrule-hexagon-sext",
        parameters: &[],
        counters: &hexagon_sext::COUNTERS,
        run: Run::Function(&[|function, editor, _| hexagon_sext::run(function, editor)]),
    },
    Row {
        name: c"ferrule-sccp",
        parameters: SCCP,
        counters: &[],
        run: Run::Function(&[|function, editor, settings| {
            sccp::run_on_function(function, editor, sccp_mode(settings));
        }]),
    },
    Row {
        name: c"ferrule-ipsccp",
        parameters: SCCP,
        counters: &sccp::COUNTERS,
        run: Run::Module(|module, editor, settings| sccp::run_on_module(module, editor, sccp_mode(settings))),
    },
    Row {
        name: c"print<ferrule-values>",
        parameters: &[],
        counters: &[],
        run: Run::Module(|module, editor, _| sccp::print(module, editor)),
    },
];

/// A row, with the settings that one place in a pipeline gives it.
pub struct Pass {
    pub row: &'static Row,
    pub settings: Settings,
    pub spelling: String,
    pub host: Host,
}

impl Pass {
    /// Whether it must run even past `-opt-bisect-limit`, since it removes what an earlier pass has left for a while.
    pub fn is_required(&self) -> bool {
        self.row.name == KEEP_ASSUMPTIONS && self.settings.flag("release")
    }

    /// `None` where the text names no pass of ours over that unit.
    pub fn parse(text: &str, over_module: bool, host: Host) -> Option<Result<Self, String>> {
        let (name, parameters) = match text.split_once('<').filter(|&(name, _)| name != "print") {
            Some((name, rest)) => (name, rest.strip_suffix('>')?),
            None => (text, ""),
        };
        let row = PASSES.iter().find(|row| row.name.to_bytes() == name.as_bytes())?;
        (matches!(row.run, Run::Function(_)) != over_module).then(|| {
            let settings = Settings::parse(row.parameters, parameters).map_err(|error| format!("{name}: {error}"))?;
            Ok(Self { row, spelling: format!("{name}{}", settings.spelling()), settings, host })
        })
    }
}
