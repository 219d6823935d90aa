engine:
  name: command
  command: ['${PYTHON:-python3}', adapter.py]
data: data
