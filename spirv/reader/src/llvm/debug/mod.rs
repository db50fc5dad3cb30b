//! Debug information. Each kind of node has its own type, since LLVM checks none before it uses one.

mod nodes;
mod records;
mod scopes;
mod types;

pub use nodes::{Description, File, Flags, LocalScope, Location, Scope, Signature, Subprogram, Type, Unit, Variable};
pub use records::{Binding, Record};
pub use scopes::{Detail, FunctionDescription, Language};
pub use types::{Composite, Member, MemberDescription};
