pack: 1
id: sample
title: 본보기 묶음
publicImages: {"web:v1": "argoproj/rollouts-demo:blue"}
chapters:
- title: 본보기
  lessons:
  - {id: repairs, title: 수리, about: 결과로 채점합니다., minutes: 5}
  - {id: judging, title: 판정, about: 조건과 예산을 채점합니다., minutes: 5}
