- id: class
  title: 세 시간 수업
  start: "09:00"
  items:
  - {break: "파일 열기, 진도 카드에 이름 적기", minutes: 10}
  - {lesson: no-controller, minutes: 12, ask: "적용에 성공했다는 것은 무엇을 보장합니까?"}
  - {lesson: canary-steps, minutes: 10, ask: "일시 정지한 롤아웃은 누가 다시 진행시킵니까?"}
  - {lesson: weight-is-pods, minutes: 12, ask: "파드가 셋인 서비스에서 10%는 몇 퍼센트입니까?"}
  - {lesson: failure-limit, minutes: 10, ask: "failureLimit: 2는 실패를 몇 번 참습니까?"}
  - {break: "쉬는 시간", minutes: 10}
  - {lesson: unfiltered-query, minutes: 14, ask: "우리 쿼리는 새 버전만 잽니까?"}
  - {lesson: small-sample, minutes: 13, ask: "새벽에 배포하면 판정이 어떻게 됩니까?"}
  - {lesson: rollback-keeps-template, minutes: 12, ask: "무엇이 돌아갔고 무엇이 남았습니까?"}
  - {lesson: synced-but-degraded, minutes: 12, ask: "동기화와 헬스는 각각 무엇을 봅니까?"}
  - {break: "쉬는 시간", minutes: 8}
  - {lesson: judge-by-stable-rs, minutes: 12, ask: "우리 파이프라인은 무엇을 보고 끝났다고 합니까?"}
  - {lesson: choose-a-strategy, minutes: 12, ask: "우리 서비스에서 더 비싼 것은 파드입니까, 실패한 요청입니까?"}
  - {lesson: retry-limit, minutes: 8, ask: "재시도를 겹쳐 걸면 몇 번 돕니까?"}
  - {lesson: stored-templates, minutes: 8, ask: "고친 내용은 언제부터 쓰입니까?"}
  - {lesson: incident-rollout, minutes: 12, ask: "같은 일이 다시 생기면 무엇이 막습니까?"}
  - {break: "진도 파일 걷기, 공용 컴퓨터의 기록 지우기", minutes: 5}
- id: one-day
  title: 하루 워크숍
  start: "09:00"
  items:
  - {break: "파일 열기, 진도 카드에 이름 적기", minutes: 10}
  - {test: before, minutes: 20}
  - {lesson: no-controller, minutes: 12}
  - {lesson: canary-steps, minutes: 12}
  - {lesson: weight-is-pods, minutes: 13}
  - {lesson: analysis-decides, minutes: 13}
  - {break: 쉬는 시간, minutes: 10}
  - {lesson: failure-limit, minutes: 12}
  - {lesson: reading-promql, minutes: 20}
  - {lesson: unfiltered-query, minutes: 15}
  - {break: 쉬는 시간, minutes: 10}
  - {lesson: rollback-keeps-template, minutes: 13}
  - {lesson: pods-that-never-start, minutes: 20}
  - {break: 점심, minutes: 60}
  - {lesson: sync-and-health, minutes: 20}
  - {lesson: synced-but-degraded, minutes: 15}
  - {lesson: waves-and-hooks, minutes: 20}
  - {break: 쉬는 시간, minutes: 15}
  - {lesson: first-workflow, minutes: 12}
  - {lesson: retry-limit, minutes: 11}
  - {lesson: stored-templates, minutes: 12}
  - {lesson: first-event, minutes: 15}
  - {lesson: filters-and-dependencies, minutes: 20}
  - {break: 쉬는 시간, minutes: 15}
  - {lesson: incident-rollout, minutes: 20}
  - {lesson: push-to-production, minutes: 35}
  - {test: after, minutes: 20}
  - {break: "진도 파일 걷기, 결과 함께 보기", minutes: 10}
