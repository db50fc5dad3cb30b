//! Drops the values that cross a call for nothing.
//!
//! Every slot is passed in, and every written one is returned. Once the objects are in registers it shows which of
//! those are needed. A node is an instruction, a parameter or a field of a result; it is *live* if an instruction that
//! must stay depends on it. Liveness starts from nothing, so a value that only goes round a loop and through a call is
//! dead. Each node is visited once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::interface::return_fields;
use super::scope::returns_of;
use crate::analysis::calls::calls_of;
use crate::ir::{Call, Editor, Function, Inst, Return, Value, View};

/// A reshaped function, all of whose uses are calls.
struct Interface<'ir> {
    calls: Vec<Call<'ir>>,
    /// Each return, with the value that it gives for each field. `None` if the result must stay as it is.
    exits: Option<Vec<(Return<'ir>, Vec<Value<'ir>>)>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node<'ir> {
    Value(Value<'ir>),
    Field(Function<'ir>, usize),
}

/// `functions` has the reshaped ones and all their callers. Returns what takes the place of each reshaped one.
pub fn prune<'ir>(
    functions: &[Function<'ir>],
    reshaped: &[Function<'ir>],
    editor: &mut Editor<'ir>,
) -> FxHashMap<Function<'ir>, Function<'ir>> {
    let interfaces = reshaped.iter().map(|&function| (function, Interface::new(function))).collect();
    let live = find_live(functions, &interfaces);
    let is_live = |value: Value<'ir>| live.contains(&Node::Value(value));

    // Dead values lose their live users first, so that they can go together.
    for &function in reshaped {
        let Interface { calls, exits } = &interfaces[&function];
        for parameter in function.arguments().filter(|parameter| !is_live(**parameter)) {
            for call in calls {
                editor.set_operand(call.argument(parameter.position()), parameter.ty().poison());
            }
        }
        for (exit, _) in exits.iter().flatten() {
            editor.set_operand(exit.value_use().expect("it has fields"), function.result_type().poison());
        }
    }
    // The live fields are about to be returned anew, and until then something must use them.
    for &function in reshaped {
        for (exit, fields) in interfaces[&function].exits.iter().flatten() {
            let mut whole = function.result_type().poison();
            for (index, &field) in fields.iter().enumerate() {
                if live.contains(&Node::Field(function, index)) {
                    whole = editor.build_before(**exit).with_field(whole, index, field);
                }
            }
            editor.set_operand(exit.value_use().expect("it has fields"), whole);
        }
    }
    for function in functions {
        let dead: Vec<_> = function.instructions().filter(|&inst| !is_live(*inst)).collect();
        editor.erase_dead_cycles(&dead);
    }

    let mut moved = FxHashMap::default();
    for &function in reshaped {
        let fields = interfaces[&function].exits.as_ref().map(|_| {
            let all = 0..function.result_type().contained().len();
            all.filter(|&index| live.contains(&Node::Field(function, index))).collect::<Vec<_>>()
        });
        let kept: Vec<_> = function.arguments().filter(|it| is_live(**it)).map(|it| it.position()).collect();
        moved.insert(function, narrow(function, &kept, fields.as_deref(), editor));
    }
    moved
}

impl<'ir> Interface<'ir> {
    fn new(function: Function<'ir>) -> Self {
        let calls = calls_of(function);
        let is_taken_apart = |call: &Call<'ir>| call.users().all(|user| extracted_field(user).is_some());
        let exits = exits_of(function).filter(|_| calls.iter().all(is_taken_apart));
        Self { calls, exits }
    }
}

fn exits_of(function: Function<'_>) -> Option<Vec<(Return<'_>, Vec<Value<'_>>)>> {
    let exits = returns_of(function).map(|exit| Some((exit, fields_of(exit.value_use()?.value())?)));
    function.result_type().is_struct().then(|| exits.collect())?
}

/// `None` unless the struct is evidently put together field by field.
fn fields_of(mut whole: Value<'_>) -> Option<Vec<Value<'_>>> {
    let mut fields = vec![None; whole.ty().contained().len()];
    // Unreachable code may insert into its own result.
    for _ in 0..fields.len() {
        let Some(View::InsertValue(insert)) = whole.as_inst().map(Inst::view) else { break };
        let &[index] = insert.path() else { return None };
        fields[index as usize].get_or_insert(insert.inserted());
        whole = insert.aggregate();
    }
    let constant = |index| whole.is_constant().then(|| whole.constant_element(index))?;
    fields.into_iter().zip(0..).map(|(field, index)| field.or_else(|| constant(index))).collect()
}

/// The struct that an instruction takes a whole field of, and which.
fn extracted_field(value: Value<'_>) -> Option<(Value<'_>, usize)> {
    let View::ExtractValue(extract) = value.as_inst()?.view() else { return None };
    let &[index] = extract.path() else { return None };
    Some((extract.aggregate(), index as usize))
}

fn find_live<'ir>(
    functions: &[Function<'ir>],
    interfaces: &FxHashMap<Function<'ir>, Interface<'ir>>,
) -> FxHashSet<Node<'ir>> {
    let pruned_callee =
        |value: Value<'ir>| value.as_inst()?.as_call()?.callee().filter(|it| interfaces.contains_key(it));
    let has_fields = |function| interfaces.get(&function).is_some_and(|interface| interface.exits.is_some());
    let must_stay = |inst: &Inst<'ir>| !inst.is_removable() || pruned_callee(**inst).is_some();
    let instructions = functions.iter().flat_map(|function| function.instructions());
    let mut pending: Vec<_> = instructions.filter(must_stay).map(|inst| Node::Value(*inst)).collect();
    let mut live = FxHashSet::default();
    while let Some(node) = pending.pop() {
        if matches!(node, Node::Value(value) if value.is_constant()) || !live.insert(node) {
            continue;
        }
        let value = match node {
            Node::Value(value) => value,
            Node::Field(function, index) => {
                pending
                    .extend(interfaces[&function].exits.iter().flatten().map(|(_, fields)| Node::Value(fields[index])));
                continue;
            }
        };
        if let Some(parameter) = value.as_argument() {
            let calls = interfaces.get(&parameter.function()).into_iter().flat_map(|interface| &interface.calls);
            pending.extend(calls.map(|call| Node::Value(call.argument(parameter.position()).value())));
        } else if pruned_callee(value).is_some() {
            // Each argument lives only if its parameter does.
        } else if let Some((whole, index)) = extracted_field(value)
            && let Some(callee) = pruned_callee(whole).filter(|&callee| has_fields(callee))
        {
            pending.push(Node::Field(callee, index));
        } else if !value.as_return().is_some_and(|exit| has_fields(exit.function())) {
            pending.extend(value.operands().map(Node::Value));
        }
    }
    live
}

/// Leaves the function the parameters at the positions `kept`, and those `fields` of its result.
fn narrow<'ir>(
    function: Function<'ir>,
    kept: &[usize],
    fields: Option<&[usize]>,
    editor: &mut Editor<'ir>,
) -> Function<'ir> {
    let old_result = function.result_type();
    let fields = fields.filter(|fields| fields.len() < old_result.contained().len());
    if fields.is_none() && kept.len() == function.arguments().len() {
        return function;
    }
    let types: Vec<_> = old_result.contained().collect();
    let result = match fields {
        None => old_result,
        Some([]) => old_result.void(),
        Some(fields) => old_result.struct_of(&fields.iter().map(|&index| types[index]).collect::<Vec<_>>()),
    };
    let moved = editor.reshape(function, kept, &[], result);
    if let Some(fields) = fields {
        for exit in returns_of(moved).collect::<Vec<_>>() {
            let old = exit.value_use().expect("it has fields").value();
            let values = fields_of(old).expect("it is put together as before");
            return_fields(exit, &fields.iter().map(|&index| values[index]).collect::<Vec<_>>(), editor);
            if let Some(old) = old.as_inst() {
                editor.erase_dead_chain(old);
            }
        }
    }
    for old in calls_of(moved) {
        let new = **editor.insert_reshaped_call(old, kept, &[]);
        let Some(fields) = fields else {
            editor.replace(*old, new);
            continue;
        };
        for user in old.users().filter_map(Value::as_inst) {
            let (_, index) = extracted_field(*user).expect("the result is only taken apart");
            let field = editor.build_before(user).field(new, fields.binary_search(&index).expect("it is live"));
            editor.replace(user, field);
        }
        editor.erase(*old);
    }
    moved
}
