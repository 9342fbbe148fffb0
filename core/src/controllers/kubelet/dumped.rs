//! Pods from a real cluster's dump. What runs in them is unknown, so they stay as they were found.

use sai_kinds::views::Pod;

use super::KubeletReason;
use crate::cluster::Context;

/// Whether the dump says all there is to say of this pod.
pub(super) fn stays_as_dumped(ctx: &mut Context, pod: &Pod) -> bool {
    let Some(imported) = ctx.cluster.imported() else { return false };
    if imported.keeps(pod, ctx.world()) {
        ctx.explain(KubeletReason::AsDumped);
        return true;
    }
    let Some(status) = imported.fate_of_sibling(pod, ctx.world()).cloned() else { return false };
    ctx.modify(&pod.reference(), |pod: &mut Pod| _ = pod.set_status(status));
    ctx.explain(KubeletReason::LikeDumpedSibling);
    true
}
