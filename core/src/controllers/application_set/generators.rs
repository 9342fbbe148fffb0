//! The parameter sets that a generator gives: `Transform`, and the list, matrix and merge generators, in
//! `applicationset/generators`.

use std::collections::BTreeMap;

use sai_kinds::views::{ApplicationSet, CombiningGenerator, ListGenerator, SetGenerator, SetTemplate, StringMap};
use sai_lang::allowance::weight;
use serde_json::Value;

use super::fill::{Filler, Params};
use super::params::{as_set, as_sets, check_selector, flattened, overlay, printed, read_yaml};
use super::reason::{Flaw, Stop, during};
use super::{clusters, git, korean, unknowns};
use crate::cluster::Cluster;
use crate::limits;

/// A matrix or a merge may hold one more of them, and that one holds none.
const DEEPEST_COMBINATION: usize = 1;

pub(super) struct Generation<'a> {
    pub cluster: &'a Cluster,
    pub set: &'a ApplicationSet,
    pub filler: &'a Filler,
}

#[derive(Clone, Copy)]
enum Kind {
    List,
    Clusters,
    Git,
    Matrix,
    Merge,
    /// It asks a service, and so the learner answers for it.
    Remote(&'static str),
}

/// One entry of `generators` may name several kinds, and each then counts.
fn kinds(generator: &SetGenerator, depth: usize) -> Vec<Kind> {
    let may_combine = depth <= DEEPEST_COMBINATION;
    let known = [
        (generator.has_list(), Kind::List),
        (generator.has_clusters(), Kind::Clusters),
        (generator.has_git(), Kind::Git),
        (generator.has_matrix() && may_combine, Kind::Matrix),
        (generator.has_merge() && may_combine, Kind::Merge),
    ];
    let known = known.into_iter().filter_map(|(is_there, kind)| is_there.then_some(kind));
    known.chain(unknowns::remote_kinds(generator).map(Kind::Remote)).collect()
}

impl Generation<'_> {
    /// For each kind that a top generator names: its own template, and its parameter sets.
    pub fn run<'g>(&self, generator: &'g SetGenerator) -> Result<Vec<(&'g SetTemplate, Vec<Params>)>, Stop> {
        let template = |kind| match kind {
            Kind::List => generator.list().template(),
            Kind::Clusters => generator.clusters().template(),
            Kind::Git => generator.git().template(),
            Kind::Matrix => generator.matrix().template(),
            Kind::Merge => generator.merge().template(),
            Kind::Remote(_) => SetTemplate::absent(),
        };
        let run = |kind| Ok((template(kind), self.selected(generator, kind, &Params::new(), 0)?));
        kinds(generator, 0).into_iter().map(run).collect()
    }

    /// `given` is what the first generator of a matrix hands to the second.
    fn selected(
        &self,
        generator: &SetGenerator,
        kind: Kind,
        given: &Params,
        depth: usize,
    ) -> Result<Vec<Params>, Stop> {
        let selector = generator.selector();
        check_selector(selector).map_err(during("error parsing label selector"))?;
        let filled = if given.is_empty() { None } else { Some(self.filler.generator(generator, given)?) };
        let generator = filled.as_ref().unwrap_or(generator);
        let mut sets = match kind {
            Kind::List => self.list(generator.list())?,
            Kind::Clusters => clusters::params(self, generator.clusters())?,
            Kind::Git => git::params(self, generator.git())?,
            Kind::Matrix => self.matrix(generator.matrix(), depth)?,
            Kind::Merge => self.merge(generator.merge(), depth)?,
            Kind::Remote(name) => self.remote(name)?,
        };
        if sets.len() > limits::GENERATED_APPLICATIONS {
            return Err(Stop::Bound);
        }
        if selector.exists() {
            sets.retain(|params| selector.selects(StringMap::of(&flattened(params).into())));
        }
        Ok(sets)
    }

    fn remote(&self, generator: &'static str) -> Result<Vec<Params>, Stop> {
        let answer = self.cluster.world.outcome(&unknowns::generator_subject(self.set, generator));
        if answer == Some(korean::FAILS.word) {
            return Err(Flaw::Told { generator }.stop(format!("the {generator} generator failed")));
        }
        Ok(Vec::new())
    }

    fn list(&self, list: &ListGenerator) -> Result<Vec<Params>, Stop> {
        self.filler.allowance.spend_on(list.json())?;
        let mut sets = Vec::new();
        for element in list.elements() {
            let params = as_set(element.json(), "elements").map_err(during("error unmarshling list element"))?;
            sets.push(if self.filler.is_go_template { params } else { only_strings(params)? });
        }
        let listed = read_yaml(self.filler, list.elements_yaml(), "elementsYaml");
        let listed = listed.and_then(|value| as_sets(&value, "elementsYaml"));
        sets.extend(listed.map_err(during("error unmarshling decoded ElementsYaml"))?);
        Ok(sets)
    }

    fn child(&self, generator: &SetGenerator, given: &Params, depth: usize) -> Result<Vec<Params>, Stop> {
        match kinds(generator, depth + 1)[..] {
            [] => Err(Flaw::OneGeneratorEach.stop("child generator generated no parameters")),
            [kind] => self
                .selected(generator, kind, given, depth + 1)
                .map_err(during("child generator returned an error on parameter generation")),
            _ => Err(Flaw::OneGeneratorEach.stop("found more than one generator in matrix.Generators")),
        }
    }

    fn matrix(&self, matrix: &CombiningGenerator, depth: usize) -> Result<Vec<Params>, Stop> {
        let generators: &[SetGenerator] = matrix.generators();
        let [first, second] = generators else {
            let found = if generators.len() < 2 { "less" } else { "more" };
            return Err(Flaw::MatrixOfTwo.stop(format!("found {found} than two generators, Matrix support only two")));
        };
        let firsts = self.child(first, &Params::new(), depth);
        let mut sets = Vec::new();
        for one in firsts.map_err(during("error failed to get params for first generator in matrix generator"))? {
            let seconds = self.child(second, &one, depth);
            for other in seconds.map_err(during("failed to get params for second generator in the matrix generator"))? {
                self.filler.allowance.spend(one.values().map(weight).sum())?;
                sets.push(self.combined(&one, other)?);
            }
            if sets.len() > limits::GENERATED_APPLICATIONS {
                return Err(Stop::Bound);
            }
        }
        Ok(sets)
    }

    /// With Go templates the first generator wins. Without them the two must agree.
    fn combined(&self, first: &Params, mut second: Params) -> Result<Params, Stop> {
        if self.filler.is_go_template {
            overlay(&mut second, first);
            return Ok(second);
        }
        let mut texts: BTreeMap<_, _> = first.iter().map(|(key, value)| (key.clone(), printed(value))).collect();
        for (key, value) in &second {
            let text = printed(value);
            if let Some(earlier) = texts.insert(key.clone(), text.clone()).filter(|earlier| *earlier != text) {
                return Err(Flaw::Conflict { key: key.clone() }.stop(format!(
                    "failed to combine string maps with merging params for the matrix generator: \
                     found duplicate key {key} with different value, a: {earlier} ,b: {text}"
                )));
            }
        }
        Ok(texts.into_iter().map(|(key, text)| (key, text.into())).collect())
    }

    fn merge(&self, merge: &CombiningGenerator, depth: usize) -> Result<Vec<Params>, Stop> {
        let count = merge.generators().len();
        if count < 2 {
            return Err(Flaw::MergeOfSeveral.stop("found less than two generators, Merge requires two or more"));
        }
        let mut all = Vec::new();
        for (number, generator) in (1..).zip(merge.generators()) {
            let context = format!(
                "error getting param sets from generators: error getting params from generator {number} of {count}"
            );
            all.push(self.child(generator, &Params::new(), depth).map_err(during(context))?);
        }
        let mut keyed = all
            .into_iter()
            .map(|sets| by_merge_key(merge, sets).map_err(during("error getting param sets by merge key")));
        let mut merged = keyed.next().transpose()?.unwrap_or_default();
        for overrides in keyed {
            for (key, stronger) in overrides? {
                match merged.get_mut(&key) {
                    Some(params) if self.filler.is_go_template => overlay(params, &stronger),
                    Some(params) => params.extend(stronger),
                    None => {}
                }
            }
        }
        Ok(merged.into_values().collect())
    }
}

/// Without Go templates an element holds strings, and perhaps a map of them under `values`.
fn only_strings(element: Params) -> Result<Params, Stop> {
    let mut params = Params::new();
    for (key, value) in element {
        match value {
            Value::Object(values) if key == "values" => {
                params.extend(values.into_iter().map(|(name, value)| (format!("values.{name}"), value)));
            }
            _ if key == "values" => {
                return Err(Flaw::NotParameters { place: "values".into() }.stop("error parsing values map"));
            }
            value => drop(params.insert(key, value)),
        }
    }
    match params.iter().find(|(_, value)| !value.is_string()) {
        // The controller wraps an error that is nil.
        Some((key, _)) => Err(Flaw::NotText { key: key.clone() }.stop("error parsing value as string %!w(<nil>)")),
        None => Ok(params),
    }
}

fn by_merge_key(merge: &CombiningGenerator, sets: Vec<Params>) -> Result<BTreeMap<String, Params>, Stop> {
    if merge.merge_keys().is_empty() {
        return Err(Flaw::MergeOfSeveral.stop("no merge keys were specified, Merge requires at least one"));
    }
    let mut keyed = BTreeMap::new();
    for params in sets {
        let key = merge.merge_keys().iter().map(|name| (name, params.get(name).cloned().unwrap_or_default()));
        let key = key.collect::<Value>().to_string();
        if keyed.insert(key.clone(), params).is_some() {
            return Err(Flaw::NotUnique { key: key.clone() }.stop(format!(
                "the parameters from a generator were not unique by the given mergeKeys, Merge requires all param sets to \
                 be unique. Duplicate key was {key}"
            )));
        }
    }
    Ok(keyed)
}
