//! An Application's overrides, each field's origin, what is not simulated, and the bounds.

use std::rc::Rc;

use sai_lang::json::Json;
use sai_render::argo::{Generated, Request, generate};
use sai_render::members::{Layout, Part};
use sai_render::{Error, Files, Rendering, Role, Source, Unsupported, kustomize};
use serde_json::{Value, json};

const IMAGE: &str = "spec.template.spec.containers[0].image";
const WEB: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  template:\n    spec:\n      containers:
      - {name: log, image: 'log:v1'}\n      - name: app\n        image: web:v1\n        envFrom: [{configMapRef: {name: settings}}]\n";
const PATCH: &str = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec:\n  template:\n    spec:
      containers: [{name: app, image: 'web:v2'}]\n";
const TEMPLATE: &str =
    "kind: Deployment\nmetadata:\n  name: {{ .Release.Name }}\nspec:\n  replicas: {{ .Values.replicas }}
  image: web:{{ .Values.tag | default .Chart.AppVersion }}\n  limits:\n    {{- toYaml .Values.limits | nindent 4 }}\n";

fn repository(changes: &[(&str, &str)]) -> Files {
    let files = [
        (
            "base/kustomization.yaml",
            "resources: [web.yaml]\nconfigMapGenerator:\n- {name: settings, literals: [a=b]}\n",
        ),
        ("base/web.yaml", WEB),
        (
            "prod/kustomization.yaml",
            "resources: [../base]\nnamePrefix: prod-\npatches: [{path: patch.yaml}]\nimages:\n- {name: web, newTag: v3}\n",
        ),
        ("prod/patch.yaml", PATCH),
        ("chart/Chart.yaml", "name: shop\nversion: 1.0.0\nappVersion: v1\n"),
        ("chart/values.yaml", "replicas: 1\nlimits:\n  cpu: 1\n  gpu: 1\n"),
        ("chart/templates/web.yaml", TEMPLATE),
        ("chart/staging.yaml", "replicas: 2\n"),
        ("envs/prod/values.yaml", "limits: {gpu: 4}\nreplicas: 3\n"),
    ];
    files.iter().chain(changes).map(|(name, text)| (name.to_string(), (*text).into())).collect()
}

fn render(files: &Files, source: Value) -> Result<Rc<Rendering>, Error> {
    let request = Request {
        files,
        source: &source,
        refs: &[("values", files)],
        app: "shop",
        namespace: "default",
        project: "default",
        revision: "0123456789",
        committed: Default::default(),
        api_versions: &[],
    };
    let Generated::Rendered(rendering) = generate(&request)? else { panic!("no tool was chosen") };
    Ok(rendering)
}

/// The Deployment's field, and where it came from.
fn traced(files: &Files, source: Value, path: &str) -> (Value, Vec<(Role, String)>) {
    let rendering = render(files, source).unwrap();
    let web = rendering.manifests.iter().find(|manifest| manifest.value.kind() == "Deployment").unwrap();
    let origins = web.origins(path).into_iter().map(|origin| match origin.source {
        Source::File { name, line } => (origin.role, format!("{name}:{line}")),
        Source::Application(path) => (origin.role, path),
        Source::CommandLine => panic!("an Application has no command line"),
    });
    (web.value.at(path).clone(), origins.collect())
}

fn expected(value: impl Into<Value>, origins: &[(Role, &str)]) -> (Value, Vec<(Role, String)>) {
    (value.into(), origins.iter().map(|(role, place)| (*role, place.to_string())).collect())
}

#[test]
fn a_kustomized_field_names_each_file_that_changed_it_though_its_container_moved() {
    let origins = [
        (Role::Transformed, "prod/kustomization.yaml:5"),
        (Role::Patched, "prod/patch.yaml:7"),
        (Role::Declared, "base/web.yaml:10"),
    ];
    assert_eq!(traced(&repository(&[]), json!({"path": "prod"}), IMAGE), expected("web:v3", &origins));
    let (_, origins) = traced(
        &repository(&[]),
        json!({"path": "prod"}),
        "spec.template.spec.containers[0].envFrom[0].configMapRef.name",
    );
    assert_eq!(
        origins,
        expected(0, &[(Role::Reference, "base/kustomization.yaml:3"), (Role::Declared, "base/web.yaml:11")]).1
    );
}

#[test]
fn an_applications_kustomize_overrides_replace_the_files_own() {
    let overrides = json!({"namePrefix": "eu-", "images": ["web:$ARGOCD_APP_REVISION_SHORT"], "replicas": [{"name": "web", "count": "4"}], "commonLabels": {"a": "b"}});
    let source = json!({"path": "prod", "kustomize": overrides});
    let field = |path| traced(&repository(&[]), source.clone(), path);
    assert_eq!(
        [field("metadata.name").0, field("spec.replicas").0, field("spec.selector.matchLabels.a").0],
        [json!("eu-web"), json!(4), json!("b")]
    );
    assert_eq!(
        (field(IMAGE).0, &field(IMAGE).1[0]),
        (json!("web:0123456"), &(Role::Transformed, "kustomize.images[0]".to_owned()))
    );
    let pinned = repository(&[("prod/.argocd-source-shop.yaml", "kustomize:\n  images: ['web:v9']\n")]);
    let (image, origins) = traced(&pinned, source, IMAGE);
    assert_eq!((image, origins[0].1.as_str()), (json!("web:v9"), "prod/.argocd-source-shop.yaml:2"));
}

#[test]
fn each_source_of_values_beats_those_before_it() {
    let mut source = json!({"path": "chart", "helm": {
        "valueFiles": ["staging.yaml", "$values/envs/prod/values.yaml"], "values": "replicas: 4", "valuesObject": {"replicas": 5},
        "parameters": [{"name": "replicas", "value": "6"}],
    }});
    let origins = [
        (Role::Value, "helm.parameters[0]"),
        (Role::Overridden, "helm.valuesObject.replicas"),
        (Role::Overridden, "envs/prod/values.yaml:2"),
        (Role::Overridden, "chart/staging.yaml:1"),
        (Role::Overridden, "chart/values.yaml:1"),
        (Role::Template, "chart/templates/web.yaml:5"),
    ];
    assert_eq!(traced(&repository(&[]), source.clone(), "spec.replicas"), expected(6, &origins));
    for (strongest, replicas) in
        [("parameters", 6), ("valuesObject", 5), ("values", 4), ("valueFiles[1]", 3), ("valueFiles", 2), ("", 1)]
    {
        assert_eq!(traced(&repository(&[]), source.clone(), "spec.replicas").0, replicas, "{strongest}");
        source["helm"].unset(strongest);
    }
}

#[test]
fn a_helm_field_names_the_value_that_was_printed() {
    let field = |path| {
        traced(&repository(&[]), json!({"path": "chart", "helm": {"valueFiles": ["/envs/*/values.yaml"]}}), path)
    };
    let template = (Role::Template, "chart/templates/web.yaml:8");
    assert_eq!(field("spec.limits.cpu"), expected(1, &[(Role::Value, "chart/values.yaml:3"), template]));
    let origins = [(Role::Value, "envs/prod/values.yaml:1"), (Role::Overridden, "chart/values.yaml:4"), template];
    assert_eq!(field("spec.limits.gpu"), expected(4, &origins));
    let origins = [(Role::Value, "chart/Chart.yaml:3"), (Role::Template, "chart/templates/web.yaml:6")];
    assert_eq!(field("spec.image"), expected("web:v1", &origins));
}

#[test]
fn what_cannot_be_known_is_said_and_never_skipped() {
    let remote_dependency =
        "name: shop\nversion: 1.0.0\ndependencies: [{name: db, repository: 'https://charts.example.com'}]";
    for (change, source, what) in [
        (("", ""), json!({"chart": "redis"}), Unsupported::RemoteChart),
        (("", ""), json!({"path": "prod", "plugin": {}}), Unsupported::Plugin),
        (
            ("", ""),
            json!({"path": "chart", "helm": {"valueFiles": ["https://example.com/v.yaml"]}}),
            Unsupported::RemoteFile,
        ),
        (("chart/Chart.yaml", remote_dependency), json!({"path": "chart"}), Unsupported::RemoteDependency),
        (("chart/templates/tls.yaml", "{{ genCA \"a\" 1 }}"), json!({"path": "chart"}), Unsupported::Feature),
        (("base/kustomization.yaml", "resources: [github.com/a/b]"), json!({"path": "prod"}), Unsupported::RemoteBase),
        (("base/kustomization.yaml", "helmCharts: [{name: a}]"), json!({"path": "prod"}), Unsupported::Feature),
    ] {
        let error = render(&repository(&[change]), source).err();
        assert!(matches!(&error, Some(Error::Unknown(unknown)) if unknown.what == what), "{error:?}");
    }
}

#[test]
fn a_failure_names_the_line_to_mend() {
    for (change, path, line) in [
        (("chart/templates/web.yaml", "kind: A\n{{- range until 9 }}\n#\n{{- end }}\na: b: c\n"), "chart", 5),
        (("chart/templates/web.yaml", "kind: A\na: {{ .Values.no.such }}\n"), "chart", 2),
        (("base/kustomization.yaml", "resources:\n- web.yaml\n- gone.yaml\n"), "prod", 3),
    ] {
        let Err(Error::Failed(failure)) = render(&repository(&[change]), json!({"path": path})) else {
            panic!("{change:?}")
        };
        assert_eq!((failure.file.as_deref(), failure.line), (Some(change.0), Some(line)));
    }
}

#[test]
fn runaway_input_meets_a_bound() {
    let doubling: String = (0..40).map(|step| format!("- {{op: copy, from: /spec, path: /spec/{step}}}\n")).collect();
    let patched = "resources: [../base]\npatches: [{path: patch.yaml, target: {kind: Deployment}}]";
    let own_dependency = "name: shop\nversion: 1.0.0\ndependencies: [{name: shop, repository: 'file://.'}]";
    for (changes, path) in [
        (&[("prod/patch.yaml", doubling.as_str()), ("prod/kustomization.yaml", patched)][..], "prod"),
        (&[("chart/templates/web.yaml", "{{ include .Template.Name . }}")], "chart"),
        (&[("chart/templates/web.yaml", "{{ range until 2000 }}\n---\nkind: A{{ end }}")], "chart"),
        (&[("chart/Chart.yaml", own_dependency)], "chart"),
    ] {
        assert!(
            matches!(render(&repository(changes), json!({"path": path})), Err(Error::Bound(_))),
            "{}",
            changes[0].0
        );
    }
}

#[test]
fn the_same_content_is_rendered_once() {
    let rendered = |changes| render(&repository(changes), json!({"path": "chart"})).unwrap();
    assert!(Rc::ptr_eq(&rendered(&[]), &rendered(&[])));
    assert_eq!(rendered(&[("chart/values.yaml", "replicas: 9")]).manifests[0].value["spec"]["replicas"], 9);
}

#[test]
fn setting_an_image_keeps_every_other_line() {
    let before = "# ours\nimages:\n  # pinned\n  - name: web\n    newName: shop/web\n    newTag: v1\n\n# base\nresources: [web.yaml]\n";
    let set = |text| {
        kustomize::set_images(&repository(&[("base/kustomization.yaml", text)]), "base", &["web=*:1.10", "db:v2"])
            .unwrap()
            .1
    };
    let images = "images:\n- name: db\n  newTag: v2\n- name: web\n  newName: shop/web\n  newTag: \"1.10\"\n";
    assert_eq!(set(before), format!("# ours\n  # pinned\n{images}\n# base\nresources: [web.yaml]\n"));
    assert_eq!(set("{images: [{name: web, newName: shop/web}]}"), images);
}

#[test]
fn only_files_that_are_rendered_are_members() {
    let files = repository(&[("app.yaml", "apiVersion: v1\nkind: Pod"), ("fragment.yaml", "metrics: []")]);
    let member = |name| {
        Layout::of(&files)
            .member(&files, name)
            .map(|member| (member.part, member.units.iter().map(|unit| unit.folder.clone()).collect::<String>()))
    };
    assert_eq!(member("base/web.yaml"), Some((Part::Resource, "prod".into())));
    assert_eq!(member("prod/patch.yaml"), Some((Part::Data, "prod".into())));
    assert_eq!(member("chart/templates/web.yaml"), Some((Part::Template, "chart".into())));
    assert_eq!(member("envs/prod/values.yaml"), Some((Part::Data, String::new())));
    assert_eq!([member("app.yaml"), member("fragment.yaml")], [None, None]);
}
