pack: 1
id: workloads
title: 디플로이먼트 묶음
publicImages: {"web:v1": "argoproj/rollouts-demo:blue"}
chapters:
- title: 디플로이먼트
  lessons:
  - {id: outage, title: 끊기는 배포, about: 디플로이먼트를 롤아웃처럼 채점합니다., minutes: 5}
