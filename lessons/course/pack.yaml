pack: 1
id: sai
title: 선언과 동작 사이
competencies:
- {domain: Argo Workflows, title: 워크플로의 기초, lessons: [first-workflow, retry-limit, incident-workflow]}
- {domain: Argo Workflows, title: 아티팩트 만들고 쓰기, lessons: [files-between-steps]}
- {domain: Argo Workflows, title: 워크플로 템플릿, lessons: [stored-templates, what-is-frozen, kinds-of-template]}
- {domain: Argo Workflows, title: 워크플로의 spec, lessons: [retry-limit, timeout-budget, schedules-and-locks]}
- {domain: Argo Workflows, title: DAG, lessons: [first-workflow, depends-and-when]}
- {domain: Argo Workflows, title: 데이터 처리 작업, lessons: [fan-out, schedules-and-locks]}
- {domain: Argo CD, title: Argo CD의 기초, lessons: [sync-and-health, synced-but-degraded]}
- {domain: Argo CD, title: 동기화, lessons: [sync-and-health, waves-and-hooks]}
- {domain: Argo CD, title: Application, lessons: [sync-and-health, many-apps]}
- {domain: Argo CD, title: Helm과 Kustomize, lessons: [kustomize-and-helm]}
- {domain: Argo CD, title: 조정 패턴, lessons: [rollback-loop, who-owns-replicas, many-apps]}
- {domain: Argo Rollouts, title: 롤아웃의 기초, lessons: [no-controller, reconcile-loop, deployment-or-rollout, pods-that-never-start, rollback-keeps-template]}
- {domain: Argo Rollouts, title: 점진적 배포 전략, lessons: [canary-steps, weight-is-pods, weight-is-traffic, blue-green, choose-a-strategy, experiment-and-header]}
- {domain: Argo Rollouts, title: AnalysisTemplate과 AnalysisRun, lessons: [analysis-decides, failure-limit, reading-promql, writing-conditions, unfiltered-query, empty-and-nan, small-sample]}
- {domain: Argo Events, title: Argo Events의 기초, lessons: [first-event]}
- {domain: Argo Events, title: 구성 요소와 구조, lessons: [first-event, filters-and-dependencies, push-to-production]}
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
  recap: |
    - `kubectl apply`는 선언을 저장할 뿐입니다. 선언대로 만드는 일은 컨트롤러가 합니다.
    - 컨트롤러는 조정할 때마다 선언과 현재 상태를 비교해 차이를 줄입니다.
    - 문법은 kubectl이, 필드의 이름과 타입은 API 서버가, 값은 컨트롤러가 검사합니다. 적용한 뒤에는 `status`까지 확인합니다.
  lessons:
  - {id: no-controller, class: true, minutes: 8, title: 컨트롤러가 없으면, about: 파일 두 개를 적용하고 컨트롤러를 하나씩 켜 봅니다.}
  - {id: reconcile-loop, minutes: 7, needs: [no-controller], title: 조정을 한 번씩, about: 롤아웃이 파드가 되기까지 누가 무엇을 만드는지 따라갑니다.}
  - {id: who-objects, minutes: 8, needs: [no-controller], title: 실수는 누가 잡는가, about: 세 가지 실수가 각각 어디에서 걸리는지 보고 고칩니다.}
- title: 카나리 가중치
  recap: |
    - `pause: {}`는 사람의 승격을 기다리고, `duration`이 있으면 그 시간 뒤에 풀립니다.
    - 라우터가 없으면 가중치를 파드 수로 맞춥니다. 파드 세 개에 가중치 10을 주면 실제로는 25%입니다.
    - 라우터가 있으면 요청의 비율이 정확합니다. 대신 기본 설정에서는 파드가 두 배까지 늘어납니다.
  lessons:
  - {id: canary-steps, class: true, minutes: 7, needs: [no-controller], title: 카나리의 단계, about: "가중치를 올리고, 일시 정지하고, 승격하며 새 버전을 배포합니다."}
  - {id: weight-is-pods, class: true, minutes: 8, needs: [canary-steps], title: 라우터 없는 가중치, about: 가중치를 바꿔 가며 새 버전이 받는 요청을 잽니다.}
  - {id: weight-is-traffic, minutes: 10, needs: [weight-is-pods], title: 가중치와 라우터, about: "NGINX, Istio, Gateway API에 같은 가중치를 줍니다."}
- title: 분석
  recap: |
    - 롤아웃이 분석을 불러야 오류를 내는 버전이 자동 롤백됩니다.
    - `failureLimit: 2`는 세 번째 실패에 중단합니다.
    - 오류율 쿼리는 분자와 분모를 모두 새 버전으로 좁힙니다.
    - 빈 결과, NaN, 적은 표본을 어떻게 판정할지는 쿼리와 조건에 직접 적어야 합니다.
  lessons:
  - {id: analysis-decides, minutes: 8, needs: [canary-steps], title: 나쁜 버전을 배포하면, about: 오류를 내는 버전을 카나리로 배포하고 검사를 붙여 봅니다.}
  - {id: failure-limit, class: true, minutes: 7, needs: [canary-steps], title: 몇 번째 실패에 중단되는가, about: "interval, count, failureLimit의 뜻을 측정값으로 확인합니다."}
  - {id: unfiltered-query, class: true, minutes: 10, needs: [failure-limit], title: 무엇을 재는 쿼리인가, about: 오류율 쿼리를 읽고 어떤 값이 나올지 맞혀 봅니다.}
  - {id: empty-and-nan, minutes: 10, needs: [unfiltered-query], title: 멀쩡한 버전을 재면, about: 흔히 쓰는 오류율 쿼리를 멀쩡한 버전에 돌려 봅니다.}
  - {id: small-sample, class: true, minutes: 10, needs: [failure-limit], title: 표본이 적을 때, about: 요청이 몇 건뿐인 서비스에 최소 표본 조건을 겁니다.}
- title: 자동 롤백 이후
  recap: |
    - 자동 롤백은 요청만 안정 버전으로 돌립니다. 선언과 저장소에는 나쁜 버전이 남아 다음 변경과 함께 다시 배포됩니다.
    - 이때 Application은 Synced이고 Degraded입니다. 알림은 헬스에도 겁니다.
    - GitOps에서 undo는 자가 치유나 다음 동기화가 덮어씁니다. 되돌리는 커밋을 푸시해야 롤백이 끝납니다.
    - 배포가 끝났는지는 `stableRS`가 가리키는 버전과 `phase`를 함께 보고 판정합니다.
  lessons:
  - {id: rollback-keeps-template, class: true, minutes: 8, needs: [canary-steps], title: 자동 롤백이 남기는 것, about: 나쁜 버전이 자동 롤백된 뒤의 클러스터를 살펴봅니다.}
  - {id: next-change-ships-it, minutes: 6, needs: [rollback-keeps-template], title: 자동 롤백 뒤의 첫 변경, about: 자동 롤백 뒤에 상관없는 설정 하나를 고쳐 봅니다.}
  - {id: synced-but-degraded, class: true, minutes: 9, needs: [rollback-keeps-template], title: GitOps와 자동 롤백, about: 자동 롤백 뒤에 Argo CD가 무엇을 표시하는지 보고 복구합니다.}
  - {id: rollback-loop, minutes: 9, needs: [synced-but-degraded], title: GitOps에서 undo하면, about: 자동 롤백 뒤에 사람과 스크립트가 undo해 봅니다.}
  - {id: judge-by-stable-rs, class: true, minutes: 10, needs: [rollback-keeps-template], title: 배포가 끝났다는 조건, about: 배포 완료를 판정하는 조건을 쓰고 네 가지 실행으로 시험합니다.}
- title: 배포 전략
  recap: |
    - 블루그린은 파드를 두 배로 띄우고 셀렉터를 바꿔 요청을 한꺼번에 넘깁니다.
    - 바로 돌아갈 수 있는 것은 이전 파드가 남아 있는 동안뿐입니다. 그 시간은 `scaleDownDelaySeconds`로 정합니다.
    - 카나리는 나쁜 버전의 영향을 가중치만큼으로 줄이지만, 판정할 만큼 요청이 있어야 합니다.
    - 어느 전략이든 두 버전의 파드가 함께 뜨므로 DB 스키마는 두 버전과 호환되어야 합니다.
  lessons:
  - {id: blue-green, minutes: 10, needs: [no-controller], title: 블루그린, about: 서비스 둘로 새 버전을 배포하고 되돌아가는 데 걸리는 시간을 잽니다.}
  - {id: choose-a-strategy, class: true, minutes: 10, needs: [canary-steps], title: 전략 고르기, about: 카나리와 블루그린을 나란히 재고 서비스에 맞게 고릅니다.}
- title: 워크플로
  recap: |
    - `steps`는 앞 묶음 전체를, DAG의 태스크는 `depends`에 적은 것만 기다립니다.
    - 전체 시도는 `limit` + 1번이고, 재시도가 겹치면 곱해집니다. 제한 시간에는 백오프도 들어갑니다.
    - 참조한 템플릿은 시작할 때 복사됩니다. 템플릿을 고쳤다면 `argo retry`가 아니라 `argo resubmit`을 씁니다.
    - 성공을 요구하려면 `.Succeeded`까지 적고, 정리는 `onExit`에 둡니다.
  lessons:
  - {id: first-workflow, minutes: 7, title: 첫 워크플로, about: steps와 dag로 컨테이너를 돌리고 결과를 넘깁니다.}
  - {id: retry-limit, class: true, minutes: 7, title: limit이 세는 것, about: 계속 실패하는 작업에 파드가 몇 개 뜨는지 셉니다.}
  - {id: timeout-budget, minutes: 9, needs: [retry-limit], title: 타임아웃 예산, about: 재시도하는 백업 작업에 제한 시간을 겁니다.}
  - {id: stored-templates, class: true, minutes: 7, title: 도는 중에 고친 템플릿, about: 워크플로가 도는 동안 WorkflowTemplate을 고쳐 봅니다.}
  - {id: what-is-frozen, minutes: 9, needs: [stored-templates], title: 템플릿 참조와 재실행, about: 템플릿을 부르는 방법과 다시 돌리는 방법을 바꿔 봅니다.}
  - {id: depends-and-when, minutes: 9, needs: [first-workflow], title: depends와 when, about: 조건이 붙은 DAG를 고치고 직접 써 봅니다.}
- title: 실전
  recap: |
    - 먼저 사용자 요청을 정상으로 돌리고, 저장소를 되돌린 다음, 원인을 고칩니다.
    - 승격이 끝난 뒤의 undo는 새 배포이고, ConfigMap은 되돌리지 않습니다.
    - 고친 WorkflowTemplate은 도는 워크플로에 반영되지 않습니다. 기록을 남긴 채 중지하고 새로 제출합니다.
    - 재발 방지책은 잘되는 경우와 실패하는 경우를 모두 돌려 보고 확인합니다.
  lessons:
  - {id: incident-rollout, class: true, minutes: 10, needs: [unfiltered-query, synced-but-degraded], title: "장애 대응: 승격된 나쁜 버전", about: 안내 없이 서비스를 복구하고 재발을 막습니다.}
  - {id: incident-workflow, minutes: 10, needs: [timeout-budget, stored-templates], title: "장애 대응: 끝나지 않는 야간 작업", about: 예정 시간을 넘긴 야간 작업을 안내 없이 살립니다.}
- title: 쿼리와 조건 읽기
  recap: |
    - 쿼리는 라벨로 시계열을 고르고, `rate`로 초당 증가량을 구하고, `sum`으로 합친 뒤에 나눕니다.
    - `or vector(0)`은 괄호로 묶어 분자에만 붙입니다.
    - 조건이 받는 `result`는 목록입니다. 값이 여럿이면 `all`과 `any`로, 비었는지는 `len`으로 확인합니다.
    - 성공 조건과 실패 조건을 함께 적으면 실패 조건이 우선하고, 둘 다 거짓이면 Inconclusive입니다.
  lessons:
  - {id: reading-promql, minutes: 14, needs: [failure-limit], title: PromQL 읽고 쓰기, about: 실제로 흐르는 요청을 보며 오류율 쿼리를 한 조각씩 만듭니다.}
  - {id: writing-conditions, minutes: 16, needs: [failure-limit], title: 판정 조건 쓰기, about: 조건 하나를 여러 측정값에 시험하고 분석을 직접 작성합니다.}
- title: 실제 클러스터의 롤아웃
  recap: |
    - 디플로이먼트는 파드가 준비되었는지만 보고, 스스로 롤백하지 않습니다. `workloadRef`로 롤아웃에 옮길 수 있습니다.
    - 파드가 뜨지 않으면 `get pods`, `describe`, `logs` 순서로 봅니다. 제한 시간에 중단하려면 `progressDeadlineAbort`가 필요합니다.
    - HPA를 쓰면 `replicas`는 HPA만 고치게 합니다. `ignoreDifferences`에는 `RespectIgnoreDifferences=true`를 함께 적습니다.
    - 헤더 라우트는 테스터만 새 버전으로 보내고, 실험은 같은 조건에서 두 버전을 비교합니다.
  lessons:
  - {id: deployment-or-rollout, minutes: 14, needs: [canary-steps], title: 디플로이먼트와 롤아웃, about: 같은 나쁜 버전을 양쪽에 배포하고 workloadRef로 옮깁니다.}
  - {id: pods-that-never-start, minutes: 15, needs: [canary-steps], title: 뜨지 않는 파드, about: kubectl 출력만 보고 배포가 멈춘 원인을 찾아 고칩니다.}
  - {id: who-owns-replicas, minutes: 12, needs: [sync-and-health], title: replicas는 누가 정하는가, about: HPA와 저장소가 같은 필드를 쓸 때의 파드 수를 따라갑니다.}
  - {id: experiment-and-header, minutes: 18, needs: [weight-is-traffic, failure-limit], title: 실험과 헤더 라우트, about: 두 버전을 나란히 비교하고 테스터에게 먼저 새 버전을 엽니다.}
- title: Argo CD
  recap: |
    - 동기화 상태는 렌더링한 매니페스트와 선언을 비교한 결과이고, 헬스는 그와 별개입니다.
    - `automated`, `selfHeal`, `prune`은 하나씩 따로 켭니다. 손으로 덧붙인 필드는 차이로 치지 않습니다.
    - 훅과 웨이브는 순서를 정할 뿐, 실패한 동기화를 되돌리지 않습니다.
    - 설정을 고쳐 파드를 교체하려면 이름의 해시나 체크섬으로 파드 템플릿을 함께 바꿉니다.
    - Application을 지우기 전에 파이널라이저를 확인합니다.
  lessons:
  - {id: sync-and-health, minutes: 12, title: 동기화와 헬스, about: Application을 직접 쓰고 동기화 정책을 하나씩 켭니다.}
  - {id: waves-and-hooks, minutes: 15, needs: [sync-and-health], title: 웨이브와 훅, about: 배포 앞뒤에 Job을 두고 동기화가 어긋나는 경우를 다룹니다.}
  - {id: kustomize-and-helm, minutes: 15, needs: [sync-and-health], title: Kustomize와 Helm, about: 저장소의 파일이 어떤 매니페스트가 되어 적용되는지 봅니다.}
  - {id: many-apps, minutes: 18, needs: [sync-and-health], title: 여러 Application, about: "app of apps, 프로젝트, ApplicationSet으로 여러 서비스를 관리합니다."}
- title: 워크플로 실무
  recap: |
    - 단계마다 파드가 다릅니다. 파일은 아티팩트나 볼륨 클레임으로 넘깁니다.
    - `withParam`으로 나누고 `parallelism`으로 제한합니다. `memoize`의 키에는 결과를 바꾸는 입력을 모두 넣습니다.
    - `suspend`는 승인을, `resource`의 조건은 배포 결과를 기다립니다. 알림은 `onExit`에 둡니다.
    - `concurrencyPolicy`는 한 일정 안에서, 뮤텍스는 여러 워크플로 사이에서 겹침을 막습니다.
  lessons:
  - {id: files-between-steps, minutes: 12, needs: [first-workflow], title: 단계 사이의 파일, about: 한 단계가 만든 파일을 다음 단계에서 읽습니다.}
  - {id: fan-out, minutes: 15, needs: [first-workflow], title: 나누고 모으기, about: 목록을 여러 파드로 나눠 처리하고 결과를 모읍니다.}
  - {id: kinds-of-template, minutes: 15, needs: [first-workflow], title: 템플릿의 종류, about: "스크립트, 승인, 배포, 알림으로 릴리스 워크플로를 만듭니다."}
  - {id: schedules-and-locks, minutes: 16, needs: [first-workflow], title: 일정과 잠금, about: 주기보다 오래 걸리는 작업과 같은 DB를 쓰는 작업을 다룹니다.}
- title: Argo Events
  recap: |
    - EventSource가 요청을 이벤트로 바꿔 EventBus에 보내고, Sensor가 읽어 트리거를 실행합니다. 컨트롤러는 이 파드들을 배포할 뿐입니다.
    - `curl`의 성공과 Sensor의 상태는 트리거가 실행됐다는 뜻이 아닙니다. 요청을 보내서 끝까지 확인합니다.
    - `string` 필터는 정규식입니다. 정확히 같은 값만 받으려면 `^main$`처럼 적습니다.
    - `conditions`가 없는 트리거는 모든 의존성을 기다리고, 의존성마다 마지막 이벤트만 씁니다.
  lessons:
  - {id: first-event, minutes: 10, needs: [first-workflow], title: 첫 이벤트, about: 요청 하나가 워크플로가 되기까지 거치는 곳을 따라갑니다.}
  - {id: filters-and-dependencies, minutes: 15, needs: [first-event], title: 필터와 의존성, about: 어떤 이벤트에 반응할지 고르고 Sensor를 직접 씁니다.}
- title: 종합 실습
  recap: |
    - 분석은 배포하기 전에 리허설로 시험합니다. 어떤 나쁜 버전이 통과하는지 알아야 고칠 수 있습니다.
    - 멈춘 롤아웃은 `status`에서 시작해 AnalysisRun의 측정값까지 읽은 뒤에 명령을 고릅니다.
    - Sensor는 워크플로를 만들면, 워크플로는 적힌 단계를 마치면, Argo CD는 선언을 맞추면 할 일이 끝납니다.
    - 배포의 결과를 기다렸다가 저장소를 되돌리는 일은 파이프라인에 직접 적어야 합니다.
  lessons:
  - {id: rehearse-a-release, minutes: 14, needs: [unfiltered-query], title: 배포 리허설, about: Istio를 쓰는 팀의 매니페스트를 배포 전에 시험하고 고칩니다.}
  - {id: incident-dump, minutes: 12, needs: [rollback-keeps-template], title: "장애 대응: 덤프만 있을 때", about: kubectl 출력 하나로 멈춘 배포의 이유를 찾고 해결합니다.}
  - {id: push-to-production, minutes: 20, needs: [first-event, synced-but-degraded], title: 푸시에서 운영까지, about: 네 프로젝트를 이은 파이프라인을 따라가고 완성합니다.}
