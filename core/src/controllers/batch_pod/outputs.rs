//! The executor's `wait` container, which reads a step's result and parameters and saves its artifacts and logs.
//!
//! Upstream: `PostMain` in `workflow/executor/postmain.go`; `SaveParameters`, `SaveArtifacts` in `executor.go`.

use sai_kinds::views::{Artifact, Container, Outputs, Parameter, Pod, Template};
use sai_kinds::workflow::executor::{self, OUTPUTS};
use sai_kinds::workflow::{ArtifactGc, MAIN, join_key};
use sai_shell::{Data, Doubt, Ending, Files, Gap, Presence, Run, Tree};

use super::executor::Stop;
use super::repository;
use crate::cluster::Context;
use crate::cluster::artifacts::{Packing, StoredArtifact, weight};
use crate::controllers::container::with_volumes;
use crate::controllers::workflow::artifact_gc;
use crate::korean::Korean;
use crate::korean::workflow::{executor as korean, value_stated};
use crate::limits::SHELL_FILE_BYTES;
use crate::reason::workflow::ExecutorReason;
use crate::step::{Choice, Notice, NoticeKind, Offer};
use crate::world::Entry;

/// So many bytes of outputs count towards a run's work as one pod does, since the Workflow keeps copies of them.
const OUTPUT_BYTES_AS_ONE_POD: usize = 64;
/// Of a longer result the executor keeps the end.
const RESULT_BYTES: usize = 256 * 1024;

fn parameter_paths(template: &Template) -> impl Iterator<Item = &str> {
    let paths = template.outputs().parameters().iter().map(|parameter| parameter.value_from().path());
    paths.filter(|path| !path.is_empty())
}

pub(crate) fn fill_unknown_parameters(template: &Template, files: &mut Files, written: &Data) {
    for path in parameter_paths(template) {
        if files.declared(path) == Presence::Unknown {
            files.put(path, written.clone());
        }
    }
}

/// Why a value that the main container's run leaves for later steps is not known.
pub(crate) fn doubt(pod: &Pod, template: &Template, run: &Run) -> Option<Doubt> {
    let mut bytes = 0;
    let of_file = |path: &str| match run.files.declared(path) {
        Presence::File(file) => {
            // Any number of parameters can name one file.
            bytes += file.text.len();
            if bytes > SHELL_FILE_BYTES { Some(Doubt::Gap(Gap::Bytes)) } else { file.doubt.clone() }
        }
        Presence::Unknown => Some(Doubt::Gap(Gap::File(path.into()))),
        Presence::Absent | Presence::Folder => None,
    };
    let of_result = run.stdout.doubt.clone().filter(|_| executor::wants_result(pod));
    of_result.or_else(|| parameter_paths(template).find_map(of_file))
}

/// An output parameter that only the learner can state. The world keeps it as the output of a program.
pub(super) fn stated(ctx: &mut Context, template: &Template, parameter: &Parameter) -> Result<String, Stop> {
    let name = format!("{}.outputs.parameters.{}", template.name(), parameter.name());
    let value = ctx.world().program(&name).and_then(|program| program.output);
    match value {
        Some(_) => ctx.rest_on(Entry::Program(name.clone()), value_stated(&name)),
        None => {
            let question = korean::parameter_question(template.name(), parameter.name());
            ctx.hold(Notice::new(NoticeKind::Missing, question).offering(Offer::program(&name)))
        }
    }
    value.ok_or(Stop::NotYet)
}

/// Leaves outputs where the controller reads them.
pub(super) fn report(ctx: &mut Context, pod: &mut Pod, outputs: &Outputs) {
    if outputs.exists() {
        let text = outputs.json().to_string();
        ctx.work += text.len() / OUTPUT_BYTES_AS_ONE_POD;
        pod.set_annotation(OUTPUTS, text);
    }
}

/// Whatever fails, the rest is still saved. The first failure is the container's.
pub(super) fn save(ctx: &mut Context, pod: &mut Pod, template: &Template) -> Result<(), Stop> {
    let (outputs, stored) = (executor::reported_outputs(pod), Vec::new());
    let mut saving = Saving { ctx, pod, template, outputs, stored, reasons: Vec::new() };
    let errors = [saving.read_main()?, saving.save_logs()?];
    let Saving { outputs, stored, reasons, .. } = saving;
    repository::store(ctx, stored)?;
    reasons.into_iter().for_each(|reason| ctx.explain(reason));
    report(ctx, pod, &outputs);
    errors.into_iter().flatten().next().map_or(Ok(()), |message| Err(Stop::Failed(message)))
}

fn without_last_newline(text: &str) -> &str {
    text.strip_suffix('\n').unwrap_or(text)
}

/// The executor's message, if a part of its work fails. The outer error holds the pod.
type Saved = Result<Option<String>, Stop>;

/// Nothing is stored until no question is left.
struct Saving<'a, 'b> {
    ctx: &'a mut Context<'b>,
    pod: &'a Pod,
    template: &'a Template,
    outputs: Outputs,
    stored: Vec<(String, StoredArtifact)>,
    reasons: Vec<ExecutorReason>,
}

/// The main container as the executor finds it.
struct Main<'a> {
    spec: &'a Container,
    own: Files,
    /// Another container may have written to them since it ended.
    volumes: Files,
    has_succeeded: bool,
}

impl Main<'_> {
    fn is_in_volume(&self, path: &str) -> bool {
        self.spec.volume_mounts().iter().any(|mount| mount.covers(path))
    }

    /// What a volume does not keep, such as a `hostPath`, is known only to the container.
    fn files_at(&self, path: &str) -> &Files {
        let is_kept = self.is_in_volume(path) && self.volumes.declared(path) != Presence::Unknown;
        if is_kept { &self.volumes } else { &self.own }
    }
}

impl Saving<'_, '_> {
    fn read_main(&mut self) -> Saved {
        let spec = self.pod.spec().containers().iter().find(|container| container.name() == MAIN);
        let run = self.ctx.cluster.run_of(self.pod.json(), MAIN).filter(|_| self.template.has_result());
        let Some((spec, run)) = spec.zip(run) else { return Ok(None) };
        if executor::wants_result(self.pod) && run.stdout.doubt.is_none() {
            let result = without_last_newline(&run.stdout.text);
            let start = (result.len().saturating_sub(RESULT_BYTES)..).find(|start| result.is_char_boundary(*start));
            self.outputs.set_result(&result[start.unwrap_or(0)..]);
        }
        if !self.template.outputs().exists() {
            return Ok(None);
        }
        let (own, has_succeeded) = (run.files.clone(), run.ending == Some(Ending::Exit(0)));
        let volumes = with_volumes(self.ctx.cluster, self.pod, spec, |files| files.clone());
        let main = Main { spec, own, volumes, has_succeeded };
        let (parameters, mut artifacts) = (self.read_parameters(&main)?, String::new());
        for artifact in self.template.outputs().artifacts() {
            artifacts.extend(self.save_artifact(&main, artifact)?.map(|message| format!("{message}; ")));
        }
        Ok(parameters.or((!artifacts.is_empty()).then_some(artifacts)))
    }

    fn read_parameters(&mut self, main: &Main) -> Saved {
        let mut bytes = 0;
        for declared in self.template.outputs().parameters() {
            let (path, mut parameter) = (declared.value_from().path(), declared.clone());
            let value = match (main.files_at(path).declared(path), declared.value_from().default_()) {
                _ if path.is_empty() => None,
                (Presence::File(file), _) if file.doubt.is_none() && bytes + file.text.len() <= SHELL_FILE_BYTES => {
                    bytes += file.text.len();
                    Some(file.text.clone())
                }
                // The outputs of a run that fails are not worth a question.
                (Presence::File(_) | Presence::Unknown, _) if !main.has_succeeded => continue,
                (Presence::File(_) | Presence::Unknown, _) => Some(stated(self.ctx, self.template, declared)?),
                (Presence::Absent | Presence::Folder, Some(default)) => Some(default.to_owned()),
                (Presence::Absent | Presence::Folder, None) => {
                    let reason =
                        ExecutorReason::ParameterNotWritten { parameter: declared.name().into(), path: path.into() };
                    self.reasons.extend(main.has_succeeded.then_some(reason));
                    let root = if main.is_in_volume(path) { "/mainctrfs" } else { "/var/run/argo/outputs/parameters" };
                    return Ok(Some(format!("open {}: no such file or directory", join_key(root, path))));
                }
            };
            if let Some(value) = value {
                parameter.set_value(without_last_newline(&value));
            }
            self.outputs.parameters_mut().push(parameter);
        }
        Ok(None)
    }

    fn save_artifact(&mut self, main: &Main, declared: &Artifact) -> Saved {
        let (name, path) = (declared.name(), declared.path().trim_end_matches('/'));
        let (files, archive) = (main.files_at(path), declared.archive());
        let (packing, file_name) = match (archive.has_none(), archive.has_zip()) {
            (true, _) => (Packing::Loose, path.rsplit('/').next().unwrap_or(path).to_owned()),
            (_, true) => (Packing::Zip, format!("{name}.zip")),
            _ => (Packing::Tar, format!("{name}.tgz")),
        };
        let content = match files.declared(path) {
            Presence::File(_) | Presence::Folder => files.tree(path),
            Presence::Unknown if !main.has_succeeded => return Ok(None),
            Presence::Unknown => {
                let reason = ExecutorReason::TakenAsWritten { artifact: name.into(), path: path.into() };
                self.ctx.assume_it_serves(reason.korean());
                repository::unknown()
            }
            Presence::Absent => {
                let is_optional = declared.optional();
                let reason = ExecutorReason::NotWritten { artifact: name.into(), path: path.into(), is_optional };
                self.reasons.extend(main.has_succeeded.then_some(reason));
                let looked_for = match (main.is_in_volume(path), packing) {
                    (true, Packing::Loose) => path.to_owned(),
                    (true, _) => format!("stat {}:", join_key("/mainctrfs", path)),
                    (false, _) => format!("open {}.tgz:", join_key("/var/run/argo/outputs/artifacts", path)),
                };
                return Ok((!is_optional).then(|| format!("{looked_for} no such file or directory")));
            }
        };
        self.upload(declared.clone(), &file_name, packing, content)
    }

    fn save_logs(&mut self) -> Saved {
        if self.template.archive_location().archive_logs() != Some(true) {
            return Ok(None);
        }
        let mut error = None;
        let (pod, template) = (self.pod, self.template);
        for name in pod.spec().containers().iter().map(|it| it.name()).filter(|name| template.is_main_container(name)) {
            let Some(run) = self.ctx.cluster.run_of(pod.json(), name) else { continue };
            let log = repository::file(Data { text: run.log.clone(), doubt: run.stdout.doubt.clone() });
            let artifact = Artifact::build(|artifact| _ = artifact.set_name(format!("{name}-logs")));
            error = error.or(self.upload(artifact, &format!("{name}.log"), Packing::Loose, log)?);
        }
        Ok(error)
    }

    /// An artifact with no key of its own goes into the pod's folder of the repository.
    fn upload(&mut self, mut artifact: Artifact, file_name: &str, packing: Packing, content: Tree) -> Saved {
        let (folder, name) = (self.template.archive_location(), artifact.name().to_owned());
        let keyed = match artifact.key() {
            "" => artifact.set_key(folder.driver(), &join_key(folder.key(), file_name)),
            _ => Ok(()),
        };
        let location = match keyed.and_then(|()| artifact.within(folder)) {
            Ok(location) => location,
            Err(message) => {
                self.ctx.announce(ExecutorReason::NoRepository { artifact: name });
                return Ok(Some(message));
            }
        };
        if !repository::is_simulated(self.ctx, self.pod, &location) {
            let question = korean::destination_question(&location.place());
            match repository::ask(self.ctx, &name, &location, question, &[Choice::SUCCEEDS, Choice::FAILS]) {
                Err(Stop::Failed(message)) => return Ok(Some(message)),
                answer => _ = answer?,
            }
        }
        let workflow = repository::workflow_of(self.ctx, self.pod);
        let stored = StoredArtifact {
            workflow: workflow.reference(),
            goes_with_workflow: artifact_gc(&artifact, workflow.running_spec()) != ArtifactGc::Never,
            saved_at: self.ctx.now(),
            packing,
            bytes: weight(&content),
            content,
        };
        self.stored.push((location.url(), stored));
        self.reasons.push(ExecutorReason::Saved { artifact: name, address: location.url() });
        self.outputs.artifacts_mut().push(artifact);
        Ok(None)
    }
}
