//! The `progress` and `resourcesDuration` figures, which each node sums over all that hangs from it.
//!
//! Upstream: `UpdateProgress` in `workflow/progress/updater.go`; `UpdateResourceDurations` in
//! `util/resource/updater.go`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use sai_kinds::quantity;
use sai_kinds::views::{Node, Pod};
use sai_kinds::workflow::{NodePhase, NodeType};
use sai_lang::json::{object, plain};
use serde_json::Value;

/// Each resource with the amount that counts as one, and the amount assumed for a container that asks for none.
const RESOURCES: [(&str, f64, f64); 2] = [("cpu", 1.0, 0.1), ("memory", 104_857_600.0, 104_857_600.0)];

/// What a finished pod used: each container's request, times its seconds.
pub(super) fn resources_duration(pod: &Pod) -> Value {
    object(RESOURCES.map(|(name, unit, assumed)| {
        let containers = pod.spec().containers().iter().zip(pod.status().container_statuses());
        let used = containers.map(|(container, status)| {
            let (asked, end) = (container.resources(), status.state().terminated());
            let sides = [asked.requests().json(), asked.limits().json()];
            let amount = sides.iter().find_map(|side| quantity::parse(&plain(&side[name]))).unwrap_or(assumed);
            let seconds = end.finished_at().zip(end.started_at()).map_or(0, |(end, start)| end - start);
            (amount * seconds as f64 / unit + 1e-9) as i64
        });
        (name, used.fold(0, i64::saturating_add).into())
    }))
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Sum {
    done: usize,
    total: usize,
    used: Option<[i64; 2]>,
}

impl Sum {
    fn of(node: &Node) -> Sum {
        use NodeType::*;
        if !matches!(node.type_(), Some(Pod | Container | Suspend | Http | Plugin)) {
            return Sum::default();
        }
        let used = node.resources_duration().present().map(|used| used.json());
        Sum {
            done: usize::from(node.is_in(NodePhase::Succeeded)),
            total: 1,
            used: used.map(|used| RESOURCES.map(|(name, ..)| used[name].as_i64().unwrap_or(0))),
        }
    }

    fn plus(self, other: Sum) -> Sum {
        let both = self.used.zip(other.used).map(|([a, b], [c, d])| [a.saturating_add(c), b.saturating_add(d)]);
        Sum { done: self.done + other.done, total: self.total + other.total, used: both.or(self.used).or(other.used) }
    }

    pub fn progress(self) -> String {
        format!("{}/{}", self.done, self.total)
    }

    pub fn resources(self) -> Option<Value> {
        self.used.map(|[cpu, memory]| object([("cpu", cpu.into()), ("memory", memory.into())]))
    }
}

#[derive(Clone)]
struct Vertex {
    id: Rc<str>,
    own: Sum,
    is_final: bool,
    is_fulfilled: bool,
    children: Vec<usize>,
    /// What [`Graph::changed_sums`] last gave for it.
    reported: Sum,
}

/// The links between nodes, by number, so that walking all of them costs little.
#[derive(Clone, Default)]
pub(super) struct Graph {
    places: BTreeMap<Rc<str>, usize>,
    vertices: Vec<Vertex>,
    links: BTreeSet<(usize, usize)>,
    pub total: Sum,
    is_stale: bool,
}

impl Graph {
    /// A link may name a node before it exists.
    fn place(&mut self, id: &str) -> usize {
        if let Some(place) = self.places.get(id) {
            return *place;
        }
        let (id, own) = (Rc::<str>::from(id), Sum::default());
        self.places.insert(id.clone(), self.vertices.len());
        self.vertices.push(Vertex { id, own, is_final: false, is_fulfilled: true, children: vec![], reported: own });
        self.vertices.len() - 1
    }

    pub fn note(&mut self, id: &str, node: &Node) {
        let (place, own) = (self.place(id), Sum::of(node));
        let vertex = &mut self.vertices[place];
        self.is_stale |= (vertex.own, vertex.is_final) != (own, node.is_final());
        (vertex.own, vertex.is_final, vertex.is_fulfilled) = (own, node.is_final(), node.is_fulfilled());
    }

    /// Says whether the link is new.
    pub fn link(&mut self, parent: &str, child: &str) -> bool {
        let (parent, child) = (self.place(parent), self.place(child));
        let is_new = self.links.insert((parent, child));
        if is_new {
            self.vertices[parent].children.push(child);
            self.is_stale = true;
        }
        is_new
    }

    /// Visits a node and all that hangs from it, once each. `marks` says from where each was last reached.
    fn visit(&self, start: usize, marks: &mut [usize], mut visitor: impl FnMut(&Vertex)) {
        let mut pending = vec![start];
        while let Some(place) = pending.pop() {
            if std::mem::replace(&mut marks[place], start) != start {
                visitor(&self.vertices[place]);
                pending.extend(&self.vertices[place].children);
            }
        }
    }

    /// Whether every path from this node ends in one that is fulfilled.
    pub fn leaves_are_fulfilled(&self, id: &str) -> bool {
        let (mut marks, mut holds) = (vec![usize::MAX; self.vertices.len()], true);
        if let Some(start) = self.places.get(id) {
            self.visit(*start, &mut marks, |vertex| holds &= vertex.is_fulfilled || !vertex.children.is_empty());
        }
        holds
    }

    /// The nodes whose figures differ from the last time. Resources are summed only for a node that has ended.
    pub fn changed_sums(&mut self) -> Vec<(Rc<str>, Sum)> {
        if !std::mem::take(&mut self.is_stale) {
            return Vec::new();
        }
        let (mut marks, mut changed) = (vec![usize::MAX; self.vertices.len()], Vec::new());
        self.total = Sum::default();
        for place in 0..self.vertices.len() {
            let mut sum = self.vertices[place].own;
            self.total = self.total.plus(sum);
            // A node that does work reports itself alone.
            if sum.total == 0 {
                self.visit(place, &mut marks, |vertex| sum = sum.plus(vertex.own));
            }
            let vertex = &mut self.vertices[place];
            sum.used = sum.used.filter(|_| vertex.is_final);
            if sum != vertex.reported {
                vertex.reported = sum;
                changed.push((vertex.id.clone(), sum));
            }
        }
        changed
    }
}
