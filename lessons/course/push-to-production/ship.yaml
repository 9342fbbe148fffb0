apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: ship
spec:
  entrypoint: main
  arguments:
    parameters:
    - name: tag
  templates:
  - name: main
    steps:
    - - name: commit
        template: commit
  - name: commit
    script:
      image: ci-tools:v1
      command: [sh]
      source: |
        set -e
        git clone https://git.example.com/shop.git /tmp/shop
        cd /tmp/shop
        sed -i 's/image: web:.*/image: web:{{workflow.parameters.tag}}/' deploy/web.yaml
        git diff --quiet || git commit -am 'Release {{workflow.parameters.tag}}'
        git push
        argocd app get shop --refresh
