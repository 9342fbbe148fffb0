pack: 1
id: my-pack # 진도가 이 id 아래에 저장됩니다. 나눠 준 뒤에는 바꾸지 마세요.
title: 우리 팀 배포 교육
publicImages:
  web:v1: argoproj/rollouts-demo:blue
  web:v2: argoproj/rollouts-demo:yellow
chapters:
- title: 카나리
  lessons:
  - {id: first-canary, title: 첫 카나리, about: 새 버전을 배포하고 승격합니다., minutes: 5}
