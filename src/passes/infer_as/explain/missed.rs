//! The remarks on what stays generic: a missed one for each cause, and an analysis for each access.

use super::causes::Cause;
use super::census::{Census, Group};
use super::reach::Reach;
use super::tracer::Tracer;
use crate::analysis::words::{counted, place};
use crate::ir::{Editor, Function};
use crate::passes::infer_as::mode::Mode;

/// The others share one remark.
const MOST_CAUSES: usize = 20;

pub fn remark_on_generic_accesses<'ir>(functions: &[Function<'ir>], mode: Mode, editor: &Editor<'ir>) {
    // Only the link's run can tell what stays generic.
    let Some(module) = functions.first().filter(|_| !mode.is_before_link).map(|function| function.module()) else {
        return;
    };
    let tracer = Tracer::new(functions, mode, editor);
    let census = Census::take(&tracer, &Reach::new(module));
    let (told, untold) = census.in_kernels.split_at(census.in_kernels.len().min(MOST_CAUSES));
    for group in told {
        editor.remark_missed(c"Generic", group.subject(), || {
            let Group { cause, accesses } = group;
            format!("{}: {}; {}", generic_accesses(accesses.len()), cause.story, cause.advice(module.arch()))
        });
    }
    remark_on_other_modules(&census, editor);
    if let Some(largest) = untold.first() {
        editor.remark_missed(c"MoreCauses", largest.subject(), || {
            format!(
                "{} for {}, none of which holds back more than {}; -Rpass-analysis=ferrule-infer-as tells of each access",
                generic_accesses(untold.iter().map(|group| group.accesses.len()).sum()),
                counted(untold.len(), "more cause", "more causes"),
                largest.accesses.len()
            )
        });
    }
    remark_on_each_access(&census, &tracer, editor);
}

fn remark_on_each_access<'ir>(census: &Census<'ir>, tracer: &Tracer<'_, 'ir>, editor: &Editor<'ir>) {
    let describe = |cause: &Cause<'ir>| format!("access stays generic: {}{}", cause.story, place(cause.at));
    for Group { cause, accesses } in &census.in_kernels {
        for &access in accesses {
            editor.remark_analysis(c"GenericAccess", *access, || describe(cause));
        }
    }
    for (function, addresses) in &census.for_other_modules {
        let rules = tracer.rules(*function);
        for &address in addresses {
            editor.remark_analysis(c"GenericAccess", address.user, || describe(&tracer.cause(address, &rules)));
        }
    }
}

/// One remark for all, at the function that has most of them.
fn remark_on_other_modules<'ir>(census: &Census<'ir>, editor: &Editor<'ir>) {
    let functions = &census.for_other_modules;
    let Some(&(largest, _)) = functions.iter().max_by_key(|(_, addresses)| addresses.len()) else { return };
    editor.remark_missed(c"ForOtherModules", *largest, || {
        let others = match functions.len() - 1 {
            0 => String::new(),
            count => format!(" and {}", counted(count, "more function", "more functions")),
        };
        format!(
            "{} in code that no kernel here runs, but that is kept for other callers: `{}`{others}; \
             make static whatever no other module calls, and call it only by name",
            generic_accesses(census.count_for_other_modules()),
            largest.demangled_name()
        )
    });
}

fn generic_accesses(count: usize) -> String {
    counted(count, "access stays generic", "accesses stay generic")
}
