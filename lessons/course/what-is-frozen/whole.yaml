apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: whole
spec:
  workflowTemplateRef: {name: library}
