//! The `http` trigger. Any answer is a success unless a policy lists the statuses that are.
//!
//! Upstream: `Execute` and `ApplyPolicy` in `pkg/sensors/triggers/http/http.go`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sai_kinds::views::{ConfigMap, EventsKey, HttpTrigger, Secret, TriggerPolicyStatus};

use super::parameters::{self, Stop};
use super::{Events, Pass};
use crate::controllers::events::program::{self, Held};
use crate::controllers::events::{Fate, korean};
use crate::controllers::http::{self, Failure, Request, Url};

impl Pass<'_, '_> {
    pub(super) fn request(
        &mut self,
        trigger: String,
        declared: &HttpTrigger,
        policy: &TriggerPolicyStatus,
        events: &Events,
    ) -> Result<Fate, Stop> {
        let mut filled = declared.clone();
        parameters::apply(self.ctx, filled.json_mut(), declared.parameters(), events)?;
        let address = filled.url().to_owned();
        let method = Some(filled.method()).filter(|method| !method.is_empty()).unwrap_or("POST").to_owned();
        let failed = |why: &str| Stop::Failed(format!("failed to execute trigger, {method} {address:?}: {why}"));
        let body = parameters::payload(self.ctx, filled.payload(), events)?;
        let url = Url::parse(&address)
            .filter(|_| address.contains("://"))
            .ok_or_else(|| failed("unsupported protocol scheme"))?;
        let mut request = Request { method: method.clone(), url, headers: Vec::new(), body };
        let namespace = &self.target.namespace;
        if request.url.host.contains('.') && !http::is_in_cluster(self.ctx.store(), namespace, &request) {
            return self.as_told(trigger, &format!("{method} {address}"), korean::outside_request(&address));
        }
        request.headers = self.headers(&filled, events)?;
        let status = match http::request(self.ctx, namespace, &request) {
            Ok(response) => response.status,
            Err(Failure::UnknownHost) => return Err(failed("no such host")),
            Err(Failure::NoPort) => return Err(failed("i/o timeout")),
            Err(Failure::NoPods | Failure::NotListening) => return Err(failed("connect: connection refused")),
            Err(Failure::Undecided) => return Err(Stop::Held),
            Err(Failure::NotSimulated) => return Err(program::ask(self.ctx, korean::not_simulated(&address)).into()),
        };
        if policy.has_allow() && !policy.allow().iter().any(|allowed| allowed.json() == status) {
            return Err(format!(
                "policy application resulted in failure. http response status {status} is not allowed"
            )
            .into());
        }
        Ok(Fate::Requested { trigger, url: address, status })
    }

    fn headers(&mut self, trigger: &HttpTrigger, events: &Events) -> Result<Vec<(String, String)>, Stop> {
        let host = Some(("Host", trigger.host())).filter(|(_, host)| !host.is_empty());
        let plain = [("User-Agent", "Go-http-client/1.1")].into_iter().chain(host).chain(trigger.headers().iter());
        let mut headers: Vec<_> = plain.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        for header in trigger.dynamic_headers() {
            let value = parameters::resolve(self.ctx, header.src(), events)?;
            headers.push((header.dest().to_owned(), value.ok_or_else(|| parameters::crashes(self.ctx, header))?.text));
        }
        for header in trigger.secure_headers() {
            let source = header.value_from();
            let value = match source.secret_key_ref().present() {
                Some(key) => self.mounted(Secret::KIND, key)?,
                None => self.mounted(ConfigMap::KIND, source.config_map_key_ref())?,
            };
            headers.push((header.name().to_owned(), value));
        }
        if let Some(login) = trigger.basic_auth().present() {
            let pair = format!(
                "{}:{}",
                self.mounted(Secret::KIND, login.username())?,
                self.mounted(Secret::KIND, login.password())?
            );
            headers.push(("Authorization".to_owned(), format!("Basic {}", STANDARD.encode(pair))));
        }
        Ok(headers)
    }

    fn mounted(&mut self, kind: &str, key: &EventsKey) -> Result<String, Held> {
        key.present().map_or(Ok(String::new()), |key| program::mounted(self.ctx, kind, &self.target.namespace, key))
    }
}
