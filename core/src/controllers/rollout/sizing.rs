//! The arithmetic of a canary without a router, where a weight can only be a number of pods.
//!
//! Upstream: `CalculateReplicaCountsForBasicCanary` in `utils/replicaset/canary.go`.

/// What a ReplicaSet asks for and what it has.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    pub wanted: i64,
    pub available: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Split {
    pub canary: i64,
    pub stable: i64,
}

/// The corridor that `maxSurge` and `maxUnavailable` leave.
#[derive(Clone, Copy)]
pub(super) struct Corridor {
    pub most_pods: i64,
    pub fewest_available: i64,
}

/// The pods that a share of the traffic needs, rounded up.
pub(super) fn pods_for(replicas: i64, weight: i64, max_weight: i64) -> i64 {
    (replicas * weight + max_weight - 1).div_euclid(max_weight)
}

/// The canary and stable counts whose share is nearest to the weight. Of equally near ones the first wins.
pub(crate) fn rounded_split(replicas: i64, weight: i64, max_weight: i64, surge: i64) -> (i64, i64) {
    if replicas <= 0 {
        return (0, 0);
    }
    let up = pods_for(replicas, weight, max_weight);
    let down = replicas * weight / max_weight;
    let side_may_be_empty = weight == 0 || weight == max_weight || (replicas == 1 && surge == 0);
    // Floats, because which products land exactly on a half decides the outcome, and the controller uses floats.
    let halfway = |total: i64| (total as f64 * (weight as f64 / max_weight as f64)).fract() == 0.5;
    let may_round_down = |total| !halfway(total) && (down > 0 || side_may_be_empty);
    let miss = |canary: i64, total: i64| ((canary * max_weight) as f64 / total as f64 - weight as f64).abs();
    [
        (up, replicas, up < replicas || side_may_be_empty),
        (down, replicas, may_round_down(replicas)),
        (up, replicas + 1, surge > 0),
        (down, replicas + 1, surge > 0 && may_round_down(replicas + 1)),
    ]
    .into_iter()
    .filter(|(_, _, allowed)| *allowed)
    .min_by(|a, b| miss(a.0, a.1).total_cmp(&miss(b.0, b.1)))
    .map_or((0, replicas), |(canary, total, _)| (canary, total - canary))
}

/// The next counts on the way to `goal` that stay inside the corridor.
///
/// `stable` is none when there is no separate stable ReplicaSet; `promoted` then holds the canary's own size if it is
/// the stable one, because the controller counts those pods twice when it looks for room to shrink.
pub(super) fn next_split(
    goal: Split,
    canary: Size,
    stable: Option<Size>,
    promoted: Option<Size>,
    old_pods: i64,
    corridor: Corridor,
) -> Split {
    let stable_wanted = stable.map_or(0, |size| size.wanted);
    let mut room = (corridor.most_pods - canary.wanted - stable_wanted - old_pods).max(0);
    let mut grow = |from: i64, to: i64| {
        let more = (to - from).clamp(0, room);
        room -= more;
        from + more
    };
    // The stable side has first claim on the room.
    let mut next = Split { stable: grow(stable_wanted, goal.stable), canary: 0 };
    next.canary = grow(canary.wanted, goal.canary);
    // Older revisions give up their pods before either side does.
    if old_pods > 0 {
        return next;
    }

    let other = stable.or(promoted);
    let advancing = goal.canary >= canary.wanted;
    // The shrinking side counts in full, so that pods which never became ready cannot block their own removal.
    let counted = |size: Size, shrinking| if shrinking { size.wanted } else { size.wanted.min(size.available) };
    let spare =
        counted(canary, !advancing) + other.map_or(0, |size| counted(size, advancing)) - corridor.fewest_available;
    if spare <= 0 {
        return next;
    }
    if !advancing {
        next.canary = goal.canary.max(canary.wanted - spare);
        if let Some(other) = other {
            (next.canary, next.stable) = fit((next.canary, canary), (next.stable, other), corridor);
        }
    } else if let Some(stable) = stable {
        if stable.wanted > goal.stable {
            next.stable = goal.stable.max(stable.wanted - spare);
        }
        (next.stable, next.canary) = fit((next.stable, stable), (next.canary, canary), corridor);
    }
    next
}

/// Brings a total that is above the ceiling, as after `replicas` was lowered, back under it. The growing side gives
/// way first, except for available pods that the floor needs.
fn fit((shrinking, shrinking_now): (i64, Size), (growing, growing_now): (i64, Size), corridor: Corridor) -> (i64, i64) {
    let excess = |growing: i64| (shrinking + growing - corridor.most_pods).max(0);
    let trimmed = growing - excess(growing);
    let available = shrinking_now.available.min(shrinking) + growing_now.available.min(trimmed);
    let kept = trimmed + (growing_now.available - trimmed).min(corridor.fewest_available - available).max(0);
    (shrinking - excess(kept), kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_share_wins_and_surge_allows_one_more_pod() {
        for (replicas, weight, with_surge, without) in [
            (1, 10, (1, 1), (0, 1)),
            (3, 10, (1, 3), (1, 2)),
            (5, 20, (1, 4), (1, 4)),
            (10, 41, (4, 6), (4, 6)),
            (4, 100, (4, 0), (4, 0)),
            (4, 0, (0, 4), (0, 4)),
            (0, 50, (0, 0), (0, 0)),
        ] {
            assert_eq!(rounded_split(replicas, weight, 100, 1), with_surge, "{weight}% of {replicas}");
            assert_eq!(rounded_split(replicas, weight, 100, 0), without, "{weight}% of {replicas}, no surge");
        }
    }

    #[test]
    fn the_way_to_the_goal_stays_inside_the_corridor() {
        let corridor = Corridor { most_pods: 13, fewest_available: 8 };
        let stable = Size { wanted: 10, available: 10 };
        let next = next_split(Split { canary: 9, stable: 1 }, Size::default(), Some(stable), None, 0, corridor);
        assert_eq!(next, Split { canary: 3, stable: 8 });
    }
}
