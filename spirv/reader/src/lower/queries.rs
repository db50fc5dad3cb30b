//! The work-item function that answers for each builtin variable.

use spirv::BuiltIn;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// One `size_t` for each dimension.
    Sizes,
    Size,
    Word,
    FourWords,
}

pub struct Query(pub(super) BuiltIn, pub(super) &'static str, pub(super) Shape);

pub(super) const QUERIES: &[Query] = &[
    Query(BuiltIn::GlobalInvocationId, "get_global_id", Shape::Sizes),
    Query(BuiltIn::LocalInvocationId, "get_local_id", Shape::Sizes),
    Query(BuiltIn::WorkgroupId, "get_group_id", Shape::Sizes),
    Query(BuiltIn::WorkgroupSize, "get_local_size", Shape::Sizes),
    Query(BuiltIn::EnqueuedWorkgroupSize, "get_enqueued_local_size", Shape::Sizes),
    Query(BuiltIn::NumWorkgroups, "get_num_groups", Shape::Sizes),
    Query(BuiltIn::GlobalSize, "get_global_size", Shape::Sizes),
    Query(BuiltIn::GlobalOffset, "get_global_offset", Shape::Sizes),
    Query(BuiltIn::GlobalLinearId, "get_global_linear_id", Shape::Size),
    Query(BuiltIn::LocalInvocationIndex, "get_local_linear_id", Shape::Size),
    Query(BuiltIn::WorkDim, "get_work_dim", Shape::Word),
    Query(BuiltIn::SubgroupSize, "get_sub_group_size", Shape::Word),
    Query(BuiltIn::SubgroupMaxSize, "get_max_sub_group_size", Shape::Word),
    Query(BuiltIn::NumSubgroups, "get_num_sub_groups", Shape::Word),
    Query(BuiltIn::NumEnqueuedSubgroups, "get_enqueued_num_sub_groups", Shape::Word),
    Query(BuiltIn::SubgroupId, "get_sub_group_id", Shape::Word),
    Query(BuiltIn::SubgroupLocalInvocationId, "get_sub_group_local_id", Shape::Word),
    Query(BuiltIn::SubgroupEqMask, "get_sub_group_eq_mask", Shape::FourWords),
    Query(BuiltIn::SubgroupGeMask, "get_sub_group_ge_mask", Shape::FourWords),
    Query(BuiltIn::SubgroupGtMask, "get_sub_group_gt_mask", Shape::FourWords),
    Query(BuiltIn::SubgroupLeMask, "get_sub_group_le_mask", Shape::FourWords),
    Query(BuiltIn::SubgroupLtMask, "get_sub_group_lt_mask", Shape::FourWords),
];
