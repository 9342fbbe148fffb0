//! `http` templates. The real controller hands them to an agent pod, of which only the delay is left here.
//!
//! Upstream: `executeHTTPTemplate` in `workflow/executor/agent.go`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sai_kinds::views::{HttpTemplate, Secret, Template};
use sai_kinds::workflow::{NodePhase, NodeType, TemplateType};
use sai_lang::expr::{self, Program};
use serde_json::{Value, json};

use super::operation::{Call, Operation, Stop};
use crate::cluster::Absent;
use crate::controllers::http::{self, Failure, Request, Response, Url};
use crate::reason::workflow::WorkflowReason;

/// From the node's start until the controller hears the agent's answer.
const AGENT_SECONDS: i64 = 3;

fn decoded(text: &str) -> String {
    String::from_utf8_lossy(&STANDARD.decode(text).unwrap_or_default()).into_owned()
}

/// As Go's client begins the message of a request that got no answer.
fn unanswered(declared: &HttpTemplate, cause: &str) -> String {
    let method = Some(declared.method()).filter(|method| !method.is_empty()).unwrap_or("GET");
    let (first, rest) = method.split_at_checked(1).unwrap_or((method, ""));
    format!("{first}{} {:?}: {cause}", rest.to_lowercase(), declared.url())
}

/// The headers of a response are not simulated.
fn evaluate(declared: &HttpTemplate, response: &Response) -> Result<bool, expr::Error> {
    let program = Program::parse(declared.success_condition())?;
    if program.members().contains(&("response", "headers")) {
        return Err(expr::Error::Unsupported("response.headers".into()));
    }
    let headers: Value = declared.headers().iter().map(|header| (header.name(), vec![header.value()])).collect();
    let request =
        json!({"method": declared.method(), "url": declared.url(), "body": declared.body(), "headers": headers});
    program.holds(&json!({"request": request, "response": {"statusCode": response.status, "body": response.body}}))
}

impl Operation<'_, '_> {
    pub fn run_http(&mut self, call: &Call, template: &Template) -> Result<(), Stop> {
        let declared = template.http();
        let request = self.request_of(declared);
        if request.as_ref().is_ok_and(|it| !http::is_in_cluster(self.ctx.store(), &self.target.namespace, it)) {
            return self.run_stand_in(call, template, TemplateType::Http);
        }
        self.start_node(call, template, NodeType::Http, NodePhase::Pending);
        let due = self.nodes.get(&call.id).started_at().unwrap_or_default() + AGENT_SECONDS;
        if self.now() < due {
            self.ctx.wake_at(due);
            self.say(WorkflowReason::RequestQueued { node: self.nodes.label(&call.id) });
            return Ok(());
        }
        let (outcome, failure) = match request {
            Ok(request) => self.exchange(&call.id, declared, &request)?,
            Err(message) => (message.clone(), Some(message)),
        };
        let phase = if failure.is_some() { NodePhase::Failed } else { NodePhase::Succeeded };
        self.mark_with(&call.id, phase, &failure.unwrap_or_default());
        let (node, url) = (self.nodes.label(&call.id), declared.url().to_owned());
        self.say(WorkflowReason::Requested { node, url, outcome, phase });
        if phase == NodePhase::Succeeded { self.memorize(&call.id) } else { Ok(()) }
    }

    /// The error is the agent's message.
    fn request_of(&mut self, declared: &HttpTemplate) -> Result<Request, String> {
        let scheme = declared.url().split_once("://").map_or("", |(scheme, _)| scheme);
        let url = Url::parse(declared.url()).filter(|_| !scheme.is_empty());
        let url = url.ok_or_else(|| unanswered(declared, &format!("unsupported protocol scheme {scheme:?}")))?;
        let mut headers = Vec::new();
        for header in declared.headers() {
            let value = match header.value_from().secret_key_ref().present() {
                Some(source) => self.secret_value(source.name(), source.key())?,
                None => header.value().to_owned(),
            };
            headers.push((header.name().to_owned(), value));
        }
        let body =
            if declared.has_body_from() { decoded(declared.body_from().bytes()) } else { declared.body().into() };
        let method = Some(declared.method()).filter(|method| !method.is_empty()).unwrap_or("GET").to_owned();
        Ok(Request { method, url, headers, body })
    }

    fn secret_value(&mut self, name: &str, key: &str) -> Result<String, String> {
        let address = Secret::address(&self.target.namespace, name);
        self.ctx.require(&address, Some(key)).map_err(|absent| match absent {
            Absent::Object => format!("secrets {name:?} not found"),
            Absent::Key => format!("secret '{name}' does not have the key '{key}'"),
        })?;
        let secret = self.ctx.get(&address).unwrap_or_default();
        Ok(Secret::of(&secret).text(key).unwrap_or_default())
    }

    /// Sends the request, and gives what came of it with the message of its failure.
    fn exchange(
        &mut self,
        id: &str,
        declared: &HttpTemplate,
        request: &Request,
    ) -> Result<(String, Option<String>), Stop> {
        let condition = declared.success_condition();
        // A question comes before the request, which must not be sent again at each look.
        let stated = match evaluate(declared, &Response { status: 200, body: "{}".into() }) {
            Err(expr::Error::Unsupported(what)) => Some(self.ask_condition(condition, &what)?),
            _ => None,
        };
        let response = match http::request(self.ctx, &self.target.namespace, request) {
            Ok(response) => response,
            Err(failure) => {
                let Url { host, port, .. } = &request.url;
                let cause = match failure {
                    Failure::UnknownHost => format!("dial tcp: lookup {host}: no such host"),
                    Failure::NoPort => format!("dial tcp {host}:{port}: i/o timeout"),
                    Failure::NoPods | Failure::NotListening => {
                        format!("dial tcp {host}:{port}: connect: connection refused")
                    }
                    Failure::Undecided | Failure::NotSimulated => {
                        return self.ask("the answer to a request is not known", |_| None);
                    }
                };
                return Ok((cause.clone(), Some(unanswered(declared, &cause))));
            }
        };
        let failure = match stated.map_or_else(|| evaluate(declared, &response), Ok) {
            _ if condition.is_empty() && (200..300).contains(&response.status) => None,
            _ if condition.is_empty() => Some(format!("received non-2xx response code: {}", response.status)),
            Ok(holds) => (!holds).then(|| format!("successCondition '{condition}' evaluated false")),
            Err(expr::Error::Invalid(why)) => Some(format!("unable to evaluate expression '{condition}': {why}")),
            Err(other) => {
                let holds = self.ask_condition(condition, &other.to_string())?;
                (!holds).then(|| format!("successCondition '{condition}' evaluated false"))
            }
        };
        self.nodes.edit(id, |node| _ = node.outputs_mut().set_result(&response.body));
        Ok((format!("HTTP {}", response.status), failure))
    }
}
