//! Boils a Kettle, in a minute for each litre.

use sai_kinds::ObjectRef;
use sai_kinds::kettle::KettlePhase;
use sai_kinds::support::unsimulated_fields;
use sai_kinds::views::Kettle;

use super::ControllerSpec;
use crate::cluster::{Context, Write};
use crate::controller::{Controller, Identity};
use crate::korean::Korean;
use crate::store::Store;

pub const CONTROLLER: Controller = Controller(&Identity {
    id: "kettle",
    kind: Kettle::KIND,
    component: "kettle-controller",
    korean: "주전자 컨트롤러",
    is_argo: false,
});

pub(super) const SPEC: ControllerSpec = ControllerSpec::new(CONTROLLER, watch, reconcile);

#[derive(Debug, PartialEq)]
struct Boiling {
    seconds_left: i64,
}

impl Korean for Boiling {
    fn korean(&self) -> String {
        format!("물이 끓기까지 {}초 남았습니다.", self.seconds_left)
    }
}

fn watch(write: &Write, _: &Store, wake: &mut Vec<ObjectRef>) {
    if write.object.kind == Kettle::KIND && write.changed("spec") {
        wake.push(write.object.clone());
    }
}

fn reconcile(ctx: &mut Context, target: &ObjectRef) {
    let Some(kettle) = ctx.get(target).map(Kettle::shared) else { return };
    if !ctx.may_ignore_fields(Kettle::KIND, &unsimulated_fields(kettle.json())) {
        return;
    }
    let switched_on_at = kettle.status().switched_on_at().unwrap_or(ctx.now());
    let boils_at = switched_on_at + 60 * kettle.spec().litres().unwrap_or(0);
    let phase = if ctx.now() < boils_at { KettlePhase::Heating } else { KettlePhase::Boiled };
    if phase == KettlePhase::Heating {
        ctx.wake_at(boils_at);
    }
    ctx.explain(Boiling { seconds_left: (boils_at - ctx.now()).max(0) });
    ctx.modify(target, |kettle: &mut Kettle| {
        kettle.status_mut().set_phase(phase).set_switched_on_at(switched_on_at);
    });
}
