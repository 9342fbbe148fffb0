//! The pod of a template: its containers, volumes, account and patches. The executor's own containers are abridged.
//!
//! Upstream: `build` in `workflow/controller/workflowpod.go`.

use crate::api::merge;
use sai_kinds::admission::{Stage, faults_in};
use sai_kinds::pod::{PodPhase, RestartPolicy};
use sai_kinds::schema::Schema;
use sai_kinds::views::{
    Container, EnvVar, FurtherContainer, Object, Pod, PodSpec, ServiceAccount, Strings, Template, Volume, VolumeMount,
    omit_empty,
};
use sai_kinds::workflow::{MAIN, TemplateType, keys, pod_name};
use sai_lang::tags::Require;
use sai_lang::time::Time;
use sai_lang::yaml;
use serde_json::{Value, json};

use super::operation::{Call, Operation, Stop};
use super::parameters::{self, define};
use super::pods::is_result_used;
use sai_kinds::workflow::executor::{self, EMISSARY, INIT, SCRIPT_PATH, WAIT};

const INPUTS_VOLUME: &str = "input-artifacts";
/// Fields that only place a pod. The nearest of the template, the template around it and the spec wins.
const PLACEMENT: [&str; 3] = ["nodeSelector", "affinity", "tolerations"];
/// The same, where the template around it has no say.
const SETTINGS: [&str; 3] = ["schedulerName", "securityContext", "hostAliases"];

fn executor_container(name: &str, command: &[&str]) -> Container {
    let command: Strings = ["argoexec"].iter().chain(command).copied().collect();
    Container::build(|container| _ = container.set_name(name).set_image("argoexec").set_command(command))
}

fn main_containers(template: &Template) -> Vec<Container> {
    let mut main = match template.template_type() {
        Some(TemplateType::ContainerSet) => {
            let members = template.container_set().containers().iter().cloned().map(|mut member| {
                member.clear_dependencies();
                template.volume_mounts().iter().for_each(|mount| member.volume_mounts_mut().push(mount));
                Container::from(member.into_json())
            });
            return members.collect();
        }
        Some(TemplateType::Resource) => executor_container(MAIN, &["resource", template.resource().action_text()]),
        Some(TemplateType::Script) => {
            let mut script = template.script().clone();
            if !script.source().is_empty() {
                script.args_mut().push(SCRIPT_PATH);
            }
            script.clear_source();
            Container::from(script.into_json())
        }
        _ => template.container().clone(),
    };
    main.set_name(MAIN);
    vec![main]
}

fn further_container(declared: &FurtherContainer, mounts_of_main: &[VolumeMount]) -> Container {
    let mut container = declared.clone();
    container.clear_mirror_volume_mounts();
    for mount in mounts_of_main.iter().filter(|_| declared.mirror_volume_mounts()) {
        container.volume_mounts_mut().push(mount);
    }
    container.into_json().into()
}

fn mount(volume: &str, path: &str) -> VolumeMount {
    VolumeMount::build(|mount| _ = mount.set_name(volume).set_mount_path(path))
}

fn add_volume(spec: &mut PodSpec, volume: Volume) -> bool {
    let is_new = spec.volumes().iter().all(|known| known.name() != volume.name());
    spec.volumes_mut().extend(is_new.then_some(volume));
    is_new
}

/// The pod does not start without a Secret that its executor logs in with.
fn give_executor_secret(spec: &mut PodSpec, name: &str, secret: &str) {
    if add_volume(spec, Volume::build(|volume| _ = volume.set_name(name).secret_mut().set_secret_name(secret))) {
        spec.init_containers_mut()[0].volume_mounts_mut().push(mount(name, &format!("/argo/secret/{name}")));
    }
}

/// An input that lies in no volume of the template reaches the main container as a mount of its own.
fn mount_inputs(spec: &mut PodSpec, template: &Template) {
    let passed = template.inputs().artifacts().iter().filter(|input| input.has_location_or_key() || !input.optional());
    for input in passed.filter(|input| input.has_path() && !template.has_volume_at(input.path())) {
        add_volume(spec, Volume::from(json!({"name": INPUTS_VOLUME, "emptyDir": {}})));
        let mut mount = mount(INPUTS_VOLUME, input.path());
        mount.set_sub_path(input.name());
        if let Some(main) = spec.containers_mut().iter_mut().find(|container| container.name() == MAIN) {
            main.volume_mounts_mut().push(mount);
        }
    }
}

fn patched(spec: &PodSpec, text: &str) -> Result<PodSpec, String> {
    let unreadable = "Error applying PodSpecPatch: Failed to convert the PodSpecPatch yaml to json";
    let patch = yaml::parse(text).or(Err(unreadable))?.pop().map(|document| document.value).unwrap_or_default();
    let schema = Schema::named("PodSpec");
    // Go drops the fields that it does not know, and refuses a value of the wrong type.
    let mut alone = Pod::named("default", "patch");
    alone.set_spec(patch.clone());
    if let Some(fault) = faults_in(alone.into_json()).into_iter().find(|fault| fault.stage <= Stage::Decoding) {
        return Err(format!("Error applying PodSpecPatch: invalid podSpecPatch {text:?}: {}", fault.message));
    }
    if let Some((_, key)) = merge::item_without_key(&patch, schema) {
        let cause = format!("does not contain declared merge key: {key}");
        return Err(format!("Error applying PodSpecPatch: Error occurred during strategic merge patch: {cause}"));
    }
    Ok(if patch.is_null() {
        spec.clone()
    } else {
        merge::three_way(&Value::Null, &patch, spec.json(), Some(schema)).into()
    })
}

impl Operation<'_, '_> {
    pub fn build_pod(
        &mut self,
        call: &Call,
        template: &Template,
        seconds: Option<i64>,
        deadline: Option<Time>,
    ) -> Result<Pod, Stop> {
        let name = pod_name(&self.target.name, &call.name, template.name());
        let mut template = template.clone();
        self.add_archive_location(&mut template);
        self.own_the_resource(&mut template)?;
        let mut pod = Pod::named(&self.target.namespace, &name);
        self.add_metadata(&mut pod, call, &template);
        pod.set_spec(self.pod_spec(call, &template)?).spec_mut().set_active_deadline_seconds(seconds);
        // What comes from the spec has not seen the template's inputs or the pod's name yet.
        let mut variables = parameters::inputs(&template);
        define(&mut variables, "pod.name", &name);
        let mut patches = Value::from([self.spec.pod_spec_patch(), template.pod_spec_patch()].as_slice());
        let mut location = template.archive_location().clone();
        self.fill(&[&variables], |scope| {
            [pod.json_mut(), &mut patches, location.json_mut()]
                .into_iter()
                .try_for_each(|part| scope.fill(part, Require::Nothing))
        })?;
        template.set_archive_location(location);
        let settings = [
            (executor::TEMPLATE_VARIABLE, Some(template.json().to_string())),
            (executor::RESULT_VARIABLE, Some(is_result_used(call).to_string())),
            (executor::DEADLINE_VARIABLE, deadline.map(|time| time.to_string())),
        ];
        for (name, value) in settings.into_iter().filter(|(_, value)| value.is_some()) {
            let variable = EnvVar::build(|variable| _ = variable.set_name(name).set_value(value));
            pod.spec_mut().init_containers_mut()[0].env_mut().push(variable);
        }
        for patch in Strings::of(&patches).iter().filter(|patch| !patch.is_empty()) {
            let spec = patched(pod.spec(), patch)?;
            pod.set_spec(spec);
        }
        // This follows the patches, which may bring a command or a whole container.
        for container in pod.spec_mut().containers_mut().iter_mut().filter(|container| container.name() != WAIT) {
            let command: Strings = EMISSARY.into_iter().chain(container.command()).collect();
            container.set_command(command);
        }
        pod.status_mut().set_phase(PodPhase::Pending);
        Ok(pod)
    }

    fn own_the_resource(&self, template: &mut Template) -> Result<(), Stop> {
        if !template.resource().set_owner_reference() {
            return Ok(());
        }
        let documents = yaml::parse(template.resource().manifest()).unwrap_or_default();
        let manifest = documents.into_iter().next().map(|document| Object::from(document.value));
        let mut manifest =
            manifest.filter(|it| it.has_kind()).ok_or("Object 'Kind' is missing in the manifest".to_owned())?;
        let owner = sai_kinds::owner_references(self.workflow.json())[0].take();
        manifest.metadata_mut().owner_references_mut().push(owner);
        template.resource_mut().set_manifest(yaml::to_string(manifest.json()));
        Ok(())
    }

    fn add_metadata(&self, pod: &mut Pod, call: &Call, template: &Template) {
        pod.set_controller(&self.workflow);
        let metadata = pod.metadata_mut();
        for declared in [self.spec.pod_metadata(), template.metadata()] {
            metadata.labels_mut().extend(declared.labels().iter());
            metadata.annotations_mut().extend(declared.annotations().iter());
        }
        metadata.labels_mut().extend([(keys::WORKFLOW, &*self.target.name), (keys::COMPLETED, "false")]);
        metadata.labels_mut().extend(call.frame.in_exit_handler.then_some((keys::ON_EXIT, "true")));
        let last = template.container_set().containers().last().filter(|_| !template.is_main_container(MAIN));
        metadata.annotations_mut().extend([
            ("kubectl.kubernetes.io/default-container", last.map_or(MAIN, |container| container.name())),
            (keys::NODE_ID, &call.id),
            (keys::NODE_NAME, &call.name),
        ]);
    }

    fn pod_spec(&mut self, call: &Call, template: &Template) -> Result<PodSpec, Stop> {
        let mut spec = PodSpec::new();
        spec.set_restart_policy(RestartPolicy::Never);
        spec.init_containers_mut().push(executor_container(INIT, &[INIT]));
        self.set_account(&mut spec, template)?;
        // A `resource` template's main container is the executor itself, and reports its own outputs.
        let needs_wait = !template.has_resource() || template.archive_location().archive_logs() == Some(true);
        spec.containers_mut().extend(needs_wait.then(|| executor_container(WAIT, &[WAIT])));
        spec.containers_mut().extend(main_containers(template));
        self.add_volumes(&mut spec, template)?;
        mount_inputs(&mut spec, template);
        // These come after the inputs, so that whatever mirrors the main container's mounts has those too.
        let main = spec.containers().iter().find(|container| container.name() == MAIN);
        let mounts = main.map(|main| main.volume_mounts().to_vec()).unwrap_or_default();
        spec.init_containers_mut().extend(template.init_containers().iter().map(|it| further_container(it, &mounts)));
        spec.containers_mut().extend(template.sidecars().iter().map(|it| further_container(it, &mounts)));
        let sources = [template.json(), call.frame.template.json(), self.spec.json()];
        let inherited = PLACEMENT.map(|field| (field, sources.iter().find_map(|source| source.get(field))));
        let own = SETTINGS.map(|field| (field, template.json().get(field).or(self.spec.json().get(field))));
        for (field, value) in inherited.into_iter().chain(own).filter_map(|(field, value)| Some((field, value?))) {
            spec.json_mut()[field] = value.clone();
        }
        let class = omit_empty(template.priority_class_name()).or(omit_empty(self.spec.pod_priority_class_name()));
        spec.set_priority_class_name(class);
        Ok(spec)
    }

    fn set_account(&mut self, spec: &mut PodSpec, template: &Template) -> Result<(), Stop> {
        let nearest = |own: &str, shared: &str| omit_empty(own).or(omit_empty(shared)).map(str::to_owned);
        spec.set_service_account_name(nearest(template.service_account_name(), self.spec.service_account_name()));
        let mounts_token = template.automount_service_account_token().or(self.spec.automount_service_account_token());
        match nearest(template.executor().service_account_name(), self.spec.executor().service_account_name()) {
            Some(account)
                if self.ctx.require(&ServiceAccount::address(&self.target.namespace, &account), None).is_err() =>
            {
                Err(format!("serviceaccounts \"{account}\" not found").into())
            }
            Some(account) => {
                give_executor_secret(spec, "exec-sa-token", &format!("{account}.service-account-token"));
                Ok(())
            }
            None if mounts_token == Some(false) => {
                Err("executor.serviceAccountName must not be empty if automountServiceAccountToken is false"
                    .to_owned()
                    .into())
            }
            None => Ok(()),
        }
    }

    /// A pod gets only the volumes that it mounts, and the Secrets with which its executor reaches its artifacts.
    fn add_volumes(&self, spec: &mut PodSpec, template: &Template) -> Result<(), String> {
        let further = template.init_containers().iter().chain(template.sidecars()).flat_map(|it| it.volume_mounts());
        for mount in template.volume_mounts().iter().chain(further) {
            let mut known =
                template.volumes().iter().chain(&self.volumes).chain(self.workflow.status().persistent_volume_claims());
            let volume = known.find(|volume| volume.name() == mount.name());
            add_volume(
                spec,
                volume.ok_or_else(|| format!("volume '{}' not found in workflow spec", mount.name()))?.clone(),
            );
        }
        let artifacts = template.inputs().artifacts().iter().chain(template.outputs().artifacts());
        let locations = artifacts.map(|artifact| &**artifact).chain([template.archive_location()]);
        locations.flat_map(|it| it.secret_names()).for_each(|name| give_executor_secret(spec, name, name));
        Ok(())
    }
}
