title: DAG의 판정
lessons: [depends-and-when]
draw:
  a: [pass, fail]
  b: [pass, fail]
  depends: [a && b, a || b, a.Failed, a.Failed || b.Failed, a && b.Failed, (a || a.Failed) && b, a.Succeeded && (b || b.Failed)]
  c: [pass, pass, fail]
---
ask: 태스크 `c`와 워크플로는 각각 어떤 상태로 끝날까요?
show: [job.yaml]
choices:
- {is: Succeeded Succeeded, say: "c는 Succeeded, 워크플로는 Succeeded"}
- {is: Succeeded Failed, say: "c는 Succeeded, 워크플로는 Failed"}
- {is: Failed Failed, say: "c는 Failed, 워크플로는 Failed"}
- {is: Omitted Succeeded, say: "c는 Omitted, 워크플로는 Succeeded"}
- {is: Omitted Failed, say: "c는 Omitted, 워크플로는 Failed"}
read: kubectl get workflow job -o json | jq -r '.status | (.nodes[] | select(.displayName == "c").phase) + " " + .phase'
why: "`depends`가 거짓이면 `c`는 Omitted입니다. 이름만 적은 `a`는 실패했을 때 거짓입니다. DAG의 결과는 뒤에 아무도 없는 태스크들이 정하고, 그중 하나라도 실패하면 Failed입니다. `depends`에 나오지 않는 태스크도 여기에 듭니다. Omitted인 태스크는 앞 태스크의 실패를 이어받습니다."
play:
  scenario: 1
  files:
    job.yaml: |
      apiVersion: argoproj.io/v1alpha1
      kind: Workflow
      metadata: {name: job}
      spec:
        entrypoint: main
        templates:
        - name: main
          dag:
            tasks:
            - {name: a, template: ${a}}
            - {name: b, template: ${b}}
            - {name: c, template: ${c}, depends: "${depends}"}
        - name: pass
          container: {image: "busybox:1.36", command: [sh, -c, exit 0]}
        - name: fail
          container: {image: "busybox:1.36", command: [sh, -c, exit 1]}
  steps:
  - run: kubectl create -f job.yaml
  - settle: true
