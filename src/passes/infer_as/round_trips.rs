//! Removes the trips through an integer that pointers of a known space make, so that the way from object to access has
//! only pointers on it.

use super::counters::ROUND_TRIP;
use super::flow::{Flow, RoundTrip};
use crate::ir::Editor;

pub fn choose<'ir>(flow: &Flow<'ir>) -> Vec<RoundTrip<'ir>> {
    let mut chosen = Vec::new();
    for &trip in &flow.round_trips {
        if flow.fact(*trip.to_pointer).single_space().is_some() && ROUND_TRIP.allows() {
            chosen.push(trip);
        }
    }
    chosen
}

/// The flow that they came from is stale afterwards.
pub fn remove<'ir>(trips: &[RoundTrip<'ir>], editor: &mut Editor<'ir>) {
    for trip in trips {
        editor.replace(trip.to_pointer, trip.source.value());
        if let Some(to_integer) = trip.source.user.as_inst()
            && !to_integer.is_used()
        {
            editor.erase(to_integer);
        }
    }
}
