//! Tells the user what was narrowed, and what stays generic and why. No rewrite depends on anything here.
//!
//! The [`journal`] sums up what the rounds did. After them, the [`census`] finds the accesses that will be generic in
//! the final code, and groups them by the [causes] that the [`tracer`] finds; [`missed`] makes remarks of that, and
//! [`report`] a ranking.

mod back_end;
mod causes;
mod census;
mod journal;
mod missed;
mod reach;
mod report;
mod tracer;

pub use journal::Journal;
pub use missed::remark_on_generic_accesses;
pub use report::report;
