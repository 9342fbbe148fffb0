//! The objects that a command line names: `TYPE NAME...`, `TYPE/NAME...`, `TYPE` with a selector, or `-f FILE`.

use std::rc::Rc;

use sai_kinds::{ObjectRef, selector, served};
use sai_lang::json::{Json, plain};
use serde_json::Value;

use super::{derived, files};
use crate::cluster::Context;
use crate::command::{Args, CommandError};
use crate::korean::kubectl as korean;
use crate::store::Store;

const ALL: &str = "pods,svc,ds,deploy,rs,sts,hpa,cj,jobs";
/// A real cluster's `all` leaves out the kinds that learners came for. Only the tables of `get` add them.
const ARGO_KINDS: &str = "ro,ar,exp,wf,cwf,app,appset,eventbus,eventsource,sensor";

/// What a command line asks for. It can be asked of the cluster again and again.
#[derive(Clone)]
pub(super) enum Selection {
    /// Whether or not they exist.
    Named(Vec<ObjectRef>),
    Matching {
        kinds: Vec<String>,
        filter: Filter,
    },
}

#[derive(Clone)]
pub(super) struct Filter {
    /// None stands for every namespace.
    pub namespace: Option<String>,
    labels: Value,
    /// A path, a value, and whether they must be equal.
    fields: Vec<(String, String, bool)>,
}

/// What a type without a name stands for when no selector is given.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum BareType {
    Everything,
    Mistake,
}

/// Every real cluster serves these, so it would be wrong to say that the server lacks them.
const UNSIMULATED_TYPES: &str = "apiservice certificatesigningrequest componentstatus componentstatuses cs csidriver \
    csinode csr endpointslice flowschema lease mutatingwebhookconfiguration runtimeclass runtimeclasses \
    validatingadmissionpolicies validatingadmissionpolicy validatingwebhookconfiguration volumeattachment";

fn is_unsimulated(word: &str) -> bool {
    let name = word.split('.').next().unwrap_or_default().to_lowercase();
    UNSIMULATED_TYPES.split(' ').any(|known| known == name || name.strip_suffix('s') == Some(known))
}

pub(super) fn kind(store: &Store, word: &str) -> Result<String, CommandError> {
    served::resolve(store.kinds(), word).ok_or_else(|| {
        if is_unsimulated(word) {
            return CommandError::korean(korean::unsimulated_type(word));
        }
        let printed = format!("error: the server doesn't have a resource type \"{word}\"");
        CommandError::new(printed, korean::unknown_type(word))
    })
}

pub(super) fn address(kind: &str, namespace: &str, name: &str) -> ObjectRef {
    ObjectRef::new(kind, if served::is_namespaced(kind) { namespace } else { "" }, name)
}

pub(super) fn address_of(manifest: &Value, args: &Args) -> ObjectRef {
    let namespace = Some(manifest.namespace()).filter(|own| !own.is_empty()).unwrap_or(args.namespace());
    address(&ObjectRef::of(manifest).kind, namespace, manifest.name())
}

pub(super) fn find(store: &Store, target: &ObjectRef) -> Result<Rc<Value>, CommandError> {
    store.get(target).cloned().ok_or_else(|| {
        if derived::look_up(store, target).is_some() {
            return CommandError::korean(korean::read_only(&target.kind));
        }
        let printed = format!(
            "Error from server (NotFound): {} \"{}\" not found",
            served::plural_name(&target.kind),
            target.name
        );
        let others: Vec<_> = store.of_kind(&target.kind).map(|object| ObjectRef::of(object)).collect();
        CommandError::new(printed, korean::not_found(target, &others))
    })
}

impl Filter {
    pub fn of(args: &Args) -> Result<Filter, CommandError> {
        let text = args.optional("--selector").unwrap_or_default();
        let labels = selector::parse(text).ok_or_else(|| {
            CommandError::new(
                format!("error: unable to parse requirement: \"{text}\""),
                korean::BAD_SELECTOR.to_owned(),
            )
        })?;
        let field = |term: &str| {
            let (path, value) = term.split_once('=').ok_or_else(|| {
                let printed = format!("error: invalid selector: '{term}'; can't understand '{term}'");
                CommandError::new(printed, korean::BAD_FIELD_SELECTOR.to_owned())
            })?;
            Ok((path.trim_end_matches('!').to_owned(), value.trim_start_matches('=').to_owned(), !path.ends_with('!')))
        };
        let terms = args.optional("--field-selector").unwrap_or_default().split(',').filter(|term| !term.is_empty());
        let is_everywhere = args.optional("--all-namespaces").is_some_and(|value| value != "false");
        let namespace = (!is_everywhere).then(|| args.namespace().to_owned());
        Ok(Filter { namespace, labels, fields: terms.map(field).collect::<Result<_, CommandError>>()? })
    }

    pub fn takes(&self, object: &Value) -> bool {
        let is_here = |namespace: &String| object.namespace().is_empty() || object.namespace() == namespace;
        self.namespace.as_ref().is_none_or(is_here)
            && self.takes_labels_of(object)
            && self.fields.iter().all(|(path, value, is_equal)| (plain(object.at(path)) == *value) == *is_equal)
    }

    pub fn takes_labels_of(&self, object: &Value) -> bool {
        selector::selects(&self.labels, object.at("metadata.labels"))
    }

    /// The API server selects by only a few fields of each kind.
    fn check_fields(&self, kind: &str) -> Result<(), CommandError> {
        let own: &[&str] = match kind {
            "Pod" => {
                &["status.phase", "status.podIP", "spec.nodeName", "spec.restartPolicy", "spec.serviceAccountName"]
            }
            "Secret" => &["type"],
            "Service" => &["spec.type", "spec.clusterIP"],
            "Namespace" => &["status.phase"],
            "ReplicaSet" => &["status.replicas"],
            _ => &[],
        };
        let known = [&["metadata.name", "metadata.namespace"], own].concat();
        match self.fields.iter().find(|(path, ..)| !known.contains(&path.as_str())) {
            None => Ok(()),
            Some((path, ..)) => Err(CommandError::new(
                format!("Error from server (BadRequest): field label not supported: {path}"),
                korean::field_selectors(&known),
            )),
        }
    }
}

impl Selection {
    /// `words` are the arguments that name objects.
    pub fn of(ctx: &mut Context, args: &Args, words: &[String], bare: BareType) -> Result<Selection, CommandError> {
        if files::are_given(args) {
            return Ok(Selection::Named(files::manifests(ctx, args)?.iter().map(|it| address_of(it, args)).collect()));
        }
        let misused = |printed: &str| CommandError { printed: format!("error: {printed}"), ..args.misused() };
        let (types, names) = words.split_first().ok_or_else(|| misused("Required resource not specified."))?;
        let (store, filter) = (ctx.store(), Filter::of(args)?);
        let has_selector = ["--selector", "--field-selector", "--all"].iter().any(|flag| args.optional(flag).is_some());
        let is_named = types.contains('/') || !names.is_empty();
        if is_named && has_selector {
            return Err(misused("name cannot be provided when a selector is specified"));
        }
        if is_named && filter.namespace.is_none() {
            return Err(misused("a resource cannot be retrieved by name across all namespaces"));
        }
        if words.iter().any(|word| word.contains('/')) {
            let pair = |word: &String| {
                let mixed = || misused("arguments in resource/name form must have a single resource and name");
                let (kind_word, name) = word.split_once('/').ok_or_else(mixed)?;
                Ok(address(&kind(store, kind_word)?, args.namespace(), name))
            };
            return words.iter().map(pair).collect::<Result<_, _>>().map(Selection::Named);
        }
        let is_table = args.command.words == "kubectl get" && matches!(args.optional("--output"), None | Some("wide"));
        let all = if is_table { format!("{ALL},{ARGO_KINDS}") } else { ALL.to_owned() };
        let kind_words = types.split(',').flat_map(|word| if word == "all" { &all } else { word }.split(','));
        let mut kinds: Vec<String> = Vec::new();
        for word in kind_words {
            kinds.extend(Some(kind(store, word)?).filter(|kind| !kinds.contains(kind)));
        }
        if is_named {
            let of_kind =
                |kind: &String| names.iter().map(|name| address(kind, args.namespace(), name)).collect::<Vec<_>>();
            return Ok(Selection::Named(kinds.iter().flat_map(of_kind).collect()));
        }
        if !has_selector && bare == BareType::Mistake {
            return Err(misused("resource(s) were provided, but no name was specified"));
        }
        kinds.iter().try_for_each(|kind| filter.check_fields(kind))?;
        Ok(Selection::Matching { kinds, filter })
    }

    pub fn targets(&self, store: &Store) -> Vec<ObjectRef> {
        match self {
            Selection::Named(targets) => targets.clone(),
            Selection::Matching { .. } => self.objects(store).iter().map(|object| ObjectRef::of(object)).collect(),
        }
    }

    /// Those that exist.
    pub fn objects(&self, store: &Store) -> Vec<Rc<Value>> {
        match self {
            Selection::Named(targets) => targets.iter().filter_map(|target| derived::look_up(store, target)).collect(),
            Selection::Matching { kinds, filter } => kinds
                .iter()
                .flat_map(|kind| store.of_kind(kind).cloned().chain(derived::of_kind(store, kind)))
                .filter(|object| filter.takes(object))
                .collect(),
        }
    }

    /// An error for each named object that does not exist.
    pub fn missing(&self, store: &Store) -> Vec<CommandError> {
        match self {
            Selection::Named(targets) => {
                let absent = targets.iter().filter(|target| derived::look_up(store, target).is_none());
                absent.filter_map(|target| find(store, target).err()).collect()
            }
            Selection::Matching { .. } => Vec::new(),
        }
    }

    /// What kubectl says of an empty listing, and in Korean where else such objects are.
    pub fn none_found(&self, store: &Store) -> (String, String) {
        match self {
            Selection::Matching { kinds, filter: filter @ Filter { namespace: Some(namespace), .. } }
                if kinds.iter().any(|kind| served::is_namespaced(kind)) =>
            {
                let anywhere =
                    Selection::Matching { kinds: kinds.clone(), filter: Filter { namespace: None, ..filter.clone() } };
                let help = korean::elsewhere(anywhere.objects(store).iter(), namespace);
                (format!("No resources found in {namespace} namespace.\n"), help)
            }
            _ => ("No resources found\n".to_owned(), String::new()),
        }
    }
}
