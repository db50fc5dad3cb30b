//! Reads the module into a model. A pointer that is used in any way not named here leaks.

mod builder;
mod calls;
mod enclosure;
mod functions;
mod handles;
mod parts;
mod variables;

use super::model::Model;
use crate::analysis::calls::CallGraph;
use crate::analysis::shifts::{KnownShifts, Shifts};
use crate::ir::Editor;
use crate::passes::infer_as::mode::Mode;
use crate::passes::infer_as::rules::Rules;
use builder::Builder;

/// `None` if there is no function.
pub fn build<'ir>(
    graph: &CallGraph<'ir>,
    mode: Mode,
    known: &mut KnownShifts<'ir>,
    editor: &Editor<'ir>,
) -> Option<Model<'ir>> {
    // What variables need of the rules is much the same in every function.
    let any_function = graph.members.values().next()?.function;
    let shifts = Shifts::new(any_function.module(), known, editor);
    let mut builder = Builder::new(graph, Rules::of(any_function, editor, mode), shifts);
    variables::add_all(&mut builder);
    // Callers go first, which is the way that most facts flow.
    for member in graph.members.values().rev() {
        builder.enter_function(Rules::of(member.function, editor, mode));
        functions::add(&mut builder, member);
    }
    Some(builder.model)
}
