pub const BRANCH_FALSE_EDGE: usize = 1;
pub const BRANCH_TRUE_EDGE: usize = 2;
pub const MASKED_ALIGNMENT_OPERANDS: usize = 0;
pub const GEP_INBOUNDS: u8 = 1;
