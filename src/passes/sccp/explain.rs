//! The words of the remarks.

use crate::analysis::values::{Decision, Fact, Values};
use crate::ir::Value;

pub const OVER_BUDGET: &str = "the facts of this function did not settle within a budget in proportion to its size; \
    only those that hold whatever its loops do are used";

pub fn removed_branch<'ir>(values: &Values<'ir>, decision: &Decision<'ir>) -> String {
    let names = values.untaken_successors(decision).map(|to| to.name()).filter(|name| !name.is_empty());
    let destinations: Vec<_> = names.map(|name| format!(" to '{name}'")).collect();
    let reason = compared_facts(values, decision)
        .or_else(|| describe("its condition", decision.operand.value(), decision.condition))
        .unwrap_or_else(|| "its condition is a constant".to_owned());
    format!("removed a branch{} that is never taken: {reason}", destinations.join(" and"))
}

/// Where the condition is a comparison, the facts of its operands say more than that it is true or false.
fn compared_facts<'ir>(values: &Values<'ir>, decision: &Decision<'ir>) -> Option<String> {
    let condition = decision.condition_node?;
    if values.is_decided_by_relations(condition) {
        return Some("earlier conditions, and the way the two values are computed, keep them in order".to_owned());
    }
    let operands = values.operands(condition)?;
    let compare = values.node(condition).value.as_compare()?;
    let left = describe("the left side of its comparison", compare.left(), operands.fact(compare.left_use()));
    let right = describe("the right side of its comparison", compare.right(), operands.fact(compare.right_use()));
    match (left, right) {
        (Some(left), Some(right)) => Some(format!("{left} and {right}")),
        (left, right) => left.or(right),
    }
}

/// `None` where there is nothing to say that the source does not show. A value with no name goes by its role.
fn describe<'ir>(role: &str, value: Value<'ir>, fact: Fact<'ir>) -> Option<String> {
    if value.is_constant() {
        return None;
    }
    let known = match fact.if_defined() {
        Fact::Nothing => "undefined, poison, or never computed".to_owned(),
        Fact::Int(int) if int.width() == 1 => int.contains(1).to_string(),
        Fact::Int(int) => int.to_string(),
        Fact::Wide(wide) => wide.to_string(),
        Fact::Address(address) if address.is_non_null => format!("not null, and aligned to {}", address.alignment()),
        Fact::Address(address) => format!("aligned to {}", address.alignment()),
        Fact::Constant(constant) if constant.is_zero() => "zero or null".to_owned(),
        Fact::Constant(_) => "a constant".to_owned(),
        _ => return None,
    };
    let name = value.name();
    Some(if name.is_empty() { format!("{role} is {known}") } else { format!("'{name}' is {known}") })
}
