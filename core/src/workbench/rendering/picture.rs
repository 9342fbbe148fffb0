//! Source beside rendered manifest: one manifest, what set its chosen line, and the file around that place.

use std::rc::Rc;

use sai_kinds::views::{Application, ApplicationSource, Object};
use sai_lang::json::{Json, path_covers};
use sai_lang::korean::Korean;
use sai_render::argo::Generated;
use sai_render::{Manifest, Origin, Rendering, Role, Source, Tool};

use super::{Layout, OriginNote, Unit, korean};
use crate::cluster::Cluster;
use crate::controllers::application::revision::{self, Revision};
use crate::controllers::application::source;
use crate::limits;
use crate::store::Files;
use crate::workbench::listing::{self, Line};

/// What the learner has picked, by name, so that it outlasts a change of the files. What is not there gives way to a default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice {
    pub subject: String,
    pub object: String,
    pub path: String,
    pub origin: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    pub sheet: Sheet,
    pub detail: Detail,
}

/// All that stays as it is when another line is picked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sheet {
    /// The Applications that render, and then the kustomizations and charts of the work tree.
    pub subjects: Menu,
    pub note: String,
    /// Why there are no manifests, in Korean.
    pub failure: String,
    pub objects: Menu,
    /// Each line, and whether an overlay or a value set it.
    pub lines: Vec<(Line, bool)>,
    pub omitted_lines: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Menu {
    pub names: Vec<String>,
    pub chosen: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Detail {
    pub path: String,
    /// The decisive one first.
    pub origins: Vec<OriginNote>,
    pub origin: usize,
    pub file: String,
    pub excerpt: Vec<SourceLine>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub number: usize,
    pub text: String,
    pub is_marked: bool,
}

impl Menu {
    fn of(names: Vec<String>, wanted: &str, default: usize) -> Menu {
        Menu { chosen: names.iter().position(|name| name == wanted).unwrap_or(default), names }
    }

    pub fn name(&self) -> &str {
        self.names.get(self.chosen).map_or("", String::as_str)
    }
}

enum Subject<'a> {
    /// An Application, and the place of one of its sources.
    Source(&'a Application, usize),
    Unit(Unit),
}

struct Rendered<'a> {
    note: String,
    rendering: Rc<Rendering>,
    source: &'a ApplicationSource,
    /// The commit of each of the Application's sources, that of the shown one first.
    commits: Vec<(&'a ApplicationSource, Revision)>,
}

/// `None` when nothing is rendered.
pub fn picture(cluster: &Cluster, choice: &Choice) -> Option<Picture> {
    let subjects = subjects(cluster);
    let menu = Menu::of(subjects.iter().map(Subject::title).collect(), &choice.subject, 0);
    let subject = subjects.get(menu.chosen)?;
    let mut sheet = Sheet { subjects: menu, ..Sheet::default() };
    let rendered = match subject.render(cluster) {
        Ok(rendered) => rendered?,
        Err(failure) => return Some(Picture { sheet: Sheet { failure, ..sheet }, ..Picture::default() }),
    };
    let manifests = &rendered.rendering.manifests;
    let manifests = &manifests[..manifests.len().min(limits::PICTURE_RENDERED_OBJECTS)];
    let first_workload = manifests.iter().position(|manifest| manifest.value.has("spec.template"));
    sheet.objects = Menu::of(manifests.iter().map(label).collect(), &choice.object, first_workload.unwrap_or(0));
    sheet.note.clone_from(&rendered.note);
    let Some(manifest) = manifests.get(sheet.objects.chosen) else {
        return Some(Picture { sheet, ..Picture::default() });
    };
    let lines = listing::lines(&manifest.value);
    sheet.omitted_lines = lines.len().saturating_sub(limits::PICTURE_RENDERED_LINES);
    let marked = lines.into_iter().take(limits::PICTURE_RENDERED_LINES).map(|line| {
        let is_marked = !line.value.is_empty() && is_overridden(manifest, &line.path);
        (line, is_marked)
    });
    sheet.lines = marked.collect();
    let path = chosen_path(&sheet.lines, &choice.path);
    let mut origins = manifest.origins(&path);
    origins.truncate(limits::PICTURE_TABLE_ROWS);
    let origin = if choice.origin < origins.len() { choice.origin } else { 0 };
    let (file, excerpt) = origins.get(origin).map(|origin| rendered.excerpt(cluster, origin)).unwrap_or_default();
    let origins = origins.iter().map(OriginNote::of).collect();
    Some(Picture { sheet, detail: Detail { path, origins, origin, file, excerpt } })
}

fn subjects(cluster: &Cluster) -> Vec<Subject<'_>> {
    let mut subjects = Vec::new();
    for app in cluster.store.of_kind(Application::KIND).map(|app| Application::of(app)) {
        let status = app.status();
        let types = status.source_types().iter().chain(Some(status.source_type()).filter(|name| !name.is_empty()));
        let renders = |(_, name): &(usize, &str)| [Tool::Helm.name(), Tool::Kustomize.name()].contains(name);
        subjects.extend(types.enumerate().filter(renders).map(|(position, _)| Subject::Source(app, position)));
    }
    subjects.extend(Layout::of(&cluster.files).outermost().cloned().map(Subject::Unit));
    subjects
}

fn label(manifest: &Manifest) -> String {
    let object = Object::of(&manifest.value);
    let name = if object.wants_generated_name() { object.metadata().generate_name() } else { object.name() };
    match object.namespace() {
        "" => format!("{}/{name}", object.kind()),
        namespace => format!("{}/{name} ({namespace})", object.kind()),
    }
}

fn is_overridden(manifest: &Manifest, path: &str) -> bool {
    let decisive = manifest.origins(path).into_iter().next();
    decisive.is_some_and(|origin| !matches!(origin.role, Role::Declared | Role::Generated | Role::Template))
}

/// Until one is picked, the line that tells most: one that was overridden, and more than a name or a label.
fn chosen_path(lines: &[(Line, bool)], wanted: &str) -> String {
    let rank = |(line, is_marked): &&(Line, bool)| {
        let is_metadata = line.path.contains("metadata") || line.path.contains("selector");
        (line.path != wanted, !*is_marked, is_metadata)
    };
    lines.iter().min_by_key(rank).map(|(line, _)| line.path.clone()).unwrap_or_default()
}

impl<'a> Subject<'a> {
    fn title(&self) -> String {
        match self {
            Subject::Source(app, position) => {
                korean::application_title(app.name(), (app.spec().sources().len() > 1).then_some(position + 1))
            }
            Subject::Unit(unit) => format!("{}/", unit.folder),
        }
    }

    /// A failure is told in Korean.
    fn render(&self, cluster: &Cluster) -> Result<Option<Rendered<'a>>, String> {
        match *self {
            Subject::Unit(ref unit) => {
                let rendering = unit.render(&cluster.files).map_err(|error| error.explanation())?;
                let (note, source) = (korean::of_work_tree(unit.tool), ApplicationSource::absent());
                Ok(rendering.map(|rendering| Rendered { note, rendering, source, commits: Vec::new() }))
            }
            Subject::Source(app, position) => {
                let sources = app.spec().all_sources();
                let revisions = revision::last_read(cluster, app).map_err(|error| error.korean())?;
                let declared = source::load(app, sources, &revisions).map_err(|error| error.korean())?;
                let Some(Some(Generated::Rendered(rendering))) = declared.generated.get(position) else {
                    return Ok(None);
                };
                let note = korean::of_commit(rendering.tool, &revision::short_ids(&[revisions[position].id()]));
                let mut commits: Vec<_> = sources.iter().zip(revisions).collect();
                commits.swap(0, position);
                Ok(Some(Rendered { note, rendering: rendering.clone(), source: &sources[position], commits }))
            }
        }
    }
}

impl Rendered<'_> {
    /// A values file under `$ref/` lies in the commit of the source that lends it.
    fn files<'f>(&'f self, cluster: &'f Cluster, name: &str) -> &'f Files {
        let lends = |(lender, _): &&(&ApplicationSource, Revision)| {
            self.source.helm().value_files().contains(&format!("${}/{name}", lender.ref_()))
        };
        let holder = self.commits.iter().find(lends).or(self.commits.first());
        holder.and_then(|(_, revision)| revision.commit()).map_or(&cluster.files, |commit| &commit.files)
    }

    /// The name of the place, and its lines around the origin.
    fn excerpt(&self, cluster: &Cluster, origin: &Origin) -> (String, Vec<SourceLine>) {
        let (title, lines, marked): (_, Vec<String>, _) = match &origin.source {
            Source::File { name, line } => {
                let text = self.files(cluster, name).get(name).cloned().unwrap_or_default();
                (name.clone(), text.trim_start_matches('\u{feff}').lines().map(str::to_owned).collect(), *line)
            }
            Source::Application(path) => {
                let lines = listing::lines(self.source.json());
                let marked = lines.iter().position(|line| path_covers(path, &line.path)).map_or(0, |at| at + 1);
                let texts = lines.into_iter().map(|line| line.lead + &line.key + &line.value);
                (korean::APPLICATION_SOURCE.to_owned(), texts.collect(), marked)
            }
            Source::CommandLine => Default::default(),
        };
        let numbered = (1..).zip(lines).map(|(number, text)| SourceLine { number, text, is_marked: number == marked });
        let first = marked.saturating_sub(limits::PICTURE_SOURCE_LINES + 1);
        (title, numbered.skip(first).take(2 * limits::PICTURE_SOURCE_LINES + 1).collect())
    }
}
