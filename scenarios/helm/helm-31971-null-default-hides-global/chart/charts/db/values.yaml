storage:
  size: 1Gi
  class:
