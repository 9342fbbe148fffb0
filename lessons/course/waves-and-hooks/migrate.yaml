apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: run
        image: alpine:3.20
        env:
        - name: DB_HOST
          value: db
        command: [sh, -c, 'sleep 10; test "$DB_HOST" = db']
