//! `create configmap` and `create secret`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sai_lang::json::{Json, plain};
use serde_json::{Map, Value, json};

use super::super::files;
use super::{create, misused, required};
use crate::cluster::Context;
use crate::command::{Args, CommandError, CommandResult};
use crate::korean::kubectl as korean;

/// What the `--from-` flags give, by key.
fn entries(ctx: &Context, args: &Args) -> Result<Map<String, Value>, CommandError> {
    let mut found = Vec::new();
    for source in args.listed("--from-file") {
        let (key, path) = source.split_once('=').map_or((None, source), |(key, path)| (Some(key), path));
        let last_part = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
        match files::in_folder(ctx, args, path, false) {
            inside if inside.is_empty() || key.is_some() => {
                found.push((
                    key.map_or_else(|| last_part(path), str::to_owned),
                    files::text_of(ctx, args, path)?.to_string(),
                ));
            }
            inside => found.extend(inside.iter().map(|(file, text)| (last_part(file), text.to_string()))),
        }
    }
    let pair = |source: &str| {
        let pair = source
            .split_once('=')
            .filter(|(key, _)| !key.is_empty())
            .map(|(key, value)| (key.to_owned(), value.to_owned()));
        pair.ok_or_else(|| misused(args, &format!("invalid literal source {source}, expected key=value")))
    };
    for source in args.values("--from-literal") {
        found.push(pair(source)?);
    }
    for path in args.listed("--from-env-file") {
        let text = files::text_of(ctx, args, path)?;
        let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim_start);
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            found.push(pair(line)?);
        }
    }
    let mut entries = Map::new();
    for (key, value) in found {
        if entries.insert(key.clone(), value.into()).is_some() {
            let printed = format!("error: cannot add key {key:?}, another key by that name already exists");
            return Err(CommandError::new(printed, korean::repeated_key(&key)));
        }
    }
    Ok(entries)
}

pub(in super::super) fn config_map(ctx: &mut Context, args: &Args) -> CommandResult {
    let mut body = json!({});
    body.set_or_unset("data", entries(ctx, args)?);
    create(ctx, args, "ConfigMap", body)
}

fn secret(ctx: &mut Context, args: &Args, kind_of_secret: &str, entries: &Value) -> CommandResult {
    let encoded: Map<_, _> =
        entries.entries("").map(|(key, value)| (key.clone(), STANDARD.encode(plain(value)).into())).collect();
    let mut body = json!({});
    body.set_or_unset("data", encoded);
    body.set_or_unset("type", kind_of_secret);
    create(ctx, args, "Secret", body)
}

pub(in super::super) fn generic_secret(ctx: &mut Context, args: &Args) -> CommandResult {
    let entries = entries(ctx, args)?.into();
    secret(ctx, args, args.value("--type").unwrap_or_default(), &entries)
}

pub(in super::super) fn registry_secret(ctx: &mut Context, args: &Args) -> CommandResult {
    let (user, password) = (required(args, "--docker-username")?, required(args, "--docker-password")?);
    let mut login =
        json!({"username": user, "password": password, "auth": STANDARD.encode(format!("{user}:{password}"))});
    login.set_or_unset("email", args.value("--docker-email"));
    let server = args.value("--docker-server").unwrap_or("https://index.docker.io/v1/");
    let config = json!({"auths": {server: login}}).to_string();
    secret(ctx, args, "kubernetes.io/dockerconfigjson", &json!({".dockerconfigjson": config}))
}

pub(in super::super) fn tls_secret(ctx: &mut Context, args: &Args) -> CommandResult {
    let read = |flag| files::text_of(ctx, args, required(args, flag)?);
    let entries = json!({"tls.crt": *read("--cert")?, "tls.key": *read("--key")?});
    secret(ctx, args, "kubernetes.io/tls", &entries)
}
