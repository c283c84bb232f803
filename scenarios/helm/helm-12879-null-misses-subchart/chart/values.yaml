db:
  limits: {cpu: 2}
