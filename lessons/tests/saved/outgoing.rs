//! What a link holds, and what it never does.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sai_core::action::Action;
use sai_core::timeline::Work;
use sai_lang::json::Json;
use sai_lessons::link;
use sai_lessons::saved::Outgoing;
use serde_json::json;

use crate::replay::START;
use crate::{played, restored, run, text_of, wait, write};

const VALUE: &str = "hunter2-Zq9";
const HEAD: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n";
const CONFIG_MAP: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: payroll}, data: {host: intranet}}";

fn assert_blanked(work: &Work, case: &str) {
    let outgoing = Outgoing::of(work, true);
    let sent = text_of(&outgoing.work);
    assert!(!sent.contains(VALUE) && !sent.contains(&STANDARD.encode(VALUE)), "{case}\n{sent}");
    assert!(outgoing.blanked_values > 0, "{case}");
}

#[test]
fn a_link_opens_on_the_senders_step_with_one_branch() {
    let mut work = played(START);
    write(&mut work, "other.yaml", "# 다른 분기의 글");
    work.timeline.seek(3);
    run(&mut work, "kubectl scale replicaset web --replicas=3");
    wait(&mut work, 9);
    work.set_text("web.yaml", "# 쓰다 만 글".to_owned());
    for position in 0..=work.timeline.steps().len() {
        work.timeline.seek(position);
        work.after_run = false;
        let outgoing = Outgoing::of(&work, false);
        assert!(!text_of(&outgoing.work).contains("다른 분기") && !outgoing.work.is_abridged);
        assert_eq!(
            (&outgoing.files[..], outgoing.commands, outgoing.blanked_values),
            (&["web.yaml".to_owned()][..], 2, 0)
        );
        let back = restored(&outgoing.work);
        let timeline = &back.work.timeline;
        assert_eq!((timeline.branches().len(), timeline.position(), &back.trouble), (1, position, &None));
        assert_eq!(
            (timeline.steps(), back.work.drafts(), back.work.after_run),
            (work.timeline.steps(), work.drafts(), false)
        );
    }
}

#[test]
fn a_file_that_is_deleted_or_not_there_yet_stays_behind() {
    let mut work = played(START);
    let before = work.timeline.position();
    write(&mut work, "company.yaml", CONFIG_MAP);
    run(&mut work, "kubectl get pods");
    work.act(Action::Remove { file: "company.yaml".to_owned() });
    let deleted = work.timeline.position();
    write(&mut work, "company.yaml", "# 같은 이름의 새 파일");
    for position in [before, deleted, deleted + 1] {
        work.timeline.seek(position);
        let outgoing = Outgoing::of(&work, true);
        assert!(!text_of(&outgoing.work).contains("payroll") && outgoing.used_deleted_files.is_empty());
        assert_eq!(text_of(&outgoing.work).contains("company"), position > deleted);
        let back = restored(&outgoing.work);
        assert_eq!(
            (back.work.timeline.position(), back.work.file_names(), back.trouble),
            (position, work.file_names(), None)
        );
    }
}

#[test]
fn text_that_was_overwritten_unread_or_is_written_after_the_cursor_stays_behind() {
    let mut work = played(START);
    let (start, manifest) =
        (work.timeline.position(), work.text_of("web.yaml").unwrap().replace("replicas: 2", "replicas: 3"));
    write(&mut work, "web.yaml", CONFIG_MAP);
    run(&mut work, "kubectl get pods");
    write(&mut work, "web.yaml", &manifest);
    run(&mut work, "kubectl apply -f web.yaml");
    write(&mut work, "web.yaml", "# 적용한 뒤의 글");
    for (position, replicas) in [(work.timeline.position(), 3), (start, 2)] {
        work.timeline.seek(position);
        let outgoing = Outgoing::of(&work, false);
        assert!(!text_of(&outgoing.work).contains("payroll"));
        let back = restored(&outgoing.work);
        let set = back.work.timeline.cluster().store.of_kind("ReplicaSet").next().unwrap();
        assert_eq!((set.int("spec.replicas"), back.trouble), (Some(replicas), None));
        assert_eq!(back.work.text_of("web.yaml"), work.text_of("web.yaml"));
    }
}

#[test]
fn a_line_stays_behind_only_if_a_file_that_it_really_wrote_is_gone() {
    for (lines, goes) in [
        (vec!["mkdir deploy && cd deploy", "echo payroll > notes.txt"], true),
        (vec!["echo 'payroll > 3'"], true),
        (vec!["cat <<EOF\npayroll: result[0] > 0.9\nEOF"], true),
        (vec!["mkdir deploy && cd deploy", "echo payroll > notes.txt", "rm notes.txt"], false),
        (vec!["echo payroll > notes.txt; rm notes.txt"], false),
        (vec!["echo payroll > notes.txt; rm *.txt"], false),
        (vec!["mkdir old; echo payroll > old/notes.txt; rm -r old"], false),
    ] {
        let mut work = played(START);
        for line in &lines {
            work.act(Action::run(line));
        }
        let sent = Outgoing::of(&work, false).work;
        assert_eq!(text_of(&sent).contains("링크에 담지 않았습니다"), !goes, "{lines:?}");
        assert_eq!(text_of(&sent).contains("payroll"), goes, "{lines:?}");
    }
}

#[test]
fn a_deleted_file_that_the_run_used_goes_only_on_request() {
    let mut work = played(START);
    write(&mut work, "company.yaml", CONFIG_MAP);
    run(&mut work, "kubectl apply -f company.yaml");
    for file in ["company.yaml", "web.yaml"] {
        work.act(Action::Remove { file: file.to_owned() });
    }
    for with_deleted in [false, true] {
        let outgoing = Outgoing::of(&work, with_deleted);
        assert_eq!(outgoing.used_deleted_files, ["company.yaml"]);
        assert_eq!(
            (outgoing.work.is_abridged, outgoing.deleted_files.len()),
            (!with_deleted, 1 + usize::from(with_deleted))
        );
        assert_eq!(text_of(&outgoing.work).contains("company"), with_deleted);
        let back = restored(&outgoing.work);
        let store = &back.work.timeline.cluster().store;
        assert_eq!((store.of_kind("Pod").count(), store.of_kind("ConfigMap").count()), (2, usize::from(with_deleted)));
        assert!(back.trouble.is_none() && back.work.file_names().is_empty());
    }
}

#[test]
fn a_secret_is_blanked_however_it_is_written() {
    let encoded = STANDARD.encode(VALUE);
    let object = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "db"}, "stringData": {"pw": VALUE}});
    let applied =
        json!({"name": "db", "annotations": {"kubectl.kubernetes.io/last-applied-configuration": object.to_string()}});
    let indented = format!("{HEAD}data:\n  pw: {encoded}").replace('\n', "\n      ");
    for text in [
        format!("{HEAD}data:\n  pw: {encoded} # {VALUE}\n"),
        format!("a: 1\n---\n{HEAD}stringData:\n  config: |\n    user=app\n    password={VALUE}\n---\nb: 2\n"),
        format!("{HEAD}stringData:\n  pw: {VALUE}\n  pw: other\n"),
        format!("{HEAD}data:\npw: {VALUE}\n"),
        format!("{HEAD}data:\n\tpw: {encoded}\n"),
        format!("{HEAD}data:\n  pw: {{{{ \"{VALUE}\" | b64enc }}}}\n"),
        format!("# kind: Secret\n# data:\n#   pw: {encoded}\nkind: Service\n"),
        format!("kind: \"secret\"\ndata: {{pw: {encoded}}}\n"),
        format!("stringData: {{pw: {VALUE}}}\n"),
        format!("x: &pw {VALUE}\ny:\n  kind: Secret\n  stringData: {{pw: *pw}}\n"),
        format!("kind: Workflow\nspec:\n  resource:\n    manifest: |\n      {indented}\n"),
        format!("secretGenerator:\n- name: db\n  literals: [pw={VALUE}]\n"),
        format!("#!/bin/sh\nkubectl create secret generic db \\\n  --from-literal=pw={VALUE}\n"),
        format!("kind: SecretList\nitems:\n- data: {{pw: {encoded}}}\n"),
        format!("{HEAD}stringData: {{pw: {VALUE}}}\n").replace('\n', "\r\n"),
        serde_json::to_string_pretty(&json!({"kind": "List", "items": [object]})).unwrap(),
        json!({"kind": "Secret", "metadata": applied, "data": {"pw": "bmV3"}}).to_string(),
    ] {
        let mut drafted = played(START);
        drafted.set_text("secret.yaml", text.clone());
        assert_blanked(&drafted, &text);
        let mut overwritten = played(START);
        write(&mut overwritten, "web.yaml", &text);
        overwritten.act(Action::run("kubectl apply -f web.yaml"));
        write(&mut overwritten, "web.yaml", "# 비웠습니다");
        assert_blanked(&overwritten, &text);
    }
}

#[test]
fn a_secret_is_blanked_in_commands() {
    let encoded = STANDARD.encode(VALUE);
    for line in [
        format!("kubectl create secret generic db --from-literal=pw={VALUE}"),
        format!("kubectl create secret generic db --from-literal 'pw=two {VALUE}'"),
        format!("kubectl create secret docker-registry r --docker-password \"a {VALUE}\""),
        format!("argocd login cd --password={VALUE}"),
        format!(r#"kubectl patch secret db -p '{{"stringData":{{"pw":"{VALUE}"}}}}'"#),
        format!(r#"kubectl patch secret/db --type=merge --patch='{{"data":{{"pw":"{encoded}"}}}}'"#),
        format!(r#"kubectl patch secret db -p'{{"data":{{"pw":"{encoded}"}}}}'"#),
        format!(r#"kubectl patch secrets db --type json -p '[{{"op":"add","path":"/data/pw","value":"{encoded}"}}]'"#),
        format!(r#"kubectl patch secret db -p '{{"data":{{"pw":"{encoded}""#),
        format!("echo '{{kind: Secret, data: {{pw: {encoded}}}}}' | kubectl apply -f -"),
    ] {
        let mut work = played(START);
        work.act(Action::run(&line));
        assert_blanked(&work, &line);
    }
    let mut work = played(START);
    write(&mut work, "patch.yaml", &format!("data: {{pw: {encoded}}}"));
    work.act(Action::run("kubectl patch secret db --patch-file patch.yaml"));
    assert_blanked(&work, "a patch file");
}

#[test]
fn a_value_is_blanked_wherever_else_it_was_typed_even_once_its_secret_is_gone() {
    let mut work = played(START);
    let start = work.timeline.position();
    write(&mut work, "secret.yaml", &format!("{HEAD}data: {{pw: {}}}", STANDARD.encode(VALUE)));
    work.timeline.seek(start);
    work.act(Action::run(&format!("echo -n {VALUE} | base64")));
    write(&mut work, "notes.txt", &format!("비밀번호는{VALUE}입니다. postgres://app:{VALUE}@db"));
    work.act(Action::World(json!({"images": {VALUE: {"errorRate": 0.5}}})));
    work.timeline.set_title(VALUE);
    assert_blanked(&work, "on another branch");
}

#[test]
fn a_blanked_run_still_plays_and_its_commands_follow_the_new_commit_ids() {
    let mut work = played(START);
    let secret = format!("{HEAD}data: {{pw: {}}}\nstringData: {{user: web, port: '2'}}\n", STANDARD.encode(VALUE));
    write(&mut work, "secret.yaml", &secret);
    for line in ["kubectl apply -f secret.yaml", "git add .", "git commit -m first"] {
        run(&mut work, line);
    }
    write(&mut work, "notes.txt", "second");
    run(&mut work, "git add .");
    run(&mut work, "git commit -m second");
    let id = work.timeline.cluster().git.head().unwrap().short_id().to_owned();
    run(&mut work, &format!("git revert --no-edit {id}"));

    let outgoing = Outgoing::of(&work, true);
    let back = restored(&outgoing.work).work;
    assert!(back.timeline.steps().iter().filter_map(|step| step.outcome.as_ref()).all(|outcome| !outcome.fails));
    assert_eq!((back.file_names(), back.text_of("web.yaml")), (work.file_names(), work.text_of("web.yaml")));
    let secret = back.timeline.cluster().store.of_kind("Secret").next().unwrap();
    assert_eq!((secret.text("data.pw"), outgoing.blanked_values), (STANDARD.encode("redacted-1").as_str(), 3));
}

#[test]
fn a_manifest_that_only_refers_to_a_secret_keeps_its_values() {
    let mut work = played(START);
    let text = "# 주석\nenv: [{name: A, valueFrom: {secretKeyRef: {name: db, key: pw}}}]\n";
    write(&mut work, "a.yaml", text);
    write(&mut work, "b.yaml", "certificateRefs: [{kind: Secret, name: certificate}]\n");
    work.act(Action::run("kubectl get secret db -o jsonpath='{.data.pw}'"));
    let back = restored(&Outgoing::of(&work, false).work).work;
    assert!(back.text_of("a.yaml") == Some(text) && back.text_of("b.yaml").unwrap().contains("name: certificate"));
    assert_eq!(back.timeline.steps().last().unwrap().action(), work.timeline.steps().last().unwrap().action());
}

#[test]
fn a_link_names_no_path_query_or_login() {
    for (address, base) in [
        ("file:///C:/Users/%EA%B9%80/sai.html#/sandbox", ""),
        ("content://downloads/sai.html", ""),
        ("https://example.com/sai/?token=1#/sandbox?x", "https://example.com/sai/"),
        ("http://kim:pw@10.0.0.1:8080/a@b/#/sandbox", "http://10.0.0.1:8080/a@b/"),
    ] {
        assert_eq!(link::base(address), base);
    }
}

#[test]
fn a_private_key_is_blanked_wherever_it_stands() {
    let body = "TUlJRXZRSUJBREFOQmdrcWhraUc5dzBCQVFFRkFB";
    let key = format!("-----BEGIN RSA PRIVATE KEY-----\n{body}\n-----END RSA PRIVATE KEY-----\n");
    let certificate = "-----BEGIN CERTIFICATE-----\nY2VydA==\n-----END CERTIFICATE-----\n";
    for text in [
        format!("{HEAD}stringData:\n  tls.crt: |\n{certificate}  tls.key: |\n{key}  pw: {VALUE}\n"),
        format!("kind: ConfigMap\ndata:\n  id: |\n    {}", key.replace('\n', "\n    ")),
        json!({"private_key": key}).to_string(),
        format!("-----BEGIN OPENSSH PRIVATE KEY-----\r\n{body}\r\n"),
    ] {
        let mut work = played(START);
        work.set_text("a.yaml", format!("{text}\n---\nkind: Kept\n"));
        assert_blanked(&work, &text);
        let sent = text_of(&Outgoing::of(&work, false).work);
        assert!(!sent.contains(body) && sent.contains("kind: Kept"), "{sent}");
    }
}

#[test]
fn a_variable_whose_name_says_so_is_blanked() {
    for text in [
        format!("env:\n- name: DB_PASSWORD\n  value: {VALUE}\n- name: URL\n  value: app:{VALUE}@db\n"),
        format!("env:\n- value: |\n    {VALUE}\n  name: apiToken\n"),
        format!("a: 1\n# - name: PGPASSWORD\n#   value: '{VALUE}'\n"),
        format!("{{{{- if .Values.db }}}}\nenv:\n\t- name: SECRET_KEY_BASE\n\t  value: \"{VALUE}\"\n"),
        format!("manifest: |\n  env: [{{name: API_KEY, value: {VALUE}}}]\n"),
    ] {
        let mut work = played(START);
        work.set_text("a.yaml", text.clone());
        assert_blanked(&work, &text);
    }
    for line in [
        format!("kubectl set env deploy/web DB_PASSWORD={VALUE}"),
        format!(r#"kubectl patch rs web -p '{{"env":[{{"name":"TOKEN","value":"{VALUE}"}}]}}'"#),
    ] {
        let mut work = played(START);
        work.act(Action::run(&line));
        assert_blanked(&work, &line);
    }
    let mut work = played(START);
    let harmless = "# 주석\nenv:\n- {name: TOKEN_URL, value: auth}\n- {name: MONKEY, value: banana}\n\
        - {name: TOKEN, value: '{{inputs.parameters.key}}'}\nparameters: [{name: key, value: color}]\n";
    work.set_text("a.yaml", harmless.to_owned());
    assert_eq!(restored(&Outgoing::of(&work, false).work).work.text_of("a.yaml"), Some(harmless));
}

#[test]
fn the_files_that_a_secret_is_made_from_are_blanked() {
    let lines = format!("# 이전 값 {VALUE}0\nexport PW=\"{VALUE}\"\nLONG='first\nsecond-{VALUE}=a'\n");
    let whole = format!("{VALUE}\n");
    for (file, text, naming) in [
        (".env", &lines, ""),
        ("app/.env.local", &lines, ""),
        ("app/db.txt", &lines, "secretGenerator: [{name: db, envs: [db.txt]}]"),
        ("app/pw", &whole, "secretGenerator: [{name: db, files: [password=./pw]}]"),
        ("db.txt", &lines, "kubectl create secret generic db --from-env-file db.txt"),
        ("keys/pw", &whole, "kubectl create secret generic db --from-file=keys/"),
        ("tls.key", &whole, "kubectl -n a create secret tls web --cert=tls.crt --key=tls.key"),
    ] {
        let mut work = played(START);
        write(&mut work, file, text);
        write(&mut work, "notes.txt", &format!("비밀번호: {VALUE}"));
        match naming.starts_with("kubectl") {
            true => drop(work.act(Action::run(naming))),
            false => work.set_text("app/kustomization.yaml", naming.to_owned()),
        }
        assert_blanked(&work, file);
    }
    let mut work = played(START);
    write(&mut work, "app.conf", "color=blue");
    work.act(Action::run("kubectl create configmap app --from-file=app.conf"));
    assert_eq!(Outgoing::of(&work, false).blanked_values, 0);
}

#[test]
fn a_value_that_a_shell_line_gives_a_secret_is_blanked() {
    let encoded = STANDARD.encode(VALUE);
    let with = |data: &str| format!("{HEAD}{data}\nEOF");
    for lines in [
        vec![format!("kubectl apply -f - <<EOF\n{}", with(&format!("stringData: {{a: {VALUE}}}")))],
        vec![
            format!("cat <<'EOF' > db.yaml\n{}", with(&format!("data:\n  a: {encoded}"))),
            "kubectl apply -f db.yaml".into(),
        ],
        vec![format!("x={VALUE}; y=$x"), format!("cat <<EOF | kubectl apply -f -\n{}", with("stringData:\n  a: ${y}"))],
        vec![format!("export X='{VALUE}'; kubectl create secret generic db \\\n  --from-literal=a=$X")],
        vec![format!("kubectl create secret generic db --from-literal=a=$(echo -n {VALUE} | base64)")],
        vec![format!("kubectl apply -f - <<EOF\n{}", with(&format!("data:\n  a: $(echo -n {VALUE} | base64)")))],
        vec![format!("echo -n {VALUE} > a.txt"), "kubectl create secret generic db --from-file=a.txt".into()],
        vec![format!("printf %s {VALUE} | kubectl create secret generic db --from-file=a=/dev/stdin")],
        vec![format!("cat > .env <<EOF\nA={VALUE}\nEOF")],
        vec![
            format!("cat > db.yaml <<EOF\n{}", with("stringData: {a: CHANGE}")),
            format!("sed -i s/CHANGE/{VALUE}/ db.yaml"),
        ],
        vec![format!("db_password={VALUE}")],
        vec![format!("export A=1 B= TOKEN={VALUE}")],
        vec![format!("export A TOKEN={VALUE}")],
        vec![format!("declare -x TOKEN={VALUE}")],
        vec![format!("A='b c' TOKEN={VALUE} echo done")],
        vec![format!("echo a | TOKEN={VALUE} cat")],
        vec![format!("env -i A=1 TOKEN={VALUE} true")],
        vec![format!("if false; then true; else TOKEN={VALUE}; fi")],
        vec![format!("curl -H 'Authorization: Bearer {VALUE}' web")],
        vec![format!("curl -u me:{VALUE} web")],
    ] {
        let mut work = played(START);
        for line in &lines {
            work.act(Action::run(line));
        }
        assert_blanked(&work, &lines.join("\n"));
    }
}

#[test]
fn a_here_document_with_a_secret_still_runs_once_it_is_blanked() {
    let mut work = played(START);
    work.act(Action::run(&format!(
        "A=1; cat <<EOF | kubectl apply -f -\n{HEAD}stringData: {{a: {VALUE}}}\n---\n{CONFIG_MAP}\nEOF\necho $A"
    )));
    let back = restored(&Outgoing::of(&work, true).work).work;
    let store = &back.timeline.cluster().store;
    assert_eq!(store.find("Secret", "default", "db").unwrap().text("data.a"), STANDARD.encode("redacted-1"));
    assert!(store.find("ConfigMap", "default", "payroll").is_some());
}

#[test]
fn a_file_that_the_shell_made_and_removed_stays_behind() {
    let mut work = played(START);
    work.act(Action::run(&format!("cat > company.yaml <<EOF\n{CONFIG_MAP}\nEOF")));
    work.act(Action::run("rm company.yaml"));
    assert!(!text_of(&Outgoing::of(&work, false).work).contains("intranet"));
}
