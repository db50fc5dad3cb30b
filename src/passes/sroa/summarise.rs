//! Surveys each function as it is written, callees first.
//!
//! A call that closes a cycle finds no summary, so what it is passed escapes, and one visit of each function is enough.

use cranelift_entity::PrimaryMap;

use super::roles::{Access, Cause};
use super::scope::{Reached, may_be_reshaped};
use super::survey::{Obstacle, Summaries, Summary, Survey};
use crate::analysis::calls::{CallGraph, MemberId};
use crate::analysis::shifts::Shifts;
use crate::ir::Attribute;

/// A byte that these leave unpinned can be passed by value, if the callers allow it.
pub struct Outlook<'ir> {
    pub surveys: PrimaryMap<MemberId, Survey<'ir>>,
    pub summaries: Summaries<'ir>,
}

pub fn summarise<'ir>(graph: &CallGraph<'ir>, reached: &Reached<'ir>, shifts: &mut Shifts<'_, 'ir>) -> Outlook<'ir> {
    let mut outlook = Outlook { surveys: PrimaryMap::new(), summaries: Summaries::default() };
    for member in graph.members.values() {
        let function = member.function;
        let survey = Survey::new(function, &reached.roots(function, function), &outlook.summaries, None, shifts);
        let has_parameter = survey.pointers.objects.values().any(|object| object.root.as_argument().is_some());
        if has_parameter && member.body_is_final() {
            let is_fixed = !may_be_reshaped(function);
            for (id, object) in &survey.pointers.objects {
                let Some(parameter) = object.root.as_argument() else { continue };
                let usage = &survey.usages[id];
                let footprint = match object.escape {
                    _ if parameter.has_attribute(Attribute::ByVal) => {
                        if is_fixed || object.escape.is_some() || usage.footprint.has_pinned_bytes() {
                            continue;
                        }
                        Access::by_value(object.size).footprint(1.0)
                    }
                    Some(blame) => {
                        outlook.summaries.insert(parameter, Summary::Escapes(blame));
                        continue;
                    }
                    None if is_fixed => usage.footprint.left_in_memory(std::iter::empty()),
                    None => usage.footprint.clone(),
                };
                let obstacle = usage.pin.map_or(Obstacle::AtCall(Cause::NotPrivate), Obstacle::Within);
                outlook.summaries.insert(parameter, Summary::Touches { footprint, obstacle });
            }
        }
        outlook.surveys.push(survey);
    }
    outlook
}
