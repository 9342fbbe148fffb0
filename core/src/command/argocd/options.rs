//! The flags that write an Application's spec: the client's `SetAppSpecOptions` and `unset`.

use sai_kinds::views::{
    ApplicationSource, ApplicationSourceHelm as Helm, ApplicationSourceHelmFileParameters as FileParameter,
    ApplicationSourceHelmParameters as Parameter, ApplicationSourceKustomize as Kustomize,
    ApplicationSourceKustomizeReplicas as Replica, ApplicationSpec, SyncRetry, View, omit_empty,
};
use sai_lang::json::is_empty;

use super::korean;
use crate::cluster::Context;
use crate::command::{Args, CommandError};

/// Every `KEY=VALUE` of a flag.
pub(super) fn pairs<'a>(args: &'a Args, flag: &'a str) -> Result<Vec<(&'a str, &'a str)>, CommandError> {
    let wrong = |text| {
        CommandError::new(format!("Expected key=value. Received: {text}"), korean::needs_pair(flag, "KEY=VALUE"))
    };
    args.values(flag).map(|text| text.split_once('=').ok_or_else(|| wrong(text))).collect()
}

/// A flag that is not given leaves its field as it is.
fn if_given<T, R>(value: Option<T>, set: impl FnOnce(T) -> R) {
    if let Some(value) = value {
        set(value);
    }
}

/// A switch, if it was given at all.
fn switch(args: &Args, flag: &str) -> Option<bool> {
    args.value(flag).map(|_| args.is_set(flag))
}

/// `PREFIX-limit` and its relatives. `None` where there is no limit, or it is zero.
pub(super) fn retry(args: &Args, prefix: &str) -> Result<Option<SyncRetry>, CommandError> {
    let [limit, duration, most, factor, refresh] =
        ["limit", "backoff-duration", "backoff-max-duration", "backoff-factor", "refresh"]
            .map(|name| format!("{prefix}-{name}"));
    let Some(limit) = args.number(&limit)?.filter(|limit| *limit != 0) else { return Ok(None) };
    let mut retry = SyncRetry::new();
    let backoff = retry.set_limit(limit).set_refresh(omit_empty(args.is_set(&refresh))).backoff_mut();
    backoff.set_duration(args.value(&duration).unwrap_or("5s")).set_max_duration(args.value(&most).unwrap_or("3m0s"));
    backoff.set_factor(args.number(&factor)?.unwrap_or(2));
    Ok(Some(retry))
}

pub(super) fn set_spec(args: &Args, spec: &mut ApplicationSpec) -> Result<(), CommandError> {
    if_given(args.value("--project"), |name| spec.set_project(name));
    if_given(args.value("--dest-server"), |server| spec.destination_mut().set_server(omit_empty(server)));
    if_given(args.value("--dest-name"), |name| spec.destination_mut().set_name(omit_empty(name)));
    if_given(args.value("--dest-namespace"), |name| spec.destination_mut().set_namespace(omit_empty(name)));
    if_given(args.number("--revision-history-limit")?, |limit| spec.set_revision_history_limit(limit));

    let policy = spec.sync_policy_mut();
    match args.value("--sync-policy") {
        None => {}
        Some("none" | "manual") => {
            policy.clear_automated();
        }
        Some("automated" | "automatic" | "auto") => {
            policy.clear_automated().automated_mut();
        }
        Some(other) => {
            return Err(CommandError::new(
                format!("Invalid sync-policy: {other}"),
                korean::one_of("--sync-policy", "automated, none"),
            ));
        }
    }
    let [prune, self_heal, allow_empty] =
        ["--auto-prune", "--self-heal", "--allow-empty"].map(|flag| switch(args, flag));
    // These alone do not turn automation on.
    if prune.or(self_heal).or(allow_empty).is_some() && !policy.has_automated() {
        policy.automated_mut().set_enabled(false);
    }
    if_given(prune, |is_on| policy.automated_mut().set_prune(is_on));
    if_given(self_heal, |is_on| policy.automated_mut().set_self_heal(is_on));
    if_given(allow_empty, |is_on| policy.automated_mut().set_allow_empty(is_on));
    for option in args.values("--sync-option") {
        policy.sync_options_mut().retain(|own| own != option.trim_start_matches('!'));
        if !option.starts_with('!') {
            policy.sync_options_mut().push(option);
        }
    }
    if policy.sync_options().is_empty() {
        policy.clear_sync_options();
    }
    if args.value("--sync-retry-limit").is_some() {
        policy.set_retry(retry(args, "--sync-retry")?);
    }
    if is_empty(policy.json()) {
        spec.clear_sync_policy();
    }
    Ok(())
}

pub(super) fn set_source(ctx: &Context, args: &Args, source: &mut ApplicationSource) -> Result<(), CommandError> {
    if_given(args.value("--repo"), |url| source.set_repo_url(url));
    if_given(args.value("--path"), |path| source.set_path(omit_empty(path)));
    if_given(args.value("--revision"), |revision| source.set_target_revision(omit_empty(revision)));
    if_given(args.value("--helm-chart"), |chart| source.set_chart(omit_empty(chart)));
    if_given(args.value("--ref"), |name| source.set_ref(omit_empty(name)));
    if_given(args.value("--source-name"), |name| source.set_name(omit_empty(name)));
    if_given(args.value("--config-management-plugin"), |name| source.plugin_mut().set_name(name));
    if_given(switch(args, "--directory-recurse"), |is_on| source.directory_mut().set_recurse(omit_empty(is_on)));
    if_given(args.value("--directory-include"), |glob| source.directory_mut().set_include(omit_empty(glob)));
    if_given(args.value("--directory-exclude"), |glob| source.directory_mut().set_exclude(omit_empty(glob)));
    set_helm(ctx, args, source.helm_mut())?;
    set_kustomize(args, source.kustomize_mut())?;
    tidy(source);
    Ok(())
}

/// A tool's section names the tool even when it is empty.
fn tidy(source: &mut ApplicationSource) {
    fn unless_empty<T>(section: &View<T>) -> View<T> {
        let mut section = section.clone();
        if let Some(fields) = section.json_mut().as_object_mut() {
            fields.retain(|_, value| !is_empty(value));
        }
        if is_empty(section.json()) { View::new() } else { section }
    }
    let (helm, kustomize, directory) =
        (unless_empty(source.helm()), unless_empty(source.kustomize()), unless_empty(source.directory()));
    source.set_helm(helm).set_kustomize(kustomize).set_directory(directory);
}

fn set_helm(ctx: &Context, args: &Args, helm: &mut Helm) -> Result<(), CommandError> {
    if args.value("--values").is_some() {
        helm.set_value_files(args.values("--values").collect::<Vec<_>>());
    }
    if let Some(file) = args.value("--values-literal-file") {
        let text = args.read(ctx, file).ok_or_else(|| CommandError::korean(korean::no_file(file)))?;
        helm.set_values(&*text).clear_values_object();
    }
    if_given(args.value("--release-name"), |name| helm.set_release_name(name));
    if_given(switch(args, "--ignore-missing-value-files"), |is_on| helm.set_ignore_missing_value_files(is_on));
    if_given(switch(args, "--helm-skip-crds"), |is_on| helm.set_skip_crds(is_on));
    if_given(switch(args, "--helm-skip-tests"), |is_on| helm.set_skip_tests(is_on));
    for flag in ["--helm-set", "--helm-set-string", "--parameter"] {
        for (name, value) in pairs(args, flag)? {
            helm.parameters_mut().retain(|parameter| parameter.name() != name);
            helm.parameters_mut().push(Parameter::build(|parameter| {
                parameter.set_name(name).set_value(value).set_force_string(omit_empty(flag == "--helm-set-string"));
            }));
        }
    }
    for (name, path) in pairs(args, "--helm-set-file")? {
        helm.file_parameters_mut().retain(|parameter| parameter.name() != name);
        helm.file_parameters_mut().push(FileParameter::build(|parameter| {
            parameter.set_name(name).set_path(path);
        }));
    }
    Ok(())
}

/// The image that an override such as `web=registry/web:v2` is for.
fn image_name(entry: &str) -> &str {
    entry
        .split_once('=')
        .or_else(|| entry.split_once('@'))
        .or_else(|| entry.split_once(':'))
        .map_or(entry, |(name, _)| name)
}

fn set_kustomize(args: &Args, kustomize: &mut Kustomize) -> Result<(), CommandError> {
    if_given(args.value("--nameprefix"), |prefix| kustomize.set_name_prefix(prefix));
    if_given(args.value("--namesuffix"), |suffix| kustomize.set_name_suffix(suffix));
    if_given(args.value("--kustomize-namespace"), |name| kustomize.set_namespace(name));
    for image in args.values("--kustomize-image") {
        kustomize.images_mut().retain(|other| image_name(other) != image_name(image));
        kustomize.images_mut().push(image);
    }
    for (name, count) in pairs(args, "--kustomize-replica")? {
        let wrong = |_| CommandError::korean(korean::needs_pair("--kustomize-replica", "NAME=COUNT"));
        let count: i64 = count.parse().map_err(wrong)?;
        kustomize.replicas_mut().retain(|replica| replica.name() != name);
        kustomize.replicas_mut().push(Replica::build(|replica| {
            replica.set_name(name).set_count(count);
        }));
    }
    kustomize.common_labels_mut().extend(pairs(args, "--kustomize-common-label")?);
    kustomize.common_annotations_mut().extend(pairs(args, "--kustomize-common-annotation")?);
    Ok(())
}

pub(super) fn unset_source(args: &Args, source: &mut ApplicationSource) {
    let is_given = |flag, name: &str| args.values(flag).any(|given| given == name);
    if args.is_set("--ref") {
        source.clear_ref();
    }
    let helm = source.helm_mut();
    helm.parameters_mut().retain(|parameter| !is_given("--parameter", parameter.name()));
    helm.value_files_mut().retain(|file| !is_given("--values", file));
    if args.is_set("--values-literal") {
        helm.clear_values().clear_values_object();
    }
    if args.is_set("--ignore-missing-value-files") {
        helm.clear_ignore_missing_value_files();
    }
    let kustomize = source.kustomize_mut();
    if args.is_set("--nameprefix") {
        kustomize.clear_name_prefix();
    }
    if args.is_set("--namesuffix") {
        kustomize.clear_name_suffix();
    }
    if args.is_set("--kustomize-namespace") {
        kustomize.clear_namespace();
    }
    kustomize
        .images_mut()
        .retain(|image| args.values("--kustomize-image").all(|given| image_name(given) != image_name(image)));
    kustomize.replicas_mut().retain(|replica| !is_given("--kustomize-replica", replica.name()));
    tidy(source);
}
