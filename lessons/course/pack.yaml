pack: 1
id: sai
title: 선언과 동작 사이
publicImages:
  web:v1: argoproj/rollouts-demo:blue
  web:v2: argoproj/rollouts-demo:yellow
  web:v3: argoproj/rollouts-demo:green
prepare: |
  연습용 클러스터에 레슨에서 쓰는 컨트롤러와 명령줄 도구를 먼저 설치합니다. 설치 방법은
  [Argo Rollouts](https://argoproj.github.io/argo-rollouts/installation/),
  [Argo Workflows](https://argo-workflows.readthedocs.io/en/latest/quick-start/),
  [Argo CD](https://argo-cd.readthedocs.io/en/stable/getting_started/) 문서에 있습니다.
  워크플로는 실행 권한이 준비된 네임스페이스에서 돌립니다. 문서대로 설치했다면 `argo` 네임스페이스입니다.
chapters:
- title: 선언과 동작
  lessons:
  - {id: no-controller, class: true, minutes: 8, title: 컨트롤러가 없으면, about: 선언만 저장된 클러스터에서 컨트롤러를 하나씩 켭니다.}
  - {id: reconcile-loop, minutes: 7, title: 조정을 한 번씩, about: 롤아웃이 파드가 되기까지 누가 무엇을 만드는지 따라갑니다.}
  - {id: who-objects, minutes: 8, title: 실수는 누가 잡는가, about: 세 가지 실수가 각각 어디에서 걸리는지 보고 고칩니다.}
- title: 카나리 가중치
  lessons:
  - {id: canary-steps, class: true, minutes: 7, title: 카나리의 단계, about: "가중치를 올리고, 일시 정지하고, 승격하며 새 버전을 배포합니다."}
  - {id: weight-is-pods, class: true, minutes: 8, title: 가중치와 파드 수, about: 라우터 없이 적은 가중치가 실제로 몇 퍼센트인지 잽니다.}
  - {id: weight-is-traffic, minutes: 10, title: 가중치와 라우터, about: "NGINX, Istio, Gateway API에 같은 가중치를 줍니다."}
- title: 분석
  lessons:
  - {id: analysis-decides, minutes: 8, title: 판정은 분석이 한다, about: 분석 없이 배포해 보고 Job으로 판정하는 분석을 붙입니다.}
  - {id: failure-limit, class: true, minutes: 7, title: 몇 번째 실패에 중단되는가, about: "interval, count, failureLimit의 뜻을 측정값으로 확인합니다."}
  - {id: unfiltered-query, class: true, minutes: 10, title: 무엇을 재는 쿼리인가, about: 쿼리가 잰 오류율을 카나리의 실제 오류율과 비교합니다.}
  - {id: empty-and-nan, minutes: 10, title: 빈 결과와 NaN, about: 흔히 쓰는 오류율 쿼리를 멀쩡한 버전에 돌려 봅니다.}
  - {id: small-sample, class: true, minutes: 10, title: 표본이 적을 때, about: 요청이 몇 건뿐인 서비스에 최소 표본 조건을 겁니다.}
- title: 자동 롤백 이후
  lessons:
  - {id: rollback-keeps-template, class: true, minutes: 8, title: 자동 롤백이 남기는 것, about: 자동 롤백이 끝난 뒤의 선언과 트래픽을 비교합니다.}
  - {id: next-change-ships-it, minutes: 6, title: 자동 롤백 뒤의 첫 변경, about: 자동 롤백 뒤에 상관없는 설정 하나를 고쳐 봅니다.}
  - {id: synced-but-degraded, class: true, minutes: 9, title: GitOps와 자동 롤백, about: "저장소, 선언, 트래픽을 되돌리는 커밋으로 맞춥니다."}
  - {id: rollback-loop, minutes: 9, title: 끝나지 않는 롤백, about: undo와 자가 치유가 맞물린 고리를 끊습니다.}
  - {id: judge-by-stable-rs, class: true, minutes: 10, title: 배포가 끝났다는 조건, about: 배포 완료를 판정하는 조건을 쓰고 네 가지 실행으로 시험합니다.}
- title: 배포 전략
  lessons:
  - {id: blue-green, minutes: 10, title: 블루그린, about: 미리 보고 승격한 뒤 되돌아가는 데 걸리는 시간을 잽니다.}
  - {id: choose-a-strategy, class: true, minutes: 10, title: 전략 고르기, about: 카나리와 블루그린을 나란히 재고 서비스에 맞게 고릅니다.}
- title: 워크플로
  lessons:
  - {id: first-workflow, minutes: 7, title: 첫 워크플로, about: steps와 dag로 컨테이너를 돌리고 결과를 넘깁니다.}
  - {id: retry-limit, class: true, minutes: 7, title: limit이 세는 것, about: 계속 실패하는 작업에 파드가 몇 개 뜨는지 셉니다.}
  - {id: timeout-budget, minutes: 9, title: 타임아웃 예산, about: 모든 시도와 백오프를 제한 시간 안에 넣습니다.}
  - {id: stored-templates, class: true, minutes: 7, title: 도는 중에 고친 템플릿, about: 워크플로가 도는 동안 WorkflowTemplate을 고쳐 봅니다.}
  - {id: what-is-frozen, minutes: 9, title: 어디까지 고정되는가, about: 템플릿을 부르는 방법과 다시 돌리는 방법을 바꿔 봅니다.}
  - {id: depends-and-when, minutes: 9, title: depends와 when, about: 건너뛴 태스크와 실패한 태스크 뒤에 무엇이 도는지 봅니다.}
- title: 실전
  lessons:
  - {id: incident-rollout, class: true, minutes: 10, title: "장애 대응: 승격된 나쁜 버전", about: 안내 없이 서비스를 복구하고 재발을 막습니다.}
  - {id: incident-workflow, minutes: 10, title: "장애 대응: 끝나지 않는 야간 작업", about: 예정 시간을 넘긴 야간 작업을 안내 없이 살립니다.}
