//! The terminal and containers as processes in a cluster.

use sai_core::action::Action;
use sai_core::simulator::{Settling, Simulator};
use sai_core::step::{Actor, Outcome};
use sai_core::world::World;
use sai_lang::json::Json;
use serde_json::{Value, json};

const WEB: &str = "
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 5
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: 'web:v1'}]}
  strategy: {canary: {steps: [{setWeight: 20}, {pause: {}}]}}
";
const COUNT: &str = "| jq -r .version | sort | uniq -c | awk '{print $2, $1}'";

struct Desk(Simulator);

impl Desk {
    fn new(world: Value) -> Desk {
        Desk(Simulator::new(World::new(&world).unwrap(), [("web.yaml".to_owned(), WEB.into())].into()))
    }

    /// With a fifth of the pods on v2.
    fn midway(world: Value) -> Desk {
        let mut desk = Desk::new(world);
        desk.ok("kubectl apply -f web.yaml; sleep 10; kubectl argo rollouts set image web web=web:v2; sleep 10");
        desk
    }

    fn run(&mut self, line: &str) -> Outcome {
        let mut outcome = self.0.act(Action::run(line)).outcome.unwrap();
        while self.0.is_waiting() && !self.0.is_following() {
            self.0.step().unwrap().returned.iter().for_each(|rest| outcome.extend(rest));
        }
        outcome
    }

    fn ok(&mut self, line: &str) -> String {
        let outcome = self.run(line);
        assert!(!outcome.fails, "{line}: {outcome:?}");
        outcome.printed
    }

    /// What the terminal prints meanwhile.
    fn settle(&mut self) -> String {
        let mut settling = Settling::new(self.0.now());
        std::iter::from_fn(|| settling.step(&mut self.0)).filter_map(|step| Some(step.returned?.printed)).collect()
    }

    fn pod(&mut self, name: &str, spec: Value) {
        let mut pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec});
        pod.set("spec.restartPolicy", "Never");
        self.ok(&format!("kubectl apply -f - <<'EOF'\n{pod}\nEOF"));
    }

    fn script(&mut self, script: &str) {
        self.pod("job", json!({"containers": [container("main", script)]}));
    }

    fn phase(&self, pod: &str) -> &str {
        self.0.cluster().store.find("Pod", "default", pod).unwrap().text("status.phase")
    }
}

fn container(name: &str, script: &str) -> Value {
    json!({"name": name, "image": "alpine:3", "command": ["sh", "-ec", script]})
}

#[test]
fn the_shell_and_the_editor_share_the_work_tree() {
    let mut desk = Desk::new(json!({}));
    desk.ok(
        "$ mkdir deploy\r\n$ mv web.yaml deploy && cd deploy\r\n$ sed -i s/v1\\'/v3\\'/ web.yaml; cp web.yaml /tmp/w",
    );
    assert_eq!(Vec::from_iter(desk.0.cluster().files.keys()), ["deploy/web.yaml"]);
    assert!(desk.0.cluster().files["deploy/web.yaml"].contains("web:v3"));
    desk.0.act(Action::Write { file: "deploy/note".into(), text: "가\n".into() });
    assert_eq!(desk.ok("cat note; kubectl apply -f web.yaml -f /tmp/w | wc -l"), "가\n4\n");
    let outcome = desk.run("for i in $(seq 300); do echo > f$i; done");
    assert!(outcome.fails && desk.0.cluster().files.len() == sai_core::limits::MAX_FILES);
}

#[test]
fn errors_and_hints_stay_out_of_a_pipe() {
    let mut desk = Desk::new(json!({}));
    let outcome =
        desk.run("kubectl get pod none 2>/dev/null | wc -l; kubectl get pod none > out; echo $?; nothing; echo $?");
    assert!(outcome.printed.starts_with("0\nError from server (NotFound)"), "{outcome:?}");
    assert!(
        outcome.printed.ends_with("1\nbash: nothing: command not found\n127\n")
            && !outcome.fails
            && !outcome.help.is_empty()
    );
    assert_eq!(&*desk.0.cluster().files["out"], "");
}

#[test]
fn what_follows_a_wait_is_a_step_that_its_line_caused() {
    let mut desk = Desk::new(json!({}));
    let entered = desk.0.act(Action::run("sleep 31 && kubectl apply -f web.yaml")).index;
    desk.0.act(Action::World(json!({"podStartSeconds": 3})));
    let mut rewound = desk.0.clone();
    let step = desk.0.step().unwrap();
    assert!(matches!(step.actor, Actor::Terminal { .. }) && step.causes()[0].step() == entered);
    assert_eq!((step.time.0, step.patches.len()), (31, 2));
    assert_eq!(rewound.step(), Some(step));
}

#[test]
fn a_line_without_an_end_streams_and_lets_the_cluster_settle() {
    let mut desk = Desk::new(json!({}));
    desk.ok("kubectl apply -f web.yaml; kubectl get pods -w | grep Running");
    assert_eq!(desk.settle().lines().count(), 5);
    assert!(desk.0.is_following() && desk.0.now().0 < 60);
    desk.ok("while true; do curl -s web; done");
    assert!(desk.0.is_settled());
    let stopped = std::iter::from_fn(|| desk.0.step()).last().unwrap();
    assert!(stopped.returned.unwrap().fails && !desk.0.is_waiting());
}

#[test]
fn a_hundred_requests_show_the_split_and_the_errors() {
    let mut desk = Desk::midway(json!({"images": {"web:v2": {"errorRate": 0.5}}}));
    assert_eq!(desk.ok(&format!("for i in $(seq 100); do curl -s web; done {COUNT}")), "v1 80\nv2 20\n");
    let failed =
        "for i in {1..100}; do curl -so /dev/null -w '%{http_code}\\n' web.default.svc:80/a; done | grep -c 500";
    assert_eq!(desk.ok(failed), "10\n");
    assert_eq!(desk.ok("curl -s web:81; echo $?; curl -s example.org; echo $?"), "7\n6\n");
}

#[test]
fn a_proxy_routes_by_weight_and_by_header() {
    let mut desk = Desk::new(json!({}));
    let side = |tag: &str| format!("kubectl run {tag} --image=web:{tag}; kubectl expose pod {tag} --port=80; ");
    desk.ok(&format!("{}{}sleep 5", side("v1"), side("v2")));
    let ingress = |name: &str, annotations: Value| {
        let path =
            json!({"path": "/", "pathType": "Prefix", "backend": {"service": {"name": name, "port": {"number": 80}}}});
        let spec = json!({"rules": [{"host": "shop.example.com", "http": {"paths": [path]}}]});
        json!({"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": name, "annotations": annotations}, "spec": spec})
    };
    let nginx = |name: &str| format!("nginx.ingress.kubernetes.io/{name}");
    let canary = json!({nginx("canary"): "true", nginx("canary-weight"): "30", nginx("canary-by-header"): "X-New"});
    let to = |host: &str, weight: u8| json!({"destination": {"host": host}, "weight": weight});
    let routes = json!([{"match": [{"headers": {"x-new": {"exact": "always"}}}], "route": [to("v2", 100)]}, {"route": [to("v1", 70), to("v2", 30)]}]);
    let mesh = json!({"apiVersion": "networking.istio.io/v1", "kind": "VirtualService", "metadata": {"name": "a"}, "spec": {"hosts": ["v1"], "http": routes}});
    let to = |name: &str, weight: u8| json!({"name": name, "port": 80, "weight": weight});
    let rules = json!([{"backendRefs": [to("v1", 70), to("v2", 30)]}, {"matches": [{"headers": [{"name": "x-new", "value": "always"}]}], "backendRefs": [to("v2", 1)]}]);
    let spec = json!({"hostnames": ["gate.example.com"], "rules": rules});
    let gateway = json!({"apiVersion": "gateway.networking.k8s.io/v1", "kind": "HTTPRoute", "metadata": {"name": "a"}, "spec": spec});
    for object in [ingress("v1", json!({})), ingress("v2", canary), mesh, gateway] {
        desk.ok(&format!("echo '{object}' | kubectl apply -f -"));
    }
    for target in ["shop.example.com", "-H 'Host: shop.example.com' localhost", "v1", "gate.example.com"] {
        assert_eq!(
            desk.ok(&format!("for i in $(seq 100); do curl -s {target}; done {COUNT}")),
            "v1 70\nv2 30\n",
            "{target}"
        );
        assert_eq!(
            desk.ok(&format!("for i in 1 2 3; do curl -sH 'X-New: always' {target}; done {COUNT}")),
            "v2 3\n",
            "{target}"
        );
    }
}

#[test]
fn a_port_forward_sticks_to_one_pod_until_that_goes() {
    for line in ["kubectl port-forward svc/web 8000:80", "kubectl port-forward svc/web 8000:80 &"] {
        let mut desk = Desk::midway(json!({}));
        let outcome = desk.run(line);
        assert!(
            outcome.printed.contains("127.0.0.1:8000 -> 8080")
                && outcome.help.contains("파드 하나")
                && !desk.0.is_waiting()
        );
        assert_eq!(desk.ok(&format!("for i in $(seq 20); do curl -s localhost:8000; done {COUNT}")), "v1 20\n");
        desk.ok("kubectl argo rollouts promote web");
        desk.settle();
        assert!(desk.0.now().0 < 600 && desk.run("curl localhost:8000").fails);
    }
    let mut desk = Desk::midway(json!({}));
    desk.ok("kubectl port-forward svc/web 8000:80 & sleep 1; curl localhost:8000 && kill $!");
    assert!(desk.run("curl localhost:8000").fails);
}

#[test]
fn an_install_line_is_already_done_and_touches_no_file() {
    let mut desk = Desk::new(json!({}));
    for line in [
        "brew install argoproj/tap/kubectl-argo-rollouts",
        "curl -LO https://github.com/argoproj/argo-rollouts/releases/latest/download/kubectl-argo-rollouts-linux-amd64",
        "chmod +x ./kubectl-argo-rollouts-linux-amd64",
        "sudo mv ./kubectl-argo-rollouts-linux-amd64 /usr/local/bin/kubectl-argo-rollouts",
        "sudo install -m 555 argocd-linux-amd64 /usr/local/bin/argocd && rm argocd-linux-amd64",
        "helm repo add argo https://argoproj.github.io/argo-helm",
        "helm upgrade --install cd argo/argo-cd -n argocd",
        "kind create cluster --name demo",
    ] {
        let outcome = desk.run(line);
        assert!(!outcome.fails && outcome.printed.is_empty() && outcome.help.contains("이미"), "{line}: {outcome:?}");
    }
    assert!(desk.run("helm install db bitnami/redis").fails && desk.run("chmod +x none.sh").fails);
    assert_eq!(desk.0.cluster().files.len(), 1);
}

#[test]
fn a_container_acts_on_the_cluster_once_and_waits_for_it() {
    let mut desk = Desk::midway(json!({}));
    desk.script(
        "kubectl create configmap once; sleep 5; kubectl argo rollouts promote web
        kubectl argo rollouts status web > /dev/null; curl -sf web | grep v2",
    );
    desk.settle();
    assert_eq!(desk.phase("job"), "Succeeded");
    assert!(desk.ok("kubectl logs job").ends_with("{\"version\":\"v2\"}\n"));
    assert_eq!(desk.0.cluster().assumptions().count(), 0);
}

#[test]
fn a_container_has_a_clone_of_its_own() {
    let mut desk = Desk::new(json!({}));
    desk.ok("git add . && git commit -m first && git push");
    desk.script(
        "git clone https://git.example.com/shop.git; cd shop; sed -i s/web:v1/web:v9/ web.yaml
        git config user.name ci; git config user.email ci@example.com; git commit -am tag; git push",
    );
    desk.settle();
    let log = desk.ok("kubectl logs job");
    assert_eq!(desk.phase("job"), "Succeeded", "{log}");
    assert_eq!(desk.ok("grep -c v9 web.yaml; git pull > /dev/null 2>&1; grep -c v9 web.yaml"), "0\n1\n");
}

#[test]
fn what_the_simulator_lacks_is_no_verdict_on_a_container() {
    let mut desk = Desk::new(json!({}));
    desk.script(
        "curl https://example.org; git clone https://example.org/a.git; git push; kubectl get pods --unheard-of",
    );
    desk.settle();
    assert_eq!((desk.phase("job"), desk.0.cluster().questions().len()), ("Running", 1));
    desk.0.act(Action::World(json!({"programs": {"job/main": {"exitCodes": [3]}}})));
    desk.settle();
    assert_eq!(desk.phase("job"), "Failed");
}

#[test]
fn containers_share_a_volume_and_no_other_file() {
    let mut desk = Desk::new(json!({}));
    desk.ok("kubectl create secret generic db --from-literal=user=sa; kubectl create configmap app --from-literal=mode=fast");
    let mut containers = [
        container(
            "reader",
            "until [ -f /data/done ]; do sleep 1; done; test ! -e /tmp/own; cat /data/done /conf/mode; echo $A$DB_user",
        ),
        container("writer", "touch /tmp/own; sleep 400; echo yes > /data/done"),
    ];
    for container in &mut containers {
        container["volumeMounts"] =
            json!([{"name": "data", "mountPath": "/data"}, {"name": "conf", "mountPath": "/conf"}]);
        container["env"] = json!([{"name": "A", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}]);
        container["envFrom"] = json!([{"prefix": "DB_", "secretRef": {"name": "db"}}]);
    }
    let volumes = json!([{"name": "data", "emptyDir": {}}, {"name": "conf", "configMap": {"name": "app"}}]);
    desk.pod("pair", json!({"containers": containers, "volumes": volumes}));
    desk.settle();
    assert_eq!(desk.ok("kubectl logs pair -c reader"), "yes\nfastpairsa\n");
    assert_eq!(desk.phase("pair"), "Succeeded");
}

#[test]
fn an_entry_for_one_template_wins_over_one_by_name() {
    let programs = json!({"check": {"exitCodes": [1]}, "a/check": {"exitCodes": [0]}, "b/main": {"exitCodes": [0]}});
    let mut desk = Desk::new(json!({"programs": programs}));
    desk.pod("a", json!({"containers": [container("main", "check")]}));
    for name in ["b", "c"] {
        desk.pod(name, json!({"containers": [{"name": "main", "image": "tools:1", "command": ["check"]}]}));
    }
    desk.settle();
    assert_eq!(["a", "b", "c"].map(|name| desk.phase(name)), ["Succeeded", "Succeeded", "Failed"]);
}

#[test]
fn a_read_only_root_refuses_a_scratch_file() {
    let mut desk = Desk::new(json!({}));
    let mut main = container("main", "echo a > /tmp/a");
    main["securityContext"] = json!({"readOnlyRootFilesystem": true});
    desk.pod("job", json!({"containers": [main]}));
    desk.settle();
    assert!(desk.phase("job") == "Failed" && desk.ok("kubectl logs job").contains("Read-only file system"));
}

#[test]
fn the_controllers_answer_each_command_of_a_line_or_a_script_before_the_next() {
    let script = "kubectl create deployment api --image=api:v1; kubectl set image deployment/api api=api:v2
        kubectl get replicasets -l app=api -o name | wc -l | grep 2";
    let mut desk = Desk::new(json!({}));
    desk.0.act(Action::run(script));
    assert!(desk.0.is_catching_up() && !desk.0.is_following());
    assert!(desk.settle().ends_with("image updated\n2\n"));
    let mut desk = Desk::new(json!({}));
    desk.script(script);
    desk.settle();
    assert_eq!(desk.phase("job"), "Succeeded");
    desk.ok("for i in $(seq 300); do kubectl create configmap c$i; done");
    assert!(desk.0.steps_taken() < 600);
}

#[test]
fn the_output_that_a_tutorial_shows_between_its_prompts_is_not_run() {
    let mut desk = Desk::new(json!({}));
    let outcome = desk.run(
        "$ echo one \\\n  two\nForwarding from 127.0.0.1:8080 -> 80\nit doesn't end\n\n$ cat <<EOF\nNAME\n$ kept\nEOF\necho last",
    );
    assert_eq!((outcome.printed.as_str(), outcome.fails), ("one two\nNAME\n$ kept\nlast\n", false));
    assert!(outcome.help.contains("2줄") && desk.0.cluster().files.len() == 1);
    assert!(desk.run("echo one\nNAME").fails);
}

#[test]
fn the_terminal_has_what_a_desk_has() {
    let mut desk = Desk::new(json!({}));
    assert_eq!(desk.ok(r"echo -e '\e[32mok\033[0m'; TZ=Asia/Seoul date '+%H %Z'"), "ok\n09 KST\n");
    let line = "mkdir base; cd base; vim app.yaml";
    desk.ok(line);
    assert_eq!(sai_core::command::file_to_open(line, desk.0.cluster()).as_deref(), Some("base/app.yaml"));
    assert_eq!(desk.ok("cd; tree"), ".\n├── base\n│   └── app.yaml\n└── web.yaml\n\n2 directories, 2 files\n");
    assert!(desk.run("vi base").fails && desk.run("read -p 'go on? ' answer").fails);
    assert!(desk.run("source <(kubectl completion bash); complete -F __start_kubectl k").help.contains("Tab"));
}

#[test]
fn curl_shows_and_saves_what_it_is_asked_to() {
    let mut desk = Desk::midway(json!({}));
    let printed = desk.ok("curl -svO -H 'X-New: 1' web/color; cat color");
    assert!(printed.starts_with("> GET /color HTTP/1.1\n> Host: web\n> X-New: 1\n"), "{printed}");
    assert!(printed.contains("< HTTP/1.1 200 OK\n") && printed.ends_with("\"}\n"), "{printed}");
}

#[test]
fn the_plugins_status_prints_each_state_on_a_line_of_its_own() {
    let mut desk = Desk::new(json!({}));
    desk.ok("kubectl apply -f web.yaml; sleep 10");
    let line = "kubectl argo rollouts set image web web=web:v2; kubectl argo rollouts status web --timeout 20s";
    let printed = desk.run(line).printed;
    assert!(printed.starts_with("rollout \"web\" image updated\nProgressing - "), "{printed}");
    assert!(
        printed.ends_with("\nPaused - CanaryPauseStep\nError: Rollout status watch exceeded timeout\n"),
        "{printed}"
    );
}
