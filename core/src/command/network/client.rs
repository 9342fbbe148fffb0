//! `curl` and `wget`. In the terminal they reach a Service by its name, as from a pod in `default`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sai_kinds::views::Pod;

use super::korean;
use crate::cluster::process::Caller;
use crate::cluster::{Cluster, Context};
use crate::command::{Args, CommandError, CommandResult, Output, args, setup};
use crate::controllers::http::{self, Failure, Request, Response, Url, status_text};
use crate::korean::action::no_file;

/// No exit code of curl's: the simulator cannot tell whether a response would come.
const UNDECIDED: i64 = 0;

/// Why no response came: curl's exit code and message, and the remedy.
struct Unanswered(i64, String, String);

fn typed_url(args: &Args) -> Option<&str> {
    args.positional.first().map(String::as_str).or(args.optional("--url"))
}

/// Whether a container's `curl` or `wget` is for the cluster. Any other is a program that we cannot run.
pub(in crate::command) fn stays_in_cluster(cluster: &Cluster, words: &[String], caller: Caller) -> bool {
    let Ok(args) = args::read(words, caller, cluster) else { return false };
    typed_url(&args)
        .and_then(Url::parse)
        .is_some_and(|url| http::is_in_cluster(&cluster.store, args.namespace(), &request(&args, url, &[])))
}

fn send(ctx: &mut Context, args: &Args, request: &Request) -> Result<Response, Unanswered> {
    let Url { host, port, .. } = &request.url;
    let refused = |help| {
        Unanswered(7, format!("Failed to connect to {host} port {port} after 0 ms: Couldn't connect to server"), help)
    };
    let unanswered = |failure| match failure {
        Failure::UnknownHost if request.url.is_local() => refused(korean::not_forwarded(*port)),
        Failure::UnknownHost => Unanswered(6, format!("Could not resolve host: {host}"), korean::unknown_host(host)),
        Failure::Undecided => Unanswered(UNDECIDED, String::new(), korean::POLICY.to_owned()),
        Failure::NotSimulated => Unanswered(UNDECIDED, String::new(), korean::NOT_SIMULATED.to_owned()),
        Failure::NotListening => refused(korean::NOT_LISTENING.to_owned()),
        Failure::NoPort => refused(korean::no_port(host, *port)),
        Failure::NoPods => refused(korean::no_pods(&format!("{host} Service"))),
    };
    if let Some(forward) = ctx.cluster.processes.forwards.get(port).filter(|_| request.url.is_local()).cloned() {
        if ctx.get(&forward.pod).is_none_or(|pod| Pod::of(&pod).uid() != forward.uid) {
            ctx.cluster.processes.forwards.remove(port);
            return Err(Unanswered(52, "Empty reply from server".into(), korean::forward_lost(&forward.pod.name)));
        }
        return http::deliver(ctx, &forward.pod, forward.port, request).map_err(unanswered);
    }
    let namespace = args.caller.pod.as_ref().map_or("default", |pod| &pod.namespace);
    http::request(ctx, namespace, request).map_err(unanswered)
}

fn request(args: &Args, url: Url, bodies: &[String]) -> Request {
    let header =
        |line: &str| line.split_once(':').map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()));
    let content_type =
        if args.optional("--json").is_some() { "application/json" } else { "application/x-www-form-urlencoded" };
    let implied = [
        ("Accept", Some("*/*".to_owned())),
        ("User-Agent", Some(args.optional("--user-agent").unwrap_or("curl/8.5.0").to_owned())),
        ("Content-Type", (!bodies.is_empty()).then(|| content_type.to_owned())),
        ("Cookie", args.optional("--cookie").map(str::to_owned)),
        ("Authorization", args.optional("--user").map(|user| format!("Basic {}", STANDARD.encode(user)))),
    ];
    let usual = if args.optional("--head").is_some() {
        "HEAD"
    } else if bodies.is_empty() {
        "GET"
    } else {
        "POST"
    };
    let method = args.optional("--request").unwrap_or(usual).to_owned();
    let mut request =
        Request { method, url, headers: args.values("--header").filter_map(header).collect(), body: bodies.join("&") };
    for (name, value) in implied {
        let value = value.filter(|_| request.header(name).is_none());
        request.headers.extend(value.map(|value| (name.to_owned(), value)));
    }
    request
}

/// Gives back what is meant for standard output.
fn save(ctx: &mut Context, args: &Args, file: Option<&str>, text: String) -> String {
    match file {
        None | Some("-" | "/dev/stdout") => return text,
        Some("/dev/null") => {}
        Some(file) => drop(ctx.cluster.files.insert(args.path(file), text.into())),
    }
    String::new()
}

fn file_name(url: &Url) -> String {
    url.path.rsplit('/').next().filter(|name| !name.is_empty()).unwrap_or("index.html").to_owned()
}

/// What `curl -v` shows of a request and of its response's head.
fn exchange(request: &Request, head: &str) -> String {
    let Request { method, url, headers, .. } = request;
    let host = if request.header("Host").is_some() { String::new() } else { format!("> Host: {}\n", url.host) };
    let sent: String = headers.iter().map(|(name, value)| format!("> {name}: {value}\n")).collect();
    let received: String = head.lines().map(|line| format!("< {line}\n")).collect();
    format!("> {method} {} HTTP/1.1\n{host}{sent}>\n{received}", url.path)
}

pub(super) fn curl(ctx: &mut Context, args: &Args) -> CommandResult {
    let typed = typed_url(args).filter(|_| args.positional.len() <= 1).ok_or_else(|| args.misused())?;
    if setup::is_download(typed) {
        return Ok(setup::downloaded());
    }
    let url = Url::parse(typed).ok_or_else(|| CommandError {
        printed: "curl: (3) URL rejected".into(),
        code: 3,
        ..args.misused()
    })?;
    let body = |text: &str| match text.strip_prefix('@') {
        Some(file) => args
            .read(ctx, file)
            .map(|text| text.to_string())
            .ok_or_else(|| CommandError::new(format!("curl: Failed to open {file}"), no_file(file)).with_code(26)),
        None => Ok(text.to_owned()),
    };
    // Only `-d` drops a file's line breaks.
    let joined =
        |text: &str| body(text).map(|read| if text.starts_with('@') { read.replace(['\r', '\n'], "") } else { read });
    let whole = args.values("--data-binary").chain(args.values("--json")).map(&body);
    let mut bodies = args.values("--data").map(joined).chain(whole).collect::<Result<Vec<_>, _>>()?;
    bodies.extend(args.values("--data-raw").map(str::to_owned));
    let written_out = |status: u16| {
        let format = args.value("--write-out").unwrap_or_default().replace("\\n", "\n").replace("\\t", "\t");
        let format = format.replace("%{time_total}", "0.001000").replace("%{url_effective}", typed);
        ["%{http_code}", "%{response_code}"]
            .iter()
            .fold(format, |text, name| text.replace(name, &format!("{status:03}")))
    };
    if written_out(0).contains("%{") {
        return Err(args.misused());
    }
    let is_timed = args.value("--write-out").is_some_and(|format| format.contains("%{time_total}"));
    // A script may well decide by that number.
    if is_timed && args.in_container() {
        return Err(CommandError::korean(korean::NOT_TIMED.to_owned()));
    }
    let error = |code: i64, message: String, help: String| {
        let is_shown = !args.is_set("--silent") || args.is_set("--show-error");
        // Without a word of the real program's, a container would take it for a refusal of the simulator's.
        let help = if args.in_container() { String::new() } else { help };
        CommandError::new(if is_shown { format!("curl: ({code}) {message}") } else { String::new() }, help)
            .with_code(code)
    };
    let (name, request) = (file_name(&url), request(args, url, &bodies));
    let Response { status, body } = send(ctx, args, &request).map_err(|unanswered| match unanswered {
        Unanswered(UNDECIDED, _, help) => CommandError::korean(help),
        Unanswered(code, message, help) => error(code, message, help).after(written_out(0)),
    })?;
    let head = format!("HTTP/1.1 {status} {}\r\nContent-Length: {}\r\n\r\n", status_text(status), body.len());
    let stderr = if args.is_set("--verbose") { exchange(&request, &head) } else { String::new() };
    let fails = status >= 400 && (args.is_set("--fail") || args.is_set("--fail-with-body"));
    let head = if args.is_set("--include") || args.is_set("--head") { head.as_str() } else { "" };
    let body = if args.is_set("--head") || fails && args.is_set("--fail") { "" } else { &body };
    let file = args.value("--output").or(args.is_set("--remote-name").then_some(name.as_str()));
    let printed = save(ctx, args, file, format!("{head}{body}")) + &written_out(status);
    if fails {
        return Err(error(22, format!("The requested URL returned error: {status}"), String::new()).after(printed));
    }
    let help = if is_timed { korean::NOT_TIMED.to_owned() } else { String::new() };
    Ok(Output { stderr, ..Output::hinted(printed, help) })
}

/// Its exit codes are BusyBox's.
pub(super) fn wget(ctx: &mut Context, args: &Args) -> CommandResult {
    let typed = args.required(0)?;
    if setup::is_download(typed) {
        return Ok(setup::downloaded());
    }
    let url = Url::parse(typed).ok_or_else(|| args.misused())?;
    let name = file_name(&url);
    let request = request(args, url, &Vec::from_iter(args.values("--post-data").map(str::to_owned)));
    let Response { status, body } = send(ctx, args, &request).map_err(|unanswered| match unanswered {
        Unanswered(UNDECIDED, _, help) => CommandError::korean(help),
        Unanswered(_, message, help) => CommandError::new(format!("wget: {message}"), help),
    })?;
    if status >= 400 {
        return Err(CommandError::new(
            format!("wget: server returned error: HTTP/1.1 {status} {}", status_text(status)),
            String::new(),
        ));
    }
    // The learner's file of that name stays, as under GNU's.
    let is_free = |name: &String| !ctx.cluster.files.contains_key(&args.path(name));
    let free = std::iter::once(name.clone()).chain((1..).map(|number: usize| format!("{name}.{number}"))).find(is_free);
    let file =
        if args.is_set("--spider") { Some("/dev/null") } else { args.value("--output-document").or(free.as_deref()) };
    Ok(Output::from(save(ctx, args, file, body)))
}
