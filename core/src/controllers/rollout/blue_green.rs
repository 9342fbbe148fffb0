//! The blue-green strategy: the new version comes up whole behind the preview Service, then takes the active one.
//!
//! Upstream: `rolloutBlueGreen` in `rollout/bluegreen.go`.

use sai_kinds::rollout::{Analysis, Pause, selector_text};

use super::facts::Facts;
use super::pass::{Pass, Stop};
use crate::reason::rollout::{RolloutReason, Scaling, ServiceRole};

impl Facts<'_> {
    pub fn preview_count(self) -> Option<i64> {
        self.spec.blue_green().preview_replica_count()
    }

    fn new_size(self) -> (i64, Scaling) {
        let (was, replicas) = (self.was, self.spec.replicas());
        let in_waiting = self.with_hash(&was.active_hash).is_some_and(|active| !active.is(self.new));
        let released = was.promote_full || (was.preview_passed && !self.is_paused() && !self.template_changed());
        match self.preview_count() {
            // The real controller also holds a stable ReplicaSet to the preview count, while scaling it to full size as
            // the stable one, without end. We let the full size win.
            _ if self.separate_stable().is_none() => (replicas, Scaling::Declared { replicas }),
            Some(count) if in_waiting && !released => (count, Scaling::Preview),
            _ => (replicas, Scaling::FullPreview),
        }
    }

    fn new_is_up(self) -> bool {
        self.new.has_exactly(self.new_size().0)
    }

    fn promotes_by_itself(self) -> bool {
        self.spec.blue_green().auto_promotion_enabled().unwrap_or(true)
    }

    pub fn auto_promotion_seconds(self) -> Option<i64> {
        self.spec.blue_green().auto_promotion_seconds().filter(|seconds| *seconds > 0 && self.promotes_by_itself())
    }
}

impl<'a> Pass<'a, '_> {
    fn active_service(&self) -> &'a str {
        self.facts.spec.blue_green().active_service()
    }

    fn preview_service(&self) -> &'a str {
        self.facts.spec.blue_green().preview_service()
    }

    pub fn run_blue_green(&mut self) -> Result<(), Stop> {
        let facts = self.facts;
        if self.ctx.is_holding() && !facts.template_changed() {
            return Ok(());
        }
        // Ahead of the check on the template, so that the preview follows a new ReplicaSet as soon as there is one.
        if !facts.is_halted() {
            self.switch_service(self.preview_service(), &facts.new.hash, ServiceRole::Preview)?;
        }
        if !facts.template_changed() {
            self.restart_pods();
            self.size_blue_green()?;
            // The pause is decided first, since it is what holds the switch back.
            self.pause_before_switch();
            self.switch_active_service()?;
            self.run_analyses()?;
            self.mark_roles()?;
        }
        self.report_blue_green();
        self.conclude();
        Ok(())
    }

    pub fn size_blue_green(&mut self) -> Result<(), Stop> {
        let facts = self.facts;
        self.cancel_scale_downs()?;
        if let Some(stable) = facts.stable {
            let replicas = facts.spec.replicas();
            self.scale(stable, replicas, Scaling::Declared { replicas })?;
        }
        let (pods, rule) = facts.new_size();
        self.scale_new(pods, rule)?;
        self.retire_previews()?;
        self.trim_history();
        Ok(())
    }

    /// Whether the active Service may go to the new revision with no pause and no analysis.
    fn is_fast_tracked(&self) -> bool {
        let (Facts { was, new, .. }, active) = (self.facts, self.selected_hash(self.active_service()));
        new.deadline.is_some() || was.promote_full || active.is_empty() || active == new.hash
    }

    fn pre_analysis_passed(&self) -> bool {
        !self.facts.spec.blue_green().has_pre_promotion_analysis() || self.run_passed(Analysis::PrePromotion)
    }

    fn pause_is_over(&self) -> bool {
        let facts @ Facts { was, .. } = self.facts;
        let by_rule = match facts.auto_promotion_seconds() {
            // With a timer, clearing the pause by `promote` does not count. The controller pauses again.
            Some(_) => facts.pause_end(Pause::BlueGreen).is_some_and(|end| end <= facts.now),
            None => {
                facts.promotes_by_itself() || (was.controller_pause && was.paused_since(Pause::BlueGreen).is_none())
            }
        };
        self.holds.add_pauses.is_empty() && (was.preview_passed || by_rule)
    }

    fn pause_before_switch(&mut self) {
        let facts @ Facts { was, .. } = self.facts;
        if was.abort || !facts.new_is_up() || facts.is_halted() {
            return;
        }
        let pauses = !facts.promotes_by_itself() || facts.auto_promotion_seconds().is_some();
        if !pauses || was.preview_passed || self.is_fast_tracked() {
            self.holds.end_pause = Some(Pause::BlueGreen);
            return;
        }
        if !self.pre_analysis_passed() {
            return;
        }
        match was.paused_since(Pause::BlueGreen) {
            Some(_) if self.pause_is_over() => self.holds.end_pause = Some(Pause::BlueGreen),
            Some(_) => facts.pause_end(Pause::BlueGreen).into_iter().for_each(|end| self.ctx.wake_at(end)),
            None if !was.controller_pause => self.holds.add_pauses.push(Pause::BlueGreen),
            None => {}
        }
    }

    fn switch_active_service(&mut self) -> Result<(), String> {
        let facts @ Facts { was, new, .. } = self.facts;
        if facts.is_halted() || !facts.new_is_up() || !facts.is_saturated(new) {
            return Ok(());
        }
        let service = self.active_service();
        let cleared = self.pause_is_over() && self.pre_analysis_passed();
        if was.abort {
            self.switch_service(service, &was.stable_hash, ServiceRole::ActiveAfterAbort)?;
        } else if cleared || self.is_fast_tracked() {
            let role = if new.deadline.is_some() { ServiceRole::ActiveFastTracked } else { ServiceRole::Active };
            self.switch_service(service, &new.hash, role)?;
        }
        Ok(())
    }

    fn report_blue_green(&mut self) {
        let facts @ Facts { spec, was, new, .. } = self.facts;
        self.count_pods();
        if facts.template_changed() {
            self.start_over();
        }
        if self.skips_checks() {
            self.lift_holds();
        }
        self.next.preview_hash = self.selected_hash(self.preview_service());
        self.next.active_hash = self.selected_hash(self.active_service());
        if let Some(rule) = self.due_promotion() {
            self.promote(rule);
        } else if let Some(count) = facts.preview_count() {
            // The real controller carries a passed preview over to a new template, and so do we.
            self.next.preview_passed =
                was.preview_passed || (new.available == count && self.pre_analysis_passed() && self.pause_is_over());
            if self.next.preview_passed && !was.preview_passed {
                self.tell(RolloutReason::PreviewPassed { replicas: spec.replicas() });
            }
        }
        // Only the pods behind the active Service count as serving.
        if let Some(active) = facts.with_hash(&self.next.active_hash) {
            (self.next.hpa_replicas, self.next.ready, self.next.available) =
                (active.existing, active.ready, active.available);
            self.next.selector = selector_text(active.object.spec().selector());
        }
    }
}
